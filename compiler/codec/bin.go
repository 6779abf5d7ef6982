package codec

import (
	"strconv"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("writeBin", "output value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.writeBin(t, args[0], args[1]) })
	register("readBin", "input", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.readBin(t, args[0]) })
}

// writeBin writes a value in the bin format to an Output.
func (c *Codec) writeBin(t *schema.Type, output, value js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Boolean:
		return js.F("@binary.write8($0, $1)", output, value)
	case t.IsIntegral():
		return js.F("@binary.write"+strconv.Itoa(t.Bits())+"($0, $1)", output, value)
	case t.Kind == schema.Enum:
		return js.F("@binary.write32($0, $1.indexOf($2))", output, c.EnumValues(t), value)
	case t.IsDecimal():
		return js.F("@binary.writeBits($0, "+Home(t)+".toBits($1), $2)", output, value, decimalBytes(t))
	case t.IsComplex():
		return js.Sequence(c.writeBin(complexPart(t), output, js.Property(value, "re")), c.writeBin(complexPart(t), output, js.Property(value, "im")))
	case t.Kind == schema.Optional:
		return js.F("(@binary.write8($0, $1 !== null), $1 === null || $2)", output, value, c.Apply("writeBin", t.Elem, output, value))
	case t.Kind == schema.Tuple:
		return js.Call(c.Function(helperKey{operation: "writeBinAttributes", t: t}, js.Camel("pack", c.TypeName(t)), []string{"output", "value"}, func(w *js.Writer, params []js.Expr) {
			c.WriteBinAttributes(w, t.Attributes, params[0], params[1])
		}), output, value)
	case t.IsCollection():
		return c.writeBinCollection(t, output, value)
	case t.Bound > 0:
		return js.F("@binary.writeBoundedString($0, $1, $2)", output, value, t.Bound)
	}
	return js.F("@binary."+js.Camel("write", t.Kind.String())+"($0, $1)", output, value)
}

// WriteBinAttributes writes some of a tuple's attributes in the bin format.
func (c *Codec) WriteBinAttributes(w *js.Writer, attributes []schema.Attribute, output, tuple js.Expr) {
	for _, attribute := range attributes {
		w.Do(c.Apply("writeBin", attribute.Type, output, js.Property(tuple, attribute.Name)))
	}
}

func (c *Codec) writeBinCollection(t *schema.Type, output, value js.Expr) js.Expr {
	elements, write, filler := c.Elements(t, value), c.Func("writeBin", t.Elem), func() js.Expr { return c.Zero(t.Elem) }
	if t.Kind == schema.Map {
		elements = js.F("@table.entries($0, $1)", value, c.Func("hash", t.Key))
		write = js.F("(to, [k, v]) => ($0(to, k), $1(to, v))", c.Func("writeBin", t.Key), write)
		filler = func() js.Expr { return js.Array(c.Zero(t.Key), c.Zero(t.Elem)) }
	}
	if t.Bound == 0 {
		return js.F("@binary.writeElements($0, $1, $2)", output, elements, write)
	}
	return js.F("@binary.writeSlots($0, $1, $2, { bound: $3, filler: $4, flagged: $5 })", output, elements, write, t.Bound, filler(), js.Bool(t.Kind != schema.List))
}

// readBin takes a value from a BinaryReader.
func (c *Codec) readBin(t *schema.Type, input js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Enum:
		return js.F("$0.oneOf($1)", input, c.EnumValues(t))
	case t.IsDecimal():
		return js.F(Home(t)+".fromBits($0.bits($1))", input, decimalBytes(t))
	case t.IsComplex():
		return js.F("{ re: $0, im: $0 }", c.readBin(complexPart(t), input))
	case t.Kind == schema.Optional:
		return js.F("$0.boolean() ? $1 : null", input, c.Apply("readBin", t.Elem, input))
	case t.Kind == schema.Tuple:
		return Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr { return c.Apply("readBin", a.Type, input) }))
	case t.IsCollection():
		read := c.Func("readBin", t.Elem)
		if t.Kind == schema.Map {
			read = js.F("(from) => [$0(from), $1(from)]", c.Func("readBin", t.Key), read)
		}
		if t.Bound > 0 {
			return c.Collect(t, js.F("$0.slots($1, $2, $3)", input, read, t.Bound, js.Bool(t.Kind != schema.List)))
		}
		return c.Collect(t, js.F("$0.counted($1)", input, read))
	case t.Bound > 0:
		return js.F("$0.rstring($1)", input, t.Bound)
	}
	return js.F("$0."+t.Kind.String()+"()", input)
}

func decimalBytes(t *schema.Type) int { return 4 << (t.Kind - schema.Decimal32) }

func complexPart(t *schema.Type) *schema.Type {
	return schema.Of(schema.Float32 + t.Kind - schema.Complex32)
}
