package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	// Inside an optional, IBM prints every float and decimal with 6 digits.
	for _, name := range []string{"text", "briefText"} {
		register(name, "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.text(name, t, args[0]) })
	}
	// A function's constants are written into its C++, and an operator's are loaded when it starts.
	for name, cut := range map[string]string{"asWritten": "@float.toDigits", "asLoaded": "@float.asLoaded"} {
		register(name, "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.asWritten(name, cut, t, args[0]) })
	}
	register("read", "input", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.read(t, args[0]) })
}

// text gives the text form, as bytes.
func (c *Codec) text(form string, t *schema.Type, value js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Enum:
		return value
	case t.IsIntegral():
		return js.F("@integer.text($0)", value)
	case t.Is(schema.Boolean, schema.Null):
		return js.F("String($0)", value)
	case t.Kind == schema.Float32 || t.Kind == schema.Float64 && form == "briefText":
		return js.F("@float.briefText($0)", value)
	case t.Kind == schema.Rstring:
		return js.F("@rstring.quote($0)", value)
	case t.Kind == schema.Ustring:
		return js.F("@rstring.quote(@rstring.encode($0))", value)
	case t.Kind == schema.Optional:
		return js.F(`$0 === null ? "null" : $1`, value, c.Apply("briefText", t.Elem, value))
	case t.Kind == schema.Tuple:
		var parts []any
		for i, attribute := range t.Attributes {
			part := c.Apply(form, attribute.Type, js.Property(value, attribute.Name))
			parts = append(parts, map[bool]string{true: "{", false: ","}[i == 0]+attribute.Name+"=", part)
		}
		return js.Interpolate(append(parts, "}")...)
	case t.Kind == schema.Map:
		return js.F("@table.textOfMap($0, $1, $2, $3)", value, c.Func("hash", t.Key), c.Func(form, t.Key), c.Func(form, t.Elem))
	case t.IsCollection():
		brackets := map[schema.Kind]string{schema.List: "[]", schema.Set: "{}"}[t.Kind]
		return js.Interpolate(brackets[:1], js.F(`$0.map($1).join(",")`, c.Elements(t, value), c.Func(form, t.Elem)), brackets[1:])
	case t.IsComplex() || t.IsDecimal():
		return js.F(Home(t)+"."+form+"($0)", value)
	}
	return js.F(Home(t)+".text($0)", value)
}

// parse reads a whole rstring as a value.
func (c *Codec) parse(t *schema.Type, text js.Expr) js.Expr {
	if t.Kind == schema.XML {
		return js.F("@xml.fromRstring($0)", text)
	}
	if t.Is(schema.Int32, schema.Int64, schema.Float64) {
		return js.F("@scanning."+js.Camel("to", t.Kind.String())+"($0)", text)
	}
	return js.F("@scanning.parse($0, $1, $2)", text, c.Func("read", t), js.Quote(t.Spell(c.names)))
}

// read takes a value in its text form from a Scanner.
func (c *Codec) read(t *schema.Type, input js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Boolean || t.IsIntegral() || t.IsFloat():
		return js.F("$0."+t.Kind.String()+"()", input)
	case t.IsString():
		return c.Cast(schema.Of(schema.Rstring), t, js.F("$0.quoted()", input))
	case t.Kind == schema.Enum:
		return js.F("$0.oneOf($1)", input, c.EnumValues(t))
	case t.Kind == schema.Optional:
		return js.F("$0.acceptNull() ? null : $1", input, c.Apply("read", t.Elem, input))
	case t.Kind == schema.Tuple:
		var values []js.Expr
		for i, attribute := range t.Attributes {
			opener := map[bool]string{true: "{", false: ","}[i == 0]
			values = append(values, c.Apply("read", attribute.Type, js.F("$0.attribute($1, $2)", input, js.Quote(opener), js.Quote(attribute.Name))))
		}
		return js.F("$0.endTuple($1)", input, Tuple(t, values))
	case t.Kind == schema.Map:
		return js.F("$0.entries($1, $2, $3)", input, c.Zero(t), c.Func("read", t.Key), c.Func("read", t.Elem))
	case t.IsCollection():
		brackets := map[schema.Kind]string{schema.List: "[]", schema.Set: "{}"}[t.Kind]
		return c.Collect(t, js.F("$0.elements($1, $2)", input, js.Quote(brackets), c.Func("read", t.Elem)))
	}
	return js.F(Home(t)+".read($0)", input)
}

// asWritten gives what a value becomes when IBM's compiler writes it as text and reads it back.
// It does so for scalars, and lists and sets of them, and writes a set sorted.
func (c *Codec) asWritten(form, cut string, t *schema.Type, value js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Set && t.Elem.IsOrdered():
		return c.Collect(t, js.F("[...$0].sort($1).map($2)", c.Elements(t, value), c.Func("compare", t.Elem), c.Func(form, t.Elem)))
	case !t.Holds(schema.Float32, schema.Float64, schema.Complex32, schema.Complex64, schema.Decimal32, schema.Decimal64, schema.Decimal128):
		return value
	case t.Kind == schema.Float32:
		return js.F("Math.fround("+cut+"($0, 6))", value)
	case t.Kind == schema.Float64:
		return js.F(cut+"($0, 15)", value)
	case t.IsCollection():
		return c.Collect(t, js.F("$0.map($1)", c.Elements(t, value), c.Func(form, t.Elem)))
	case t.IsComplex():
		return js.F(Home(t)+"."+form+"($0)", value)
	}
	return js.F(Home(t)+".asWritten($0)", value)
}
