package codec

import (
	"cmp"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The JSON toolkit writes in two ways. "json" is that of its operator, and is all ASCII. "rapidJson"
// is that of its functions, which need the application for the local time of a timestamp.
func init() {
	register("json", "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.json(t, args[0]) })
	for name, params := range map[string]string{"rapidJson": "value app", "unprefixedJson": "value app prefix"} {
		register(name, params, func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.rapidJSON(name, t, args[0], args[1:]) })
	}
}

// HasJSON reports whether the operation "json" can write a type.
func HasJSON(t *schema.Type) bool {
	if t.Is(schema.Blob, schema.XML) || t.IsComplex() || t.Kind == schema.Map && (!t.Key.IsPrimitive() || t.Key.Kind == schema.Timestamp) {
		return false
	}
	return !slices.ContainsFunc(t.Parts(), func(part *schema.Type) bool { return !HasJSON(part) })
}

func (c *Codec) json(t *schema.Type, value js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Boolean || t.IsIntegral():
		return c.Apply("text", t, value)
	case t.Kind == schema.Enum:
		return js.Interpolate(`"`, value, `"`)
	case t.IsDecimal():
		return js.F("@javaJson.decimal($0)", c.Apply("text", t, value))
	case t.Kind == schema.Optional:
		return js.F(`$0 === null ? "null" : $1`, value, c.Apply("json", t.Elem, value))
	case t.Kind == schema.Tuple:
		return jsonObject(inHashMapOrder(t.Attributes), value, func(name string) any { return name },
			func(t *schema.Type, part js.Expr) js.Expr { return c.Apply("json", t, part) })
	case t.Kind == schema.Map:
		return js.F("@javaJson.object($0, $1, $2)", c.jsonEntries(t, value), c.CastFunc(t.Key, schema.Of(schema.Ustring)), c.Func("json", t.Elem))
	case t.IsCollection():
		return js.Interpolate("[", js.F(`$0.map($1).join(",")`, c.Elements(t, value), c.Func("json", t.Elem)), "]")
	}
	return js.F("@javaJson."+t.Kind.String()+"($0)", value)
}

// inHashMapOrder gives the order in which a java.util.HashMap lists names that were put in one by one.
func inHashMapOrder(attributes []schema.Attribute) []schema.Attribute {
	buckets := uint32(16)
	for len(attributes) > int(buckets/4*3) {
		buckets *= 2
	}
	bucket := func(a schema.Attribute) uint32 {
		var hash uint32
		for _, r := range a.Name {
			hash = 31*hash + uint32(r)
		}
		return (hash ^ hash>>16) % buckets
	}
	return slices.SortedStableFunc(slices.Values(attributes), func(a, b schema.Attribute) int { return cmp.Compare(bucket(a), bucket(b)) })
}

// jsonObject writes a tuple. Key gives the text or the expression for an attribute's name.
func jsonObject(attributes []schema.Attribute, tuple js.Expr, key func(string) any, write func(*schema.Type, js.Expr) js.Expr) js.Expr {
	var parts []any
	opener := `{"`
	for _, attribute := range attributes {
		value := js.Property(tuple, attribute.Name)
		if attribute.Type.Kind != schema.Boolean {
			value = write(attribute.Type, value)
		}
		parts, opener = append(parts, opener, key(attribute.Name), `":`, value), `,"`
	}
	return js.Interpolate(append(parts, "}")...)
}

func (c *Codec) jsonEntries(t *schema.Type, table js.Expr) js.Expr {
	return js.F("@table.entries($0, $1)", table, c.Func("hash", t.Key))
}

// rapidJSON hands the operands after the value, which are the application and any prefix, to the parts.
func (c *Codec) rapidJSON(form string, t *schema.Type, value js.Expr, rest []js.Expr) js.Expr {
	part := func(t *schema.Type, value js.Expr) js.Expr {
		return c.Apply(form, t, append([]js.Expr{value}, rest...)...)
	}
	text := func(t *schema.Type, value js.Expr) js.Expr {
		return js.F("@rapidJson.string($0)", c.Cast(t, schema.Of(schema.Rstring), value))
	}
	switch {
	case t.Kind == schema.Boolean || t.IsIntegral() || t.Kind == schema.Enum:
		return c.json(t, value)
	case t.IsFloat():
		return js.F("@rapidJson.float($0)", value)
	case t.IsDecimal():
		return js.F("@rapidJson.float($0)", c.Cast(t, schema.Of(schema.Float64), value))
	case t.IsString():
		return text(t, value)
	case t.Kind == schema.Timestamp:
		return js.Interpolate(`"`, js.F("@calendar.ctime($0, $1)", rest[0], value), `"`)
	case t.Kind == schema.Optional:
		return js.F(`$0 === null ? "null" : $1`, value, part(t.Elem, value))
	case t.Kind == schema.Tuple:
		return jsonObject(t.Attributes, value, func(name string) any {
			if len(rest) == 1 {
				return name
			}
			return js.F("@rapidJson.unprefixed($0, $1)", js.Quote(name), rest[1])
		}, part)
	case t.Kind == schema.Map:
		member := js.Interpolate(text(t.Key, js.Name("k")), ":", part(t.Elem, js.Name("v")))
		return js.Interpolate("{", js.F(`$0.map(([k, v]) => $1).join(",")`, c.jsonEntries(t, value), member), "}")
	case t.IsCollection():
		return js.Interpolate("[", js.F(`$0.map((v) => $1).join(",")`, c.Elements(t, value), part(t.Elem, js.Name("v"))), "]")
	}
	return js.Quote("null")
}
