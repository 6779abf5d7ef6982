package codec

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("extractJson", "input tuple", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.fill(t, args[0], args[1], false) })
}

// extractedFrom is the kind of JSON value from which extractFromJSON takes a type, or the zero Expr.
func extractedFrom(t *schema.Type) js.Expr {
	switch {
	case t.Kind == schema.Optional:
		return extractedFrom(t.Elem)
	case t.Kind == schema.Boolean:
		return js.Quote("boolean")
	case t.IsIntegral() || t.IsFloat():
		return js.Quote("number")
	case t.IsString():
		return js.Quote("string")
	case t.Is(schema.List, schema.Set):
		return js.Quote("array")
	case t.Kind == schema.Tuple || t.Kind == schema.Map && t.Key.IsString():
		return js.Quote("object")
	}
	return js.Expr{}
}

// fill has an Extractor of the runtime fill a tuple.
func (c *Codec) fill(t *schema.Type, input, tuple js.Expr, isAttribute bool) js.Expr {
	names := js.Array(eachAttribute(t, func(a schema.Attribute) js.Expr { return js.Quote(a.Name) })...)
	member := c.Function(helperKey{operation: "extractMember", t: t}, js.Camel("extract", c.TypeName(t), "member"), []string{"input", "tuple", "key"},
		func(w *js.Writer, params []js.Expr) {
			w.Open("switch ($0)", params[2])
			for _, attribute := range t.Attributes {
				w.Open("case $0:", js.Quote(attribute.Name))
				c.extractAttribute(w, attribute.Type, params[0], js.Property(params[1], attribute.Name))
				w.Line("break")
				w.Close()
			}
			w.Close()
		})
	return js.F("$0.fill($1, $2, $3, $4)", input, tuple, c.Constant(js.Camel(c.TypeName(t), "names"), names), member, js.Bool(isAttribute))
}

func (c *Codec) extractAttribute(w *js.Writer, t *schema.Type, input, place js.Expr) {
	optional := t.Kind == schema.Optional
	t, kind := openExtraction(w, t, input, "finds", func(value js.Expr) { w.Line("$0 = $1", place, value) })
	if kind.Text == "" {
		return
	}
	switch {
	case optional && t.Is(schema.List, schema.Set):
		w.Line("$0 = $1", place, c.Zero(t))
	case optional && t.IsContainer():
		w.Line("$0 ??= $1", place, c.Zero(t))
	}
	switch {
	case t.Kind == schema.Tuple:
		w.Do(c.fill(t, input, place, true))
	case t.IsCollection():
		c.extractElements(w, t, input, place)
	default:
		w.Line("$0 = $1", place, c.extracted(t, input))
	}
	w.Close()
}

// openExtraction stores a null, and opens the block for a value of the right kind if the type has one.
func openExtraction(w *js.Writer, t *schema.Type, input js.Expr, test string, store func(js.Expr)) (content *schema.Type, kind js.Expr) {
	kind = extractedFrom(t)
	optional := t.Kind == schema.Optional
	if optional {
		t = t.Elem
		w.Open("if ($0.acceptNull())", input)
		store(js.Name("null"))
	}
	switch {
	case kind.Text != "" && optional:
		w.Next("else if ($0."+test+"($1))", input, kind)
	case kind.Text != "":
		w.Open("if ($0."+test+"($1))", input, kind)
	case optional:
		w.Next("else")
		w.Line("$0."+test+"()", input)
		w.Close()
	default:
		w.Line("$0."+test+"()", input)
	}
	return t, kind
}

// extractElements adds to what a collection already holds.
func (c *Codec) extractElements(w *js.Writer, t *schema.Type, input, collection js.Expr) {
	var key js.Expr
	if t.Kind == schema.Map {
		key = js.Name(w.Local("name"))
		w.Open("for (let $0 = $1.firstKey(); $0 !== undefined; $0 = $1.nextKey())", key, input)
	} else {
		w.Open("for (let $0 = $1.firstElement(); $0; $0 = $1.nextElement())", w.Local("more"), input)
	}
	add := func(value js.Expr) {
		switch {
		case t.Kind == schema.Map:
			w.Line("$0.set($1, $2)", collection, c.Cast(schema.Of(schema.Rstring), t.Key, key), value)
		case t.Kind == schema.Set:
			w.Line("$0.add($1)", collection, value)
		case t.Bound > 0:
			w.Line("if ($0.push($1) > $2) $0.pop()", collection, value, t.Bound)
		default:
			w.Line("$0.push($1)", collection, value)
		}
	}
	if element, kind := openExtraction(w, t.Elem, input, "holds", add); kind.Text != "" {
		if element.IsCollection() {
			inner := w.Const("element", c.Zero(element))
			c.extractElements(w, element, input, inner)
			add(inner)
		} else {
			add(c.extracted(element, input))
		}
		w.Close()
	}
	w.Close()
}

// extracted is a new value, other than a collection, from JSON of the right kind.
func (c *Codec) extracted(t *schema.Type, input js.Expr) js.Expr {
	switch {
	case t.Kind == schema.Tuple:
		return c.fill(t, input, c.Zero(t), false)
	case t.Kind == schema.Boolean:
		return js.F("$0.boolean()", input)
	case t.IsIntegral():
		return c.Cast(schema.Of(schema.Int64), t, js.F("$0.integer()", input))
	case t.IsFloat():
		return c.Cast(schema.Of(schema.Float64), t, js.F("Number($0.number())", input))
	}
	return c.Cast(schema.Of(schema.Rstring), t, js.F("$0.string()", input))
}
