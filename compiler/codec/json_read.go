package codec

import (
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("readJson", "input", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return jsonReader{c, ""}.value(t, args[0]) })
	register("queryJson", "finding fallback", (*Codec).queryJSON)
}

// jsonReader writes what the JSONToTuple operator does with a JsonReader of the runtime.
type jsonReader struct {
	*Codec
	// prefix is left off the name of an attribute to give that of its member.
	prefix string
}

// ReadsJSON reports whether JSONToTuple fills an attribute of that type. It passes over the others.
func ReadsJSON(t *schema.Type) bool {
	if t.Kind == schema.Optional {
		t = t.Elem
	}
	return !t.Is(schema.Map, schema.Blob, schema.XML, schema.Enum) && !t.IsComplex()
}

// JSONReader returns a function of a JsonReader that reads a value. For a tuple it has a second
// parameter: a new tuple, whose attributes it replaces with the members that it finds.
func (c *Codec) JSONReader(t *schema.Type, prefix string) js.Expr {
	r, hint := jsonReader{c, prefix}, js.Camel("read", c.TypeName(t), "json")
	if t.Kind != schema.Tuple {
		return r.function(t, hint)
	}
	return c.Function(helperKey{operation: "fillJson " + prefix, t: t}, hint, []string{"input", "tuple"}, func(w *js.Writer, params []js.Expr) {
		r.members(w, t, params[0], params[1])
		w.Line("return $0", params[1])
	})
}

func (r jsonReader) function(t *schema.Type, hint string) js.Expr {
	return r.Function(helperKey{operation: "readJson " + r.prefix, t: t}, hint, []string{"input"}, func(w *js.Writer, params []js.Expr) {
		w.Line("return $0", r.value(t, params[0]))
	})
}

func (r jsonReader) members(w *js.Writer, t *schema.Type, input, tuple js.Expr) {
	var names []string
	readers := map[string][]schema.Attribute{}
	for _, attribute := range t.Attributes {
		if name := strings.TrimPrefix(attribute.Name, r.prefix); ReadsJSON(attribute.Type) {
			if readers[name] == nil {
				names = append(names, name)
			}
			readers[name] = append(readers[name], attribute)
		}
	}
	key := js.Name(w.Local("key"))
	w.Open("for (let $0 = $1.openObject(); $0 !== undefined; $0 = $1.nextKey())", key, input)
	w.Line("if ($0.acceptNull()) continue", input)
	w.Open("switch ($0)", key)
	for _, name := range names {
		w.Open("case $0:", js.Quote(name))
		// Without the prefix, two attributes may have one name. Each reads the member.
		var start js.Expr
		if len(readers[name]) > 1 {
			start = w.Const("start", js.F("$0.pos", input))
		}
		for i, attribute := range readers[name] {
			if i > 0 {
				w.Line("$0.pos = $1", input, start)
			}
			w.Line("$0 = $1", js.Property(tuple, attribute.Name), r.value(attribute.Type, input))
		}
		w.Line("break")
		w.Close()
	}
	w.Line("default: $0.skip()", input)
	w.Close()
	w.Close()
}

// value reads what is not null.
func (r jsonReader) value(t *schema.Type, input js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Optional:
		return r.value(t.Elem, input)
	case t.Is(schema.Boolean, schema.Timestamp) || t.IsFloat():
		return js.F("$0."+js.Camel("as", t.Kind.String())+"()", input)
	case t.IsIntegral():
		return r.Cast(schema.Of(schema.Int64), t, js.F("$0.asInteger($1, $2)", input, t.Bits(), js.Bool(t.IsSigned())))
	case t.IsDecimal():
		return r.Cast(schema.Of(schema.Rstring), t, js.F("$0.asDecimal()", input))
	case t.IsString():
		return r.Cast(schema.Of(schema.Rstring), t, js.F("$0.asString()", input))
	case t.Kind == schema.Tuple:
		return js.Call(r.JSONReader(t, r.prefix), input, r.Zero(t))
	case t.Is(schema.List, schema.Set):
		element := r.function(t.Elem, js.Camel("read", r.TypeName(t.Elem), "element"))
		return r.Collect(t, js.F("$0.elements($1, $2)", input, element, js.Bool(t.Kind == schema.List && t.Elem.Kind == schema.Optional)))
	}
	return js.F("$0.expected($1)", input, js.Quote("no elements, as JSONToTuple does not read the type "+t.Kind.String()))
}

// queryJSON converts what queryJSON found.
func (c *Codec) queryJSON(t *schema.Type, args []js.Expr) js.Expr {
	function, from := "string", schema.Rstring
	switch {
	case t.Kind == schema.Boolean:
		return js.F("@jsonQuery.boolean($0)", args)
	case t.Kind == schema.List:
		return js.F("@jsonQuery.list($0, $1)", args, c.Func("queryJson", t.Elem))
	case t.IsIntegral():
		function, from = "integer", schema.Int64
	case t.IsFloat():
		function, from = "float", schema.Float64
	case t.IsDecimal():
		function = "decimal"
	}
	return js.F("@jsonQuery."+function+"($0, (v) => $1)", args, c.Cast(schema.Of(from), t, js.Name("v")))
}
