package logic

import (
	"fmt"
	"strings"

	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// callBinding writes the body of a native function: a call of the user's binding, with ordinary
// values going out and checked ones coming back.
func (b *Body) callBinding(f *code.Func) {
	p, name := b.Program, strings.TrimPrefix(f.Namespace+"::"+f.Name, "::")
	var args []js.Expr
	for _, param := range f.Params {
		arg := p.Apply("export", param.Type, b.Expr(param.Read()))
		if param.Mutable {
			arg = b.Const(param.Name+" reference", js.Object(js.Field{Name: "value", Value: arg}))
		}
		args = append(args, arg)
	}
	binding := b.Module.Bind(&js.Binding{
		Name: name, Export: js.ExportName(name), Uses: []string{signature(f)},
		Stub: func(w *js.Writer) { functionStub(w, name, f) },
	})
	// The binding may print for itself.
	b.Line("app.stdout.flush()")
	result := js.F("@bound.call($0, $1, $2)", js.Quote(name), binding, js.Array(args...))
	if f.Result.Kind == schema.Void {
		b.Do(result)
	} else {
		result = b.Const("result", result)
	}
	for i, param := range f.Params {
		if param.Mutable {
			value := p.Apply("import", param.Type, js.Property(args[i], "value"), js.Quote(param.Name+".value of "+name))
			b.Do((&placer{Body: b}).find(param.Read()).set(value))
		}
	}
	if f.Result.Kind != schema.Void {
		b.Line("return $0", p.Apply("import", f.Result, result, js.Quote("the result of "+name)))
	}
}

func signature(f *code.Func) string {
	var params []string
	for _, param := range f.Params {
		params = append(params, map[bool]string{true: "mutable "}[param.Mutable]+param.Type.String()+" "+param.Name)
	}
	return fmt.Sprintf("%s %s(%s)", f.Result, f.Name, strings.Join(params, ", "))
}

func functionStub(w *js.Writer, name string, f *code.Func) {
	doc := append([]string(nil), f.Comments...)
	var params []js.Expr
	for _, param := range f.Params {
		t := codec.TypeScript(param.Type)
		if params = append(params, js.Name(w.Local(param.Name))); param.Mutable {
			t = "{ value: " + t + " }"
		}
		doc = append(doc, "@param {"+t+"} "+params[len(params)-1].Text)
	}
	if f.Result.Kind != schema.Void {
		doc = append(doc, "@returns {"+codec.TypeScript(f.Result)+"}")
	}
	if doc != nil {
		w.Doc(doc...)
	}
	w.Open("function $0($1)", js.ExportName(name), params)
	w.Unwritten()
	w.Close()
}
