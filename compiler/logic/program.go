// Package logic writes the typed code of a graph as JavaScript: expressions, statements and
// functions. It also decides where a value must be copied (ownership.go).
package logic

import (
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
)

// Program is what all the code of one application shares.
type Program struct {
	*codec.Codec
	Diags *diag.List
	// Settings holds the constants at the top of the application's factory.
	Settings *js.Writer
	// Pure holds the functions that stand at module level, and Hosted those that need the application.
	Pure, Hosted *js.Writer

	graph     *pipes.Graph
	ownership *ownership
	functions map[*code.Func]*function
	// submissions holds the names of the submission-time values, and of casts of them.
	submissions map[submissionKey]js.Expr
	// state holds the names of state variables.
	state map[*code.Var]js.Expr
	// hasFeedback says that an operator may be entered again while it submits.
	hasFeedback bool
}

// NewProgram analyses the code of a graph.
func NewProgram(graph *pipes.Graph, module *js.Module, diags *diag.List) *Program {
	p := &Program{
		Codec: codec.New(module, graph), Diags: diags, graph: graph, ownership: analyzeOwnership(graph),
		Settings: module.NewWriter(), Pure: module.NewWriter(), Hosted: module.NewWriter(),
		submissions: map[submissionKey]js.Expr{}, state: map[*code.Var]js.Expr{}, hasFeedback: hasFeedback(&graph.Flow),
	}
	p.declareFunctions()
	return p
}

// Context is what only the operator that runs the code can supply.
type Context struct {
	// Operator gives the runtime's record of the operator.
	Operator func() js.Expr
	// Submit writes a code.Submit.
	Submit func(e *code.Expr)
	// History gives a code.History.
	History func(e *code.Expr) js.Expr
	// Substitute is asked first about every expression. It must answer for output functions.
	Substitute func(e *code.Expr) (js.Expr, bool)
	// Punct is the marker being handled.
	Punct js.Expr
	// Task says that the code is the whole of a task, whose loops must give way to others.
	Task bool
}

// Body writes code into one function.
type Body struct {
	*js.Writer
	Context
	Program *Program

	vars map[*code.Var]js.Expr
	// known holds the expressions whose values a lookup has already fetched.
	known map[*code.Expr]js.Expr
	// previous is the old value in the Update being written.
	previous js.Expr
	loops    int
}

// NewBody returns a body that writes to w.
func (p *Program) NewBody(w *js.Writer) *Body {
	return &Body{Writer: w, Program: p, vars: map[*code.Var]js.Expr{}, known: map[*code.Expr]js.Expr{}}
}

// Bind says what a variable, such as the tuple of an input port, is called from here on.
func (b *Body) Bind(v *code.Var, name js.Expr) { b.vars[v] = name }

// unsupported reports code that cannot be converted, and gives something to stand in its place.
func (b *Body) unsupported(pos diag.Pos, format string, args ...any) js.Expr {
	b.Program.Diags.Errorf(pos, "unsupported", format, args...)
	return js.Name("undefined")
}
