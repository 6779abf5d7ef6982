package check

import (
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// function is a function written in SPL. Its head is resolved at once, its body when it is used.
type function struct {
	*code.Func
	def           project.Def
	scope         *scope
	checked, used bool
}

func (c *Checker) function(def project.Def) *function {
	if f := c.functions[def.Function]; f != nil {
		return f
	}
	written := def.Function
	f := &function{def: def, scope: c.fileScope(def.File), Func: &code.Func{
		Namespace: def.File.Namespace, Name: written.Name.Name, Result: voidType, Stateful: def.Stateful,
		Pos: def.File.At(written.Name.Pos), Comments: def.File.Comments.Above(def.Pos),
	}}
	c.functions[written] = f
	if written.Result != nil {
		f.Result = f.scope.typ(written.Result)
		f.scope.declareLocalEnums(written.Result)
	}
	for _, param := range written.Params {
		f.scope.declareLocalEnums(param.Type)
		f.Params = append(f.Params, f.scope.variable(param.Name, f.scope.typ(param.Type), code.Parameter, param.Mutable))
	}
	return f
}

func (f *function) check() {
	if f.checked {
		return
	}
	f.checked, f.scope.body = true, newBody(f.Func, "")
	block := f.def.Function.Body.(*syntax.Block)
	f.Body = f.scope.stmts(block)
	if last, open := openEnd(block); open && f.Result != voidType {
		f.scope.errorf(last, "missing-return", "`%s` can reach its end without returning a value", f.Name).
			Hint("end it with `return`, or with an `if` and `else` that both do")
	}
}

// use enters the function in the graph.
func (f *function) use() {
	if !f.used {
		f.used = true
		f.check()
		f.scope.Graph.Functions = append(f.scope.Graph.Functions, f.Func)
	}
}

// openEnd finds the first statement that ends a way through stmt and is not a return.
func openEnd(stmt syntax.Stmt) (pos syntax.Pos, open bool) {
	switch stmt := stmt.(type) {
	case *syntax.Simple:
		return stmt.Pos, stmt.Keyword != "return"
	case *syntax.Block:
		if len(stmt.Stmts) > 0 {
			return openEnd(stmt.Stmts[len(stmt.Stmts)-1])
		}
	case *syntax.If:
		if stmt.Else == nil {
			break
		}
		if pos, open = openEnd(stmt.Then); open {
			return pos, true
		}
		return openEnd(stmt.Else)
	}
	return stmt.Position(), true
}

// fit returns the call of f with these arguments, or nil if they do not fit.
func (f *function) fit(s *scope, args []*code.Expr) *code.Expr {
	if len(args) != len(f.Params) {
		return nil
	}
	call := &code.Expr{Op: code.Call, Type: f.Result, Func: f.Func}
	for i, param := range f.Params {
		arg := s.promote(args[i], param.Type)
		if arg == nil || param.Mutable && arg != args[i] {
			return nil
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

func (f *function) signature() string {
	var params []string
	for _, param := range f.Params {
		text := param.Type.Spell(f.scope.typeNames) + " " + param.Name
		if param.Mutable {
			text = "mutable " + text
		}
		params = append(params, text)
	}
	return f.Result.Spell(f.scope.typeNames) + " " + f.Name + "(" + strings.Join(params, ", ") + ")"
}
