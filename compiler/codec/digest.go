package codec

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("digest", "value", func(_ *Codec, t *schema.Type, args []js.Expr) js.Expr { return digest(t, args[0], nil) })
}

// FlatMap gives an empty map that is quicker than the usual one, if there is one for the type.
// Its copies are of the usual kind.
func (c *Codec) FlatMap(t *schema.Type) (js.Expr, bool) {
	if t.Kind != schema.Map || t.Bound > 0 || !hasDigest(t.Key) || t.Key.IsIntegral() && !isWide(t.Key) || t.Key.Kind == schema.Enum {
		return js.Expr{}, false
	}
	var args []js.Expr
	if t.Key.Kind == schema.Tuple {
		args = []js.Expr{c.Func("digest", t.Key), c.Func("equal", t.Key), c.Func("key", t.Key)}
	}
	return js.F("new @flatMap.FlatMap($0)", args), true
}

func hasDigest(t *schema.Type) bool {
	if t.Kind == schema.Tuple {
		return len(t.Attributes) > 0 && !slices.ContainsFunc(t.Parts(), func(part *schema.Type) bool { return !hasDigest(part) })
	}
	return t.IsString() || t.IsIntegral() || t.Kind == schema.Enum
}

// digest mixes a value into the digest so far, which is one expression or none.
func digest(t *schema.Type, value js.Expr, soFar []js.Expr) js.Expr {
	switch args := append([]js.Expr{value}, soFar...); {
	case t.IsIntegral():
		return js.F("@flatMap.digestInteger($0)", args)
	case t.Kind != schema.Tuple:
		return js.F("@flatMap.digestString($0)", args)
	}
	for _, attribute := range t.Attributes {
		soFar = []js.Expr{digest(attribute.Type, js.Property(value, attribute.Name), soFar)}
	}
	return soFar[0]
}
