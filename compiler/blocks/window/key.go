package window

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Key is the list of expressions in a parameter such as partitionBy.
type Key []*code.Expr

// Place is a key's value for one tuple.
type Place struct {
	// ID is a primitive value that is the same for equal keys, and Hash works out IBM's hash of the key.
	ID, Hash js.Expr
}

// Locate evaluates the key for the current tuple. An empty key gives the zero Place.
func (k Key) Locate(b *compiler.Body) Place {
	if len(k) == 0 {
		return Place{}
	}
	values, types := make([]js.Expr, len(k)), make([]*schema.Type, len(k))
	for i, e := range k {
		values[i], types[i] = b.Once("key", b.Kept(e)), e.Type
	}
	c := b.Program.Codec
	if len(k) == 1 {
		return Place{b.Once("id", c.Key(types[0], values[0])), k.Hash(c, values)}
	}
	return Place{b.Const("id", c.JoinKeys(types, values)), k.Hash(c, values)}
}

// ID is what a native Map should find a value by.
func ID(c *codec.Codec, t *schema.Type, value js.Expr) js.Expr { return c.Key(t, value) }

// Hash is IBM's hash of the key, which is a combination even of one part.
func (k Key) Hash(c *codec.Codec, values []js.Expr) js.Expr {
	hashes := make([]js.Expr, len(k))
	for i, e := range k {
		hashes[i] = c.Apply("hash", e.Type, values[i])
	}
	return js.F("@hashing.combine($0)", js.Array(hashes...))
}

// Equal reports whether two keys are written alike.
func (k Key) Equal(other Key) bool { return slices.EqualFunc(k, other, code.Equal) }

// Determines reports whether tuples that agree on this key agree on the other too.
func (k Key) Determines(other Key) bool {
	return !slices.ContainsFunc(other, func(part *code.Expr) bool {
		return !slices.ContainsFunc(k, func(own *code.Expr) bool { return code.Equal(own, part) })
	})
}
