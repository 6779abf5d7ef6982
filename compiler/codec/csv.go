package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// ReadField takes the next field of a csv record from a reader. An empty field gives fallback.
func (c *Codec) ReadField(t *schema.Type, input, fallback js.Expr) js.Expr {
	switch text := js.F("$0.string()", input); {
	case t == schema.Of(schema.Int32), t == schema.Of(schema.Int64), t == schema.Of(schema.Float64), t == schema.Of(schema.Rstring):
		return js.F("$0."+t.String()+"Field($1)", input, fallback)
	case t.Kind == schema.Ustring:
		return js.F("$0.stringField() ? @wideFields.read($0) : $1", input, fallback)
	case t.IsString():
		return js.F("$0.stringField() ? $1 : $2", input, c.Cast(schema.Of(schema.Rstring), t, text), fallback)
	case t.Kind == schema.Optional && t.Elem.IsString():
		return js.F("$0.stringField() ? ($0.acceptNull() ? null : $1) : $2", input, c.Cast(schema.Of(schema.Rstring), t.Elem, text), fallback)
	case t.Kind == schema.XML || t.Kind == schema.Optional && t.Elem.Kind == schema.XML:
		// Its quotes are part of its literal.
		return js.F("$0.stringField() ? $1 : $2", input, c.Apply("read", t, input), fallback)
	}
	return js.F("$0.field() ? $1 : $2", input, c.Apply("read", t, input), fallback)
}

// WriteText writes the text form of a value to an Output. Numbers and strings go straight to bytes.
func (c *Codec) WriteText(w *js.Writer, t *schema.Type, output, value js.Expr) {
	switch {
	case t.IsIntegral():
		w.Line("$0.integer($1)", output, value)
	case t.Kind == schema.Float64:
		w.Line("$0.float64($1)", output, value)
	case t.Kind == schema.Rstring:
		w.Line("$0.quoted($1)", output, value)
	case t.Kind == schema.Ustring:
		w.Line("$0.quotedWide($1)", output, value)
	case t.Kind == schema.Timestamp:
		w.Line("$0.timestamp($1)", output, value)
	case t.Kind == schema.Tuple:
		for i, attribute := range t.Attributes {
			w.Line("$0.write($1)", output, js.Quote(map[bool]string{true: "{", false: ","}[i == 0]+attribute.Name+"="))
			c.WriteText(w, attribute.Type, output, js.Property(value, attribute.Name))
		}
		w.Line(`$0.char("}")`, output)
	case t.Kind == schema.List:
		w.Line("$0.list($1, $2)", output, value, c.writer(t.Elem))
	default:
		w.Line("$0.write($1)", output, c.Apply("text", t, value))
	}
}

// writer gives a function that does what WriteText writes.
func (c *Codec) writer(t *schema.Type) js.Expr {
	key, name := helperKey{operation: "writeText", t: t}, js.Camel("write", c.TypeName(t), "text")
	return c.Function(key, name, []string{"output", "value"}, func(w *js.Writer, params []js.Expr) { c.WriteText(w, t, params[0], params[1]) })
}
