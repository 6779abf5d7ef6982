package logic

import (
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// index reads an element of subject, whose text is container.
func (b *Body) index(subject *code.Expr, container, key js.Expr) js.Expr {
	switch t := subject.Type; {
	case t.Kind == schema.Map:
		return js.F("@table.get($0, $1)", container, key)
	case t.Kind == schema.List && t.Bound > 0:
		return js.F("@bounded.at($0, $1, $2, () => $3)", container, key, t.Bound, b.Program.Zero(t.Elem))
	}
	return js.F(codec.Home(subject.Type)+".at($0, $1)", container, key)
}

func (b *Body) slice(e *code.Expr) js.Expr {
	subject, from, to := b.Expr(e.Args[0]), e.Args[1], e.Args[2]
	switch home := codec.Home(e.Type); {
	case from == nil && to == nil:
		return b.Program.Copy(e.Type, subject, 1)
	case from == nil:
		return js.F(home+".prefix($0, $1)", subject, b.Expr(to))
	case to == nil:
		return js.F(home+".slice($0, $1)", subject, b.Expr(from))
	default:
		return js.F(home+".slice($0, $1, $2)", subject, b.Expr(from), b.Expr(to))
	}
}

func (b *Body) membership(element, collection *code.Expr) js.Expr {
	value, container := b.Expr(element), b.Expr(collection)
	switch {
	case collection.Type.Kind != schema.List:
		return js.F("$0.has($1)", container, value)
	case codec.IsOwnKey(element.Type):
		return js.F("$0.includes($1)", container, value)
	}
	return js.F("@list.has($0, $1, $2)", container, value, b.Program.Func("equal", element.Type))
}

// mapped applies an operator to the elements of one collection, or of two in pairs.
func (b *Body) mapped(e *code.Expr) js.Expr {
	p, operands := b.Program, b.exprs(e.Args)
	left, right := e.Args[0].Type, e.Args[1].Type
	function := "pairwise"
	switch {
	case !left.IsCollection():
		function, right = "withLeft", right.Elem
	case !right.IsCollection():
		function, left = "withRight", left.Elem
	default:
		left, right = left.Elem, right.Elem
	}
	type key struct {
		op          string
		left, right *schema.Type
	}
	hint := js.Camel(p.TypeName(left), "operation")
	operation := p.Function(key{e.Name, left, right}, hint, []string{"a", "b"}, func(w *js.Writer, params []js.Expr) {
		w.Line("return $0", b.scalarOperation(e.Name, left, right, params[0], params[1]))
	})
	return js.F(codec.Home(e.Type)+"."+function+"($0, $1)", operands, operation)
}
