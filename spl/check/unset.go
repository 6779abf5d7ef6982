package check

import (
	"maps"

	"github.com/spl2js/spl2js/pipes/code"
)

// unset holds the local variables that may have no value at the statement being checked.
// As in IBM's compiler, a branch or a loop counts only if every way through it assigns.
type unset map[*code.Var]bool

// branch checks one way through the code, and returns what may be unset at its end.
func (b *body) branch(check func()) unset {
	before := maps.Clone(b.unset)
	check()
	after := b.unset
	b.unset = before
	return after
}

// checkUnset reports each read in e of a variable that may be unset, and notes what e assigns.
func (s *scope) checkUnset(e *code.Expr) {
	if s.body == nil || len(s.body.unset) == 0 {
		return
	}
	read, assigned := e, (*code.Var)(nil)
	if e.Op == code.Assign && e.Args[0].Op == code.Variable {
		read, assigned = e.Args[1], e.Args[0].Var
	}
	read.Walk(func(part *code.Expr) {
		if part.Op == code.Variable && s.body.unset[part.Var] && !s.body.blamed[part.Var] {
			s.body.blamed[part.Var] = true
			s.errorAt(part.Pos, "uninitialized", "`%s` may have no value here", part.Var.Name).See(part.Var.Pos, "give it one where it is declared")
		}
	})
	delete(s.body.unset, assigned)
}
