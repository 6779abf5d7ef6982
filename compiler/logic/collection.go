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
	case growsOnIndex(subject) && b.Program.depthAt(subject) > 0:
		return js.F("@bounded.reach($0, $1, $2, () => $3)", container, key, t.Bound, b.Program.Zero(t.Elem))
	case t.Kind == schema.List && t.Bound > 0:
		return js.F("@bounded.at($0, $1, $2, () => $3)", container, key, t.Bound, b.Program.Zero(t.Elem))
	}
	return js.F(codec.Home(subject.Type)+".at($0, $1)", container, key)
}

// growsOnIndex reports whether e is a mutable bounded list, which even reading past its size extends.
func growsOnIndex(e *code.Expr) bool {
	root, _ := e.Root()
	return e.Type.Kind == schema.List && e.Type.Bound > 0 && root.Op == code.Variable && root.Var.Mutable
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
	left, right := e.Args[0].Type, e.Args[1].Type
	l, r := operandOf(left, right), operandOf(right, left)
	p, operation := b.Program, b.elementOperation(e.Name, l, r)
	x, y := b.Expr(e.Args[0]), b.Expr(e.Args[1])
	switch {
	case e.Type.Kind == schema.List && r == right:
		return js.F("@pairing.listWithValue($0, $1, $2)", x, y, operation)
	case e.Type.Kind == schema.List && l == left:
		return js.F("@pairing.valueWithList($0, $1, $2)", x, y, operation)
	case e.Type.Kind == schema.List && left.Bound > 0:
		return js.F("@bounded.pairs($0, $1, $2, $3)", x, y, operation, p.Zero(r))
	case e.Type.Kind == schema.List:
		return js.F("@pairing.lists($0, $1, $2)", x, y, operation)
	case e.Args[0].Op == code.Previous:
		return js.F("@table.updated($0, $1, $2)", x, y, operation)
	case l == left:
		return p.Collect(e.Type, js.F("@pairing.valueWithMap($0, $1, $2)", x, p.Entries(right, y), operation))
	case r == right:
		return p.Collect(e.Type, js.F("@pairing.mapWithValue($0, $1, $2)", p.Entries(left, x), y, operation))
	}
	return p.Collect(e.Type, js.F("@pairing.maps($0, $1, $2)", p.Entries(left, x), y, operation))
}

// operandOf is what one side of a mapped operator gives to each operation: an element, or itself.
func operandOf(side, other *schema.Type) *schema.Type {
	if side.IsCollection() && side != other.Elem {
		return side.Elem
	}
	return side
}

// elementOperation returns the function that a mapped operator applies.
func (b *Body) elementOperation(op string, left, right *schema.Type) js.Expr {
	type key struct {
		op          string
		left, right *schema.Type
	}
	hint := js.Camel(codec.OperatorName(op), b.Program.TypeName(left))
	return b.Program.Function(key{op, left, right}, hint, []string{"a", "b"}, func(w *js.Writer, params []js.Expr) {
		w.Line("return $0", b.scalarOperation(op, left, right, params[0], params[1]))
	})
}
