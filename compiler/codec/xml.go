package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// castXML writes a cast between xml and a tuple, or another xml type.
func (c *Codec) castXML(from, to *schema.Type, value js.Expr) js.Expr {
	switch {
	case from.Kind == schema.Tuple:
		return js.F("@tupleXml.fromTuple($0, $1)", value, c.xmlForm(from))
	case to.Kind == schema.Tuple:
		return js.F("@tupleXml.toTuple($0, $1)", value, c.xmlForm(to))
	}
	return value
}

// xmlForm is the constant that tells the runtime how a type is laid out in XML.
func (c *Codec) xmlForm(t *schema.Type) js.Expr {
	return c.Constant(js.Camel(c.TypeName(t), "inXml"), c.newXMLForm(t))
}

func (c *Codec) newXMLForm(t *schema.Type) js.Expr {
	value, name := js.Name("value"), js.Quote(t.Kind.String())
	switch {
	case t.Kind == schema.Tuple:
		return js.F("@tupleXml.tuple($0)", Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr { return c.xmlForm(a.Type) })))
	case t.Kind == schema.Map:
		return js.F("@tupleXml.map($0, $1, (value) => $2, (value) => $3)", c.xmlForm(t.Key), c.xmlForm(t.Elem), c.Elements(t, value), c.Collect(t, value))
	case t.IsCollection():
		return js.F("@tupleXml.collection($0, $1, (value) => $2, (value) => $3)", name, c.xmlForm(t.Elem), c.Elements(t, value), c.Collect(t, value))
	case t.Bound > 0:
		name = js.Quote("bstring")
	}
	parse := js.F("@scanning.parse(value, $0, $1)", c.Func("read", t), js.Quote(t.Spell(c.names)))
	if t.IsString() || t.Kind == schema.XML {
		return js.F("@tupleXml.string($0, (value) => $1)", name, parse)
	}
	return js.F("@tupleXml.scalar($0, $1, (value) => $2, $3)", name, c.Func("briefText", t), parse, c.Zero(t))
}
