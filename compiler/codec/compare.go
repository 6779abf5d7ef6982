package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("equal", "a b", (*Codec).equal)
	register("compare", "a b", (*Codec).compare)
	register("hash", "value", (*Codec).hash)
	register("key", "value", (*Codec).key)
}

// isPlain reports whether === compares values of a type as SPL does.
func isPlain(t *schema.Type) bool {
	return t.IsPrimitive() && !isObject(t) || t.Kind == schema.Null || t.Kind == schema.Optional && isPlain(t.Elem)
}

// IsOwnKey reports whether a native Map or Set finds values of a type as SPL does.
// It does not for floats, since it takes NaN to equal itself.
func IsOwnKey(t *schema.Type) bool { return isPlain(t) && !t.Holds(schema.Float32, schema.Float64) }

// Compare writes one of == != < <= > >=.
func (c *Codec) Compare(op string, t *schema.Type, a, b js.Expr) js.Expr {
	switch equality := op == "==" || op == "!="; {
	case equality && (isPlain(t) || a.Text == "null" || b.Text == "null"):
		return js.F("$0 "+op+"= $1", a, b)
	case op == "==":
		return c.Apply("equal", t, a, b)
	case op == "!=" && t.IsDecimal():
		// For a decimal NaN, even != is false.
		return js.F("Boolean($0)", c.Apply("compare", t, a, b))
	case op == "!=":
		return js.F("!$0", c.Apply("equal", t, a, b))
	case t.Kind == schema.Enum:
		return js.F("$0.indexOf($1) "+op+" $0.indexOf($2)", c.EnumValues(t), a, b)
	case isObject(t) || t.Kind == schema.Ustring:
		return js.F("$0 "+op+" 0", c.Apply("compare", t, a, b))
	}
	return js.F("$0 "+op+" $1", a, b)
}

func (c *Codec) equal(t *schema.Type, args []js.Expr) js.Expr {
	a, b := args[0], args[1]
	switch {
	case isPlain(t):
		return js.F("$0 === $1", a, b)
	case t.Kind == schema.Optional:
		return js.F("$0 === null || $1 === null ? $0 === $1 : $2", a, b, c.Compare("==", t.Elem, a, b))
	case t.Kind == schema.Tuple:
		return js.Chain("&&", eachAttribute(t, func(attribute schema.Attribute) js.Expr {
			return c.Compare("==", attribute.Type, js.Property(a, attribute.Name), js.Property(b, attribute.Name))
		})...)
	case t.Kind == schema.Set:
		return js.F("@table.equalSets($0, $1)", a, b)
	case t.Kind == schema.Map:
		return js.F("@table.equalMaps($0, $1, $2)", a, b, c.Func("equal", t.Elem))
	case t.Kind == schema.List:
		return js.F("@list.equal($0, $1, $2)", a, b, c.Func("equal", t.Elem))
	}
	return js.F(Home(t)+".equal($0, $1)", a, b)
}

// compare gives a number below, at or above zero, or NaN for values that have no order.
func (c *Codec) compare(t *schema.Type, args []js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Enum:
		return js.F("$0.indexOf($1) - $0.indexOf($2)", c.EnumValues(t), args[0], args[1])
	case isObject(t) || t.Kind == schema.Ustring:
		return js.F(Home(t)+".compare($0)", args)
	}
	return js.F("@list.natural($0)", args)
}

// hash gives the Hash that IBM's tables would use.
func (c *Codec) hash(t *schema.Type, args []js.Expr) js.Expr {
	value := args[0]
	switch {
	case t.Kind == schema.Boolean:
		return js.F("@hashing.ofInteger($0 ? 1 : 0)", value)
	case t.Kind == schema.Enum:
		return js.F("@hashing.ofInteger($0.indexOf($1))", c.EnumValues(t), value)
	case t.IsIntegral():
		return js.F("@hashing.ofInteger($0)", value)
	case t.IsFloat() || t.Is(schema.Rstring, schema.Blob):
		return js.F("@hashing."+js.Camel("of", t.Kind.String())+"($0)", value)
	case t.Kind == schema.Null:
		return js.F("@hashing.ofInteger(37)")
	case t.Kind == schema.Optional:
		return js.F("$0 === null ? $1 : $2", value, c.hash(schema.Of(schema.Null), args), c.Apply("hash", t.Elem, value))
	case t.Kind == schema.Tuple:
		return js.F("@hashing.combine($0)", js.Array(eachAttribute(t, func(a schema.Attribute) js.Expr {
			return c.Apply("hash", a.Type, js.Property(value, a.Name))
		})...))
	case t.Kind == schema.Map:
		return js.F("@table.hashMap($0, $1, $2)", value, c.Func("hash", t.Key), c.Func("hash", t.Elem))
	case t.IsCollection():
		return js.F("@hashing.combine($0.map($1))", c.Elements(t, value), c.Func("hash", t.Elem))
	}
	return js.F(Home(t)+".hash($0)", value)
}

// Elements is an array of the elements of a list or set, or the keys of a map, in IBM's order.
func (c *Codec) Elements(t *schema.Type, value js.Expr) js.Expr {
	if t.Kind == schema.List {
		return value
	}
	return js.F("@table.keys($0, $1)", value, c.Func("hash", t.Key))
}

// Entries is an array of the [key, value] pairs of a map, in IBM's order.
func (c *Codec) Entries(t *schema.Type, value js.Expr) js.Expr {
	return js.F("@table.entries($0, $1)", value, c.Func("hash", t.Key))
}

// key gives a primitive value that is the same for two values exactly when they are equal.
func (c *Codec) key(t *schema.Type, args []js.Expr) js.Expr {
	value := args[0]
	switch {
	case IsOwnKey(t):
		return value
	case t.Kind == schema.Optional:
		return js.F("$0 === null ? null : $1", value, c.Apply("key", t.Elem, value))
	case t.Kind == schema.Tuple && len(t.Attributes) == 1:
		return c.Apply("key", t.Attributes[0].Type, js.Property(value, t.Attributes[0].Name))
	case t.Kind == schema.Tuple:
		return c.JoinKeys(t.Parts(), eachAttribute(t, func(a schema.Attribute) js.Expr { return js.Property(value, a.Name) }))
	case t.Kind == schema.List:
		return js.F("@valueKeys.ofList($0, $1)", value, c.Func("key", t.Elem))
	case t.Kind == schema.Set:
		return js.F("@valueKeys.ofSet($0, $1)", value, c.Func("key", t.Elem))
	case t.Kind == schema.Map:
		return js.F("@valueKeys.ofMap($0, $1, $2)", value, c.Func("key", t.Key), c.Func("key", t.Elem))
	}
	return js.F(Home(t)+".key($0)", value)
}

// Key is what a native Map should find a value by.
func (c *Codec) Key(t *schema.Type, value js.Expr) js.Expr {
	if IsOwnKey(t) {
		return value
	}
	return c.Apply("key", t, value)
}

// JoinKeys gives one primitive key for several values.
func (c *Codec) JoinKeys(types []*schema.Type, values []js.Expr) js.Expr {
	var parts []any
	for i, t := range types {
		key := c.Key(t, values[i])
		if t.IsIntegral() {
			key = c.Apply("text", t, key)
		} else if !t.IsNumeric() && !t.Is(schema.Boolean, schema.Enum) {
			key = js.F("@valueKeys.delimited($0)", key)
		}
		parts = append(parts, key, ",")
	}
	return js.Interpolate(parts[:len(parts)-1]...)
}
