// Package check resolves names, finds types and folds constants: syntax in, typed code out.
//
// Package expand drives it. For each instance of a composite it asks for an Instance, which binds
// the parameters and declares the streams, and for each primitive operator in it for a node.
// Composite parameters are macros, so a body is checked once per instance. Functions and named
// types are checked once, when first used.
//
// An expression that has drawn an error has the invalid type, which draws no further ones.
package check

import (
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Checker checks one application, and gathers its types, functions and submission-time values.
type Checker struct {
	Program *project.Program
	Graph   *pipes.Graph
	Diags   *diag.List
	// CompileTimeValues are the name=value arguments of the build.
	CompileTimeValues map[string]string

	globals     map[globalKey][][]symbol
	aliases     map[*syntax.TypeDef]*alias
	statics     map[*syntax.Composite]*Instance
	functions   map[*syntax.Function]*function
	typeNames   map[*schema.Type]string
	submissions map[[2]string]int
	reported    map[*project.File]bool
	// spent counts the expressions and types checked.
	spent   int
	misses  map[miss]bool
	natives map[string]*code.Func
	// guessed holds the native functions whose parameters are known only from a call.
	guessed map[*code.Func]bool
	// writtenFloats holds the float literals that an author wrote, as opposed to those that folding made.
	writtenFloats map[*code.Expr]bool
}

// New returns a checker that fills in the graph.
func New(program *project.Program, graph *pipes.Graph, diags *diag.List) *Checker {
	return &Checker{
		Program: program, Graph: graph, Diags: diags,
		globals: map[globalKey][][]symbol{}, aliases: map[*syntax.TypeDef]*alias{},
		statics: map[*syntax.Composite]*Instance{}, functions: map[*syntax.Function]*function{},
		typeNames: map[*schema.Type]string{}, submissions: map[[2]string]int{}, reported: map[*project.File]bool{},
		misses: map[miss]bool{}, natives: map[string]*code.Func{}, guessed: map[*code.Func]bool{}, writtenFloats: map[*code.Expr]bool{},
	}
}

// reportSyntax reports the syntax errors of a file that the application turns out to need.
func (c *Checker) reportSyntax(file *project.File) {
	if !c.reported[file] {
		c.reported[file] = true
		c.Diags.Add(file.Errors...)
	}
}

// shownInstances is the most invocations that an error lists.
const shownInstances = 12

// errorf reports an error, with the chain of invocations that led to it.
func (s *scope) errorf(pos syntax.Pos, code, format string, args ...any) *diag.Diagnostic {
	return s.errorAt(s.file.At(pos), code, format, args...)
}

func (s *scope) errorAt(pos diag.Pos, code, format string, args ...any) *diag.Diagnostic {
	for i, arg := range args {
		if t, ok := arg.(*schema.Type); ok {
			args[i] = t.Spell(s.typeNames)
		}
	}
	d := s.Diags.Errorf(pos, code, format, args...)
	for in := s.outermostSite().instance; in != nil && in.parent != nil && len(d.Notes) < shownInstances; in = in.parent {
		d.See(in.invokedAt, "in `%s`, an instance of `%s`", in.Name, in.Def.Composite.Name.Name)
	}
	return d
}

func (s *scope) warnf(pos syntax.Pos, code, format string, args ...any) *diag.Diagnostic {
	return s.Diags.Warnf(s.file.At(pos), code, format, args...)
}

var (
	invalidType = schema.Of(schema.Invalid)
	voidType    = schema.Of(schema.Void)
	booleanType = schema.Of(schema.Boolean)
	int32Type   = schema.Of(schema.Int32)
	uint32Type  = schema.Of(schema.Uint32)
	float64Type = schema.Of(schema.Float64)
	rstringType = schema.Of(schema.Rstring)
)

func invalid() *code.Expr { return &code.Expr{Op: code.Default, Type: invalidType} }

// fail reports an error, and gives the expression that stands in for the faulty one.
func (s *scope) fail(pos syntax.Pos, code, format string, args ...any) *code.Expr {
	s.errorf(pos, code, format, args...)
	return invalid()
}

func anyInvalid(exprs ...*code.Expr) bool {
	for _, e := range exprs {
		if e != nil && e.Type.IsInvalid() {
			return true
		}
	}
	return false
}

// node makes an expression, folded if it is constant.
func (s *scope) node(op code.Op, name string, t *schema.Type, pos syntax.Pos, args ...*code.Expr) *code.Expr {
	return s.fold(&code.Expr{Op: op, Name: name, Type: t, Pos: s.file.At(pos), Args: args})
}

func (s *scope) literal(t *schema.Type, value any, pos syntax.Pos) *code.Expr {
	e := code.Const(t, value)
	e.Pos = s.file.At(pos)
	return e
}
