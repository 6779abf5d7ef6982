package check

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// invocation is the operator whose clauses are being checked.
type invocation struct {
	written *syntax.Invocation
	model   *toolkit.Operator
	foreign *project.Operator
	node    *pipes.Node
	inputs  []*port
	// scope holds the state variables.
	scope *scope
}

// port is an input port with all the names that it goes by.
type port struct {
	*pipes.Input
	names   []string
	streams []*Stream
}

// newInvocation makes the node of an invocation, with its ports and nothing else.
func (in *Instance) newInvocation(written *syntax.Invocation, op Operator, inputs [][]*Stream) *invocation {
	s := in.scope.child()
	v := &invocation{written: written, model: op.model, foreign: op.foreign, scope: s, node: &pipes.Node{
		Kind: op.Kind, Name: in.childName(written), Pos: s.file.At(written.Head.Pos), Comments: in.Comments(written),
	}}
	for i, input := range written.Inputs {
		p := &port{Input: &pipes.Input{Type: s.portType(inputs[i], input)}, streams: inputs[i]}
		if input.Alias != nil {
			p.names = []string{input.Alias.Name}
		}
		for _, stream := range input.Streams {
			p.names = append(p.names, stream.Name)
		}
		p.Name = p.names[0]
		p.Tuple = &code.Var{Name: p.Name, Type: p.Type, Storage: code.Input, Mutable: op.model == nil || op.model.Submits, Pos: s.file.At(input.Streams[0].Pos)}
		v.inputs, v.node.Inputs = append(v.inputs, p), append(v.node.Inputs, p.Input)
	}
	for _, output := range written.Head.Outputs {
		v.node.Outputs = append(v.node.Outputs, &pipes.Output{Name: output.Name.Name, Type: in.Stream(output).Type()})
	}
	s.operator = v
	v.checkAliases()
	return v
}

// Comments returns the author's comments on an invocation.
func (in *Instance) Comments(written *syntax.Invocation) []string {
	comments := in.Def.File.Comments.Above(written.Pos)
	if len(written.Annotations) > 0 {
		comments = append(comments, in.Def.File.Comments.Above(written.Head.Pos)...)
	}
	return comments
}

// Primitive checks the invocation of a primitive operator, and returns its node.
func (in *Instance) Primitive(written *syntax.Invocation, op Operator, inputs [][]*Stream) *pipes.Node {
	v := in.newInvocation(written, op, inputs)
	if op.model != nil && !v.scope.requirePorts(written, v.name(), op.model.Inputs, op.model.Outputs) {
		return v.node
	}
	if op.foreign != nil {
		v.node.Model = describeModel(op.foreign)
	}
	v.logic()
	v.windows()
	v.params()
	v.outputs()
	v.node.Config = v.scope.settings(written.Config)
	v.node.Annotations = v.scope.annotations(written.Annotations)
	return v.node
}

func (v *invocation) name() string { return v.node.Kind[strings.LastIndexByte(v.node.Kind, ':')+1:] }

func (v *invocation) functions() []string {
	if v.model != nil {
		return v.model.Functions
	}
	var prototypes []string
	if v.foreign != nil {
		for _, f := range v.foreign.OutputFunctions {
			prototypes = append(prototypes, f.Prototype)
		}
	}
	return prototypes
}

func (v *invocation) namespace() string {
	namespace, _, _ := strings.Cut(v.node.Kind, "::")
	return namespace
}

// portIndex returns the position of the port that goes by a name, or -1. An alias comes first.
func (v *invocation) portIndex(name string, input bool) int {
	if !input {
		return slices.IndexFunc(v.written.Head.Outputs, func(p *syntax.OutputPort) bool {
			return p.Name.Name == name || p.Alias != nil && p.Alias.Name == name
		})
	}
	if i := slices.IndexFunc(v.inputs, func(p *port) bool { return p.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(v.inputs, func(p *port) bool { return slices.Contains(p.names, name) })
}

// portNamed returns the position of the port that an expression names, or -1.
func (s *scope) portNamed(written syntax.Expr, input bool) int {
	_, e := s.expandArgument(written)
	if name, ok := e.(*syntax.Name); ok && s.operator != nil && s.local(name.Name) == nil {
		return s.operator.portIndex(name.Name, input)
	}
	return -1
}

func (v *invocation) portType(name string) *schema.Type {
	if v == nil {
		return nil
	}
	if i := v.portIndex(name, true); i >= 0 {
		return v.inputs[i].Type
	}
	if i := v.portIndex(name, false); i >= 0 {
		return v.node.Outputs[i].Type
	}
	return nil
}

func (v *invocation) noSuchPort(name syntax.Ident, input bool) {
	side, names := "output", []string{}
	for _, output := range v.node.Outputs {
		names = append(names, output.Name)
	}
	if input {
		side, names = "input", nil
		for _, p := range v.inputs {
			if p.Type.IsInvalid() {
				return
			}
			names = append(names, p.Name)
		}
	}
	v.scope.errorf(name.Pos, "no-such-port", "`%s` is not an %s of this operator", name.Name, side).Hint(diag.Suggest(name.Name, side+"s", names))
}

// input returns the port that a clause names, or reports that there is none.
func (v *invocation) input(name syntax.Ident) *port {
	if i := v.portIndex(name.Name, true); i >= 0 {
		v.requireOnePort(name)
		return v.inputs[i]
	}
	v.noSuchPort(name, true)
	return nil
}

func (v *invocation) logic() {
	s := v.scope
	s.body = newBody(nil, "state")
	for i, clause := range v.written.Logic {
		if clause.Label == "state" {
			if slices.ContainsFunc(v.written.Logic[:i], func(other *syntax.Logic) bool { return other.Label == "state" }) {
				s.errorf(clause.Pos, "duplicate-name", "there is already a state clause").Hint("put all the declarations in one pair of braces")
			}
			if v.node.State = append(v.node.State, v.clause(s, clause)...); !onlyDeclarations(v.node.State) {
				s.errorf(clause.Pos, "misplaced", "a state clause can only declare variables")
			}
		}
	}
	s.body = nil
	for _, clause := range v.written.Logic {
		if clause.Label != "state" {
			v.handler(clause)
		}
	}
}

func (v *invocation) clause(s *scope, clause *syntax.Logic) []*code.Stmt {
	stmts := s.stmts(clause.Body)
	if comments := s.file.Comments.Above(clause.Pos); comments != nil {
		stmts = append([]*code.Stmt{{Kind: code.Remark, Comments: comments}}, stmts...)
	}
	return stmts
}

func (v *invocation) handler(clause *syntax.Logic) {
	s, into := v.scope, &v.node.OnProcess
	if clause.Port == nil && (v.model == nil || !v.model.Submits || len(v.inputs) > 0) {
		s.errorf(clause.Pos, "misplaced", "only a Custom with no inputs can have an onProcess clause")
		return
	}
	if clause.Port != nil {
		p := v.input(*clause.Port)
		if p == nil {
			return
		}
		if into = &p.OnPunct; clause.Label == "onTuple" {
			s, into = s.withPorts(p), &p.OnTuple
		}
	}
	if *into != nil {
		s.errorf(clause.Pos, "duplicate-name", "there is already such an %s clause", clause.Label)
	}
	s = s.child()
	s.body = newBody(nil, clause.Label)
	*into = v.clause(s, clause)
}
