package check

import (
	"fmt"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// A native function is one in C++ or Java, which the user must port. Each set of types that it is
// called with becomes a code.Func of its own, with no body.
//
// Where its toolkit is missing there is no prototype. The call then stays untyped until its context
// asks for a type, and so does a call of a function of an operator that has no model.

func isUntyped(e *code.Expr) bool {
	return e.Type == voidType && e.Overload == nil && (e.Op == code.OutputFunction || e.Op == code.Call && e.Func.Result == nil)
}

// nativeCall returns the call of a function with a prototype, or nil if the arguments do not fit.
func (s *scope) nativeCall(f *project.Function, args []*code.Expr) *code.Expr {
	call := s.instantiate(f.Namespace, f.Prototype, args)
	if call == nil {
		return nil
	}
	p := prototype(f.Prototype)
	native := &code.Func{
		Namespace: f.Namespace, Name: f.Name, Result: call.Type, Stateful: p.Stateful, Native: true, Pos: f.Origin,
		Comments: append([]string{"Written in " + f.Language + " as " + f.Prototype + "; see " + f.Origin.InProject() + "."}, firstParagraph(f.Description)...),
	}
	for i, param := range p.Params {
		native.Params = append(native.Params, nativeParam(param.Name, i, call.Args[i].Type, param.Mutable))
	}
	return &code.Expr{Op: code.Call, Type: call.Type, Args: call.Args, Func: native}
}

func nativeParam(name string, position int, t *schema.Type, mutable bool) *code.Var {
	if name == "" {
		name = fmt.Sprint("value", position+1)
	}
	return &code.Var{Name: name, Type: t, Storage: code.Parameter, Mutable: mutable}
}

// unknownCall returns the untyped call of a function whose toolkit is missing, or nil if none is.
// Any argument that could be changed is taken to be mutable, so that the binding can change it.
func (s *scope) unknownCall(home *scope, name *syntax.Name, args []*code.Expr) *code.Expr {
	missing := home.missingNamespaces(name.Namespace, name.Name)
	if len(missing) == 0 || s.Program.Namespace(missing[0]).Exists() || strings.HasPrefix(missing[0], "spl.") {
		return nil
	}
	native := &code.Func{Name: name.Name, Native: true, Pos: s.file.At(name.Pos), Comments: []string{
		"Its toolkit was not found, so this shows only how it is called.",
	}}
	s.guessed[native] = true
	if len(missing) == 1 {
		native.Namespace = missing[0]
	}
	for i, arg := range args {
		mutable := arg.Op == code.Variable && arg.Var.Mutable && arg.Var.Storage != code.Input
		native.Params = append(native.Params, nativeParam("", i, arg.Type, mutable))
	}
	return &code.Expr{Op: code.Call, Type: voidType, Pos: native.Pos, Args: args, Func: native}
}

// enterNatives gives the graph one function for each distinct native call in e.
func (c *Checker) enterNatives(e *code.Expr) {
	e.Walk(func(call *code.Expr) {
		if call.Op != code.Call || !call.Func.Native {
			return
		}
		f := *call.Func
		f.Result = call.Type
		key := fmt.Sprintf("%s::%s %p", f.Namespace, f.Name, f.Result)
		for _, param := range f.Params {
			key += fmt.Sprintf(" %p %t", param.Type, param.Mutable)
		}
		if c.natives[key] == nil {
			c.natives[key], c.Graph.Functions = &f, append(c.Graph.Functions, &f)
			c.guessed[&f] = c.guessed[call.Func]
		}
		call.Func = c.natives[key]
	})
}

// firstParagraph returns the lines of a description up to its first blank one.
func firstParagraph(description string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(description)) {
		if line = strings.TrimSpace(line); line == "" {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func (s *scope) failUntyped(call *code.Expr) *code.Expr {
	s.errorAt(call.Pos, "unknown-type", "the type of this call's result is not known, because its toolkit was not found").
		Hint("name the toolkit's folder with -t, or cast the result to its type")
	return invalid()
}

// typeAs gives an untyped call a type, and leaves any other expression alone.
func (s *scope) typeAs(e *code.Expr, t *schema.Type) *code.Expr {
	if isUntyped(e) {
		return s.promote(e, t)
	}
	return e
}
