package topology

import (
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// style is how a stream carries the values of callables.
type style int

const (
	structured style = iota
	pythonObjects
	javaObjects
	texts
	jsonTexts
	blobs
	documents
)

func styleOf(t *schema.Type) style {
	if len(t.Attributes) != 1 {
		return structured
	}
	return map[string]style{
		"blob __spl_po": pythonObjects, "blob __spl_jo": javaObjects, "rstring string": texts, "rstring jsonString": jsonTexts,
		"blob binary": blobs, "xml document": documents,
	}[t.Attributes[0].Type.String()+" "+t.Attributes[0].Name]
}

func (s style) holdsObjects() bool { return s == pythonObjects || s == javaObjects }

// style is how the operator's language sees a stream. What is special only to the other is a plain tuple.
func (o *operator) style(t *schema.Type) style {
	s := styleOf(t)
	if s != texts && o.isJava == (s == pythonObjects || s == jsonTexts) {
		return structured
	}
	return s
}

// form is the runtime's Form for a stream. The library's callables get one that loses nothing.
func (o *operator) form(t *schema.Type, exact bool) js.Expr {
	if o.isJava {
		return o.javaForm(t, exact)
	}
	var form js.Expr
	switch o.style(t) {
	case pythonObjects:
		form = js.F("@python.objects")
	case texts:
		form = js.F("@python.strings")
	case jsonTexts:
		form = js.F("@python.json")
	default:
		passing := compiler.Constant(o.Operator, "pyStyle", "dict")
		if passing != "dict" && passing != "tuple" && !strings.HasPrefix(passing, "namedtuple:") {
			o.refuse("`pyStyle` must be dict, tuple or namedtuple:Name")
		}
		form = o.Setup.Module.Constant(js.Camel(o.Codec.TypeName(t), "form"), js.F("@python.structured(@pyShapes.tuple($0, true), $1, $2, $3)",
			attributeShapes(t), o.Codec.Func("export", t), o.Codec.Func("import", t), js.Quote(passing)))
	}
	if exact {
		return js.F("@python.exactly($0)", form)
	}
	return form
}

func (o *operator) javaForm(t *schema.Type, exact bool) js.Expr {
	switch o.style(t) {
	case javaObjects:
		if exact {
			return js.F("@java.exactObjects")
		}
		return js.F("@java.objects")
	case texts:
		return js.F("@java.strings")
	case blobs:
		return js.F("@java.blobs")
	case documents:
		return js.F("@java.documents($0)", o.Codec.Func("import", t.Attributes[0].Type))
	}
	if exact && len(o.Outputs) == 0 {
		// A Java Tuple prints as an SPL one does.
		return js.F("@java.printed($0)", o.Codec.Func("text", t))
	}
	return o.Setup.Module.Constant(js.Camel(o.Codec.TypeName(t), "form"),
		js.F("@java.structured($0, $1, $2)", o.Codec.Func("export", t), o.Codec.Func("import", t), o.Codec.Zero(t)))
}

func attributeShapes(t *schema.Type) js.Expr {
	var fields []js.Field
	for _, attribute := range t.Attributes {
		fields = append(fields, field(attribute.Name, shape(attribute.Type)))
	}
	return js.Object(fields...)
}

// shape is the runtime's Shape for a type.
func shape(t *schema.Type) js.Expr {
	switch {
	case t.IsIntegral() && t.Is(schema.Int8, schema.Int16, schema.Int32, schema.Int64):
		return js.F("@pyShapes.integer($0)", t.Bits())
	case t.IsIntegral():
		return js.F("@pyShapes.integer($0, false)", t.Bits())
	case t.IsFloat():
		return js.F("@pyShapes.real")
	case t.IsDecimal():
		return js.F("@pyShapes.decimal")
	case t.IsComplex():
		return js.F("@pyShapes.complex")
	case t.Is(schema.Boolean, schema.Blob, schema.Timestamp):
		return js.F("@pyShapes." + t.Kind.String())
	}
	switch t.Kind {
	case schema.Optional:
		return js.F("@pyShapes.optional($0)", shape(t.Elem))
	case schema.List, schema.Set:
		return js.F("@pyShapes.collection($0, $1)", js.Quote(map[schema.Kind]string{schema.List: "list", schema.Set: "set"}[t.Kind]), shape(t.Elem))
	case schema.Map:
		return js.F("@pyShapes.map($0, $1)", shape(t.Key), shape(t.Elem))
	case schema.Tuple:
		return js.F("@pyShapes.tuple($0)", attributeShapes(t))
	case schema.Enum:
		return js.F("{ ...@pyShapes.string, zero: $0 }", js.Quote(t.Values[0]))
	}
	return js.F("@pyShapes.string")
}
