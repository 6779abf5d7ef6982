package codec

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// A Hyperion message is a JSON object. Numbers and strings are read and written as by the JSON
// toolkit. Unlike it, these need every attribute that is not optional, know all types but complex
// ones, and keep the members that no attribute names in a Rest of the runtime.
func init() {
	register("readField", "input", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.readField(t, nil, args[0], js.Expr{}) })
	register("writeField", "value", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr {
		return c.writeField(t, args[0], js.F("@hyperionMessages.NOTHING"))
	})
}

// FitsMessage reports whether a message can hold values of a type.
func FitsMessage(t *schema.Type) bool {
	if t.IsComplex() || t.Kind == schema.Map && !t.Key.IsPrimitive() {
		return false
	}
	return !slices.ContainsFunc(t.Parts(), func(part *schema.Type) bool { return !FitsMessage(part) })
}

// content is the type without its optional, or nil for nil.
func content(t *schema.Type) *schema.Type {
	if t != nil && t.Kind == schema.Optional {
		return t.Elem
	}
	return t
}

// MessageReader returns a function of a MessageReader that reads a tuple. Out is the tuple that
// will take its place in the message. If there is one, the function also takes a Rest, and keeps
// there what neither names.
func (c *Codec) MessageReader(t, out *schema.Type) js.Expr {
	params := []string{"input", "rest"}
	if out == nil {
		params = params[:1]
	}
	return c.Function(helperKey{"readMessage", t, out}, js.Camel("read", c.TypeName(t)), params, func(w *js.Writer, params []js.Expr) {
		input, rest := params[0], params[len(params)-1]
		values := eachAttribute(t, func(a schema.Attribute) js.Expr { return js.Name(w.Local(a.Name)) })
		w.Line("let $0", values)
		key := js.Name(w.Local("key"))
		w.Open("for (let $0 = $1.openObject(); $0 !== undefined; $0 = $1.nextKey())", key, input)
		w.Open("switch ($0)", key)
		for i, a := range t.Attributes {
			var inner *schema.Type
			if out != nil {
				inner = content(out.Attribute(a.Name))
			}
			w.Line("case $0: $1 = $2; break", js.Quote(a.Name), values[i], c.readField(a.Type, inner, input, js.F("$0.open($1)", rest, js.Quote(a.Name))))
		}
		if out == nil {
			w.Line("default: $0.skip()", input)
		} else {
			for _, a := range out.Attributes {
				if t.Index(a.Name) < 0 {
					w.Line("case $0: $1.skip(); break", js.Quote(a.Name), input)
				}
			}
			w.Line("default: $0.keep($1)", input, rest)
		}
		w.Close()
		w.Close()
		for i, a := range t.Attributes {
			switch name := js.Quote(a.Name); {
			case a.Type.Kind != schema.Optional:
				values[i] = js.F("$0 ?? $1.missing($2)", values[i], input, name)
			case out == nil:
				values[i] = js.F("$0 ?? null", values[i])
			default:
				values[i] = js.F("$0 === undefined ? $1.lacks($2) : $0", values[i], rest, name)
			}
		}
		w.Line("return $0", Tuple(t, values))
	})
}

// readField reads a value whose place one of the type out will take.
func (c *Codec) readField(t, out *schema.Type, input, rest js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Optional:
		return js.F("$0.acceptNull() ? null : $1", input, c.readField(t.Elem, out, input, rest))
	case t.Kind == schema.Tuple && out != nil && out.Kind == schema.Tuple:
		return js.Call(c.MessageReader(t, out), input, rest)
	case t.Kind == schema.Tuple:
		return js.Call(c.MessageReader(t, nil), input)
	case t.Kind == schema.Enum:
		return js.F("$0.oneOf($1)", input, c.EnumValues(t))
	case t.Kind == schema.Blob:
		return js.F("$0.asBlob()", input)
	case t.Kind == schema.XML:
		return c.Cast(schema.Of(schema.Rstring), t, js.F("$0.asString()", input))
	case t.Kind == schema.Map:
		return c.Collect(t, js.F("$0.entries($1, $2)", input, c.Func("readField", t.Key), c.Func("readField", t.Elem)))
	case t.IsCollection():
		return c.Collect(t, js.F("$0.array($1)", input, c.Func("readField", t.Elem)))
	}
	return jsonReader{Codec: c}.value(t, input)
}

// MessageWriter returns a function of a tuple and a Rest that gives their JSON, as an rstring.
func (c *Codec) MessageWriter(t *schema.Type) js.Expr {
	return c.Function(helperKey{operation: "writeMessage", t: t}, js.Camel("write", c.TypeName(t)), []string{"tuple", "rest"}, func(w *js.Writer, params []js.Expr) {
		rest, members := params[1], w.Let("members", js.Quote(""))
		for _, a := range t.Attributes {
			name, value := js.Quote(a.Name), js.Property(params[0], a.Name)
			member := js.Interpolate(`,"`+a.Name+`":`, c.writeField(content(a.Type), value, js.F("$0.within($1)", rest, name)))
			if a.Type.Kind == schema.Optional {
				member = js.F("$0 === null ? $1.nullMember($2) : $3", value, rest, name, member)
			}
			w.Line("$0 += $1", members, member)
		}
		w.Line("return $0.object($1)", rest, members)
	})
}

func (c *Codec) writeField(t *schema.Type, value, rest js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Optional:
		return js.F(`$0 === null ? "null" : $1`, value, c.writeField(t.Elem, value, rest))
	case t.Kind == schema.Tuple:
		return js.Call(c.MessageWriter(t), value, rest)
	case t.Is(schema.Rstring, schema.XML):
		return js.F("@hyperionMessages.string($0)", value)
	case t.Is(schema.Ustring, schema.Blob, schema.Timestamp):
		return js.F("@hyperionMessages."+t.Kind.String()+"($0)", value)
	case t.Kind == schema.Map:
		member := js.Interpolate(js.F("@hyperionMessages.key($0)", c.Apply("writeField", t.Key, js.Name("k"))), ":", c.Apply("writeField", t.Elem, js.Name("v")))
		return js.Interpolate("{", js.F(`$0.map(([k, v]) => $1).join(",")`, c.Entries(t, value), member), "}")
	case t.IsCollection():
		return js.Interpolate("[", js.F(`$0.map($1).join(",")`, c.Elements(t, value), c.Func("writeField", t.Elem)), "]")
	}
	return c.json(t, value)
}
