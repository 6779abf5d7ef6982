package logic

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// gatherKeys writes a loop that only copies the keys of a table to a list which is sorted next, and
// reports whether the statement is one. IBM's order, which is costly to work out, cannot show there.
func (b *Body) gatherKeys(loop *code.Stmt, rest []*code.Stmt) bool {
	if loop.Kind != code.For || len(loop.Body) != 1 || len(rest) == 0 {
		return false
	}
	table, key := loop.Expr.Type, loop.Var.Type
	if table.Kind != schema.Map && table.Kind != schema.Set || table.Bound > 0 || !key.IsIntegral() && !key.IsString() {
		return false
	}
	list := localListOf(loop.Body[0], "spl.collection::appendM", 2)
	if list == nil || list != localListOf(rest[0], "spl.collection::sortM", 1) {
		return false
	}
	if added := loop.Body[0].Expr.Args[1]; added.Op != code.Variable || added.Var != loop.Var {
		return false
	}
	keys := js.F("$0.keys()", b.Expr(loop.Expr))
	b.Open("for (const $0 of $1)", b.loopVariable(loop.Var), keys)
	b.Adopt(1)
	b.loopBody(loop, b.Task && b.loops == 0)
	return true
}

// localListOf returns the local, unbounded list that a statement passes first to a builtin, or nil.
func localListOf(stmt *code.Stmt, builtin string, args int) *code.Var {
	e := stmt.Expr
	if stmt.Kind != code.Evaluate || e.Op != code.Builtin || e.Name != builtin || len(e.Args) != args {
		return nil
	}
	if list := e.Args[0]; list.Op == code.Variable && list.Var.Storage == code.Local && list.Type.Kind == schema.List && list.Type.Bound == 0 {
		return list.Var
	}
	return nil
}
