package logic

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// function is a function written in SPL, with what it needs from its callers.
type function struct {
	routine *js.Routine
	// hosted functions use the application, and so are defined inside its factory.
	// Those that ask about the operator that runs them get it as a last parameter.
	hosted, needsOperator bool
	// fresh is how many levels of its result are always new.
	fresh   int
	callers []*function
}

func (p *Program) declareFunctions() {
	p.functions = map[*code.Func]*function{}
	for _, f := range p.graph.Functions {
		p.functions[f] = &function{routine: p.NewRoutine(f.Name), fresh: p.freshResult(f)}
	}
	for _, f := range p.graph.Functions {
		code.WalkExprs(f.Body, func(e *code.Expr) {
			if e.Op == code.Call {
				p.functions[e.Func].callers = append(p.functions[e.Func].callers, p.functions[f])
			}
		})
	}
	for _, f := range p.graph.Functions {
		p.functions[f].need(f.Native, false)
		code.WalkExprs(f.Body, func(e *code.Expr) {
			template := ""
			if e.Op == code.Builtin {
				template, _ = templateOf(e)
			}
			p.functions[f].need(e.Op == code.Submission || strings.Contains(template, "#app"), strings.Contains(template, "#operator"))
		})
	}
}

func (f *function) need(host, operator bool) {
	if host && !f.hosted || operator && !f.needsOperator {
		f.hosted, f.needsOperator = f.hosted || host, f.needsOperator || operator
		for _, caller := range f.callers {
			caller.need(host, operator)
		}
	}
}

func (p *Program) freshResult(f *code.Func) int {
	fresh := Deep
	code.WalkStmts(f.Body, func(stmt *code.Stmt) {
		switch e := stmt.Expr; {
		case stmt.Kind != code.Return || e == nil:
		case e.Op == code.Variable && e.Var.Storage == code.Local && e.Var.Mutable:
			fresh = min(fresh, p.Depth(e.Var))
		case e.Op == code.Tuple:
			fresh = min(fresh, 1)
		default:
			fresh = 0
		}
	})
	return fresh
}

// WriteFunctions writes the graph's functions to Pure and Hosted.
func (p *Program) WriteFunctions() {
	for _, written := range p.graph.Functions {
		f := p.functions[written]
		b := p.NewBody(f.routine.Body)
		for _, param := range written.Params {
			b.Bind(param, f.routine.Param(param.Name))
		}
		if f.needsOperator {
			operator := f.routine.Param("operator")
			b.Operator = func() js.Expr { return operator }
		}
		if written.Native {
			b.callBinding(written)
		} else {
			b.Stmts(written.Body)
		}
		home := p.Pure
		if f.hosted {
			home = p.Hosted
		}
		home.Blank()
		home.Pos = written.Pos
		if !written.Native {
			home.Comment(written.Comments...)
		}
		home.Comment(written.Name + " · " + written.Pos.InProject())
		home.Define(f.routine)
	}
}

func (b *Body) call(e *code.Expr) js.Expr {
	f := b.Program.functions[e.Func]
	var args []js.Expr
	makesKeys := hasContainerKeys(e.Type) || slices.ContainsFunc(e.MutableArgs(), func(arg *code.Expr) bool { return hasContainerKeys(arg.Type) })
	for i, arg := range e.Args {
		switch {
		case e.Func.Params[i].Mutable:
			args = append(args, b.mutableArgument(arg))
		case makesKeys:
			args = append(args, b.Kept(arg))
		default:
			args = append(args, b.Expr(arg))
		}
	}
	if f.needsOperator {
		args = append(args, b.Operator())
	}
	return b.Invoke(f.routine, args...)
}
