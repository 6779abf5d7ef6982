package logic

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// Replaceable makes a state variable one that can be given another value as a whole, as it is when
// a checkpoint is restored. It must not have been declared yet.
func (p *Program) Replaceable(v *code.Var) { p.ownership.reassigned[v] = true }

// CellOf returns what holds the value of a state variable that has been declared.
func (p *Program) CellOf(v *code.Var) js.Expr {
	if p.ownership.boxed[v] {
		return js.Property(p.state[v], "value")
	}
	return p.state[v]
}
