package bindings

import (
	"cmp"
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func (o *bound) params() js.Expr {
	var fields []js.Field
	for _, param := range o.Params {
		o.ParamValues(param.Name)
		fields = append(fields, o.property(param))
	}
	return js.Object(fields...)
}

// property gives a parameter as the binding sees it: its value, or an array if it has several.
func (o *bound) property(param *pipes.Property) js.Field {
	var values []js.Expr
	for _, e := range param.Values {
		values = append(values, o.value(param.Name, e))
	}
	if len(values) == 1 {
		return js.Field{Name: param.Name, Value: values[0]}
	}
	return js.Field{Name: param.Name, Value: js.Array(values...)}
}

// varies reports whether a value depends on the tuple being processed, or on the operator's state.
func varies(e *code.Expr) bool {
	return e.Contains(func(part *code.Expr) bool {
		return part.Op == code.OutputFunction || part.Var != nil && (part.Var.Storage == code.Input || part.Var.Mutable)
	})
}

// attributeName returns the name of the input attribute that a value is, or "".
func attributeName(e *code.Expr) string {
	if e.Op == code.Attribute && e.Args[0].Op == code.Variable && e.Args[0].Var.Storage == code.Input {
		return e.Name
	}
	return ""
}

// value gives one value of a parameter. One that varies is a function, to be called for each tuple.
func (o *bound) value(name string, e *code.Expr) js.Expr {
	if !varies(e) {
		b := o.Setup
		b.Substitute = func(e *code.Expr) (js.Expr, bool) { return o.substitute(b, e) }
		defer func() { b.Substitute = nil }()
		return o.exported(b, e)
	}
	function := o.callback(name, nil, func(b *compiler.Body, _ []js.Expr) js.Expr { return o.exported(b, e) })
	if attribute := attributeName(e); attribute != "" {
		return js.F("Object.assign($0, { attribute: $1 })", function, js.Quote(attribute))
	}
	return function
}

func (o *bound) exported(b *compiler.Body, e *code.Expr) js.Expr {
	if e.Op == code.TypeValue {
		return js.Quote(e.Type.String())
	}
	if e.Type.Kind == schema.Void {
		return b.Expr(e)
	}
	return o.Codec.Apply("export", e.Type, b.Expr(e))
}

// substitute writes the parts of an expression that only the operator can give a meaning.
func (o *bound) substitute(b *compiler.Body, e *code.Expr) (js.Expr, bool) {
	uninterpreted := (e.Op == code.Binary || e.Op == code.Unary || e.Op == code.Index) && e.Type.Kind == schema.Void
	if e.Op == code.Symbol {
		return js.Quote(e.Name), true
	}
	if e.Op != code.OutputFunction && !uninterpreted {
		return js.Expr{}, false
	}
	var args []js.Expr
	for _, arg := range e.Args {
		args = append(args, o.exported(b, arg))
	}
	if uninterpreted {
		return js.Object(js.Field{Name: "operator", Value: js.Quote(cmp.Or(e.Name, "[]"))}, js.Field{Name: "operands", Value: js.Array(args...)}), true
	}
	result := js.F("$0.evaluate($1, $2)", o.binding, js.Quote(e.Name), js.Array(args...))
	if e.Type.Kind == schema.Void {
		return result, true
	}
	return o.Codec.Apply("import", e.Type, result, js.Quote("the result of "+e.Name)), true
}

// paramType spells the type that property gives.
func paramType(param *pipes.Property) string {
	var types []string
	for _, e := range param.Values {
		t := codec.TypeScript(e.Type)
		if e.Op == code.Symbol || e.Op == code.TypeValue {
			t = "string"
		}
		if attributeName(e) != "" {
			t = "{ (): " + t + ", attribute: string }"
		} else if varies(e) {
			t = "(() => " + t + ")"
		}
		if !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	if len(param.Values) == 1 {
		return types[0]
	}
	return "Array<" + union(types) + ">"
}
