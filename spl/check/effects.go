package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
)

// access is a use of a variable, or of the part of it that path leads to. All subscripts count as the same step.
type access struct {
	variable *code.Expr
	path     []string
}

func accessOf(e *code.Expr) (a access, ok bool) {
	for ; e.Op != code.Variable; e = e.Args[0] {
		switch e.Op {
		case code.Attribute:
			a.path = append([]string{e.Name}, a.path...)
		case code.Index:
			a.path = append([]string{"[]"}, a.path...)
		default:
			// As in IBM's compiler, not even `!` is followed.
			return a, false
		}
	}
	a.variable = e
	return a, true
}

func (a access) overlaps(b access) bool {
	shared := min(len(a.path), len(b.path))
	return a.variable != b.variable && a.variable.Var == b.variable.Var && slices.Equal(a.path[:shared], b.path[:shared])
}

// checkEffects refuses an expression whose result would depend on the order of evaluation.
func (s *scope) checkEffects(e *code.Expr) {
	// The operands of these run one after another; those of Aggregate's Custom even for different tuples.
	if e.Op == code.Assign || e.Op == code.Update || e.Op == code.Submit || e.Op == code.OutputFunction && e.Name == "Custom" {
		for _, arg := range e.Args {
			s.checkEffects(arg)
		}
		return
	}
	var changes []access
	e.Walk(func(part *code.Expr) {
		for _, place := range part.Changes() {
			if a, ok := accessOf(place); ok && !s.guessed[part.Func] {
				changes = append(changes, a)
			}
		}
	})
	if stateful := outermostStatefulCalls(e); len(stateful) > 1 {
		s.errorAt(stateful[1].Pos, "order-of-effects", "this is the second stateful call in one expression, and their order is not defined").
			Hint("put the result of one in a variable first")
		return
	}
	if changes == nil {
		return
	}
	seen, reported := map[*code.Expr]bool{}, false
	e.Walk(func(part *code.Expr) {
		if a, ok := accessOf(part); ok && !seen[a.variable] {
			if seen[a.variable] = true; !reported && slices.ContainsFunc(changes, a.overlaps) {
				reported = true
				s.errorAt(a.variable.Pos, "order-of-effects", "`%s` is both changed and used in this expression", a.variable.Var.Name).
					Hint("split it into two statements")
			}
		}
	})
}

// outermostStatefulCalls leaves out those in the arguments of any call, as IBM's compiler does.
func outermostStatefulCalls(e *code.Expr) (calls []*code.Expr) {
	switch {
	case e == nil:
	case isStateful(e):
		return []*code.Expr{e}
	case e.Op != code.Call && e.Op != code.Builtin && e.Op != code.OutputFunction:
		for _, arg := range e.Args {
			calls = append(calls, outermostStatefulCalls(arg)...)
		}
	}
	return calls
}
