package pipes

import (
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The kinds of node that give a graph its structure.
const (
	// Parallel is a @parallel region. Its Subgraph is one channel, its parameter "width" the
	// number of channels, and each input's Route says which channels get a tuple.
	Parallel = "spl::Parallel"
	// GraphInput and GraphOutput stand, inside a subgraph, for the ports of its node, in order.
	GraphInput  = "Graph/input"
	GraphOutput = "Graph/output"
	// Subgraph runs its Subgraph once for each item of a list.
	Subgraph = "Graph/subgraph"
	// DHFInput and DHFOutput stand for the arguments and the result of a graph that is a function.
	DHFInput  = "DHF/input"
	DHFOutput = "DHF/output"
)

// Node is an operator or a block.
type Node struct {
	ID int
	// Kind is a qualified SPL operator, such as spl.relational::Filter, or a Pipes block type.
	Kind string
	// Name is the instance name: the names of the invocations that lead here, joined by dots.
	Name     string
	Pos      diag.Pos
	Comments []string
	Inputs   []*Input
	Outputs  []*Output
	Params   Properties
	Config   Properties
	// Annotations are those of the invocation and of the composite invocations around it, innermost first.
	Annotations []*Annotation
	// State declares the variables of the logic clause.
	State []*code.Stmt
	// OnProcess is nil if there is no such clause.
	OnProcess []*code.Stmt
	Subgraph  *Flow
	// Model is set for an operator that has no block, if its toolkit describes it.
	Model *Model
	// Settings is what a Pipes block has in place of parameters and logic.
	Settings Settings
	Origin
}

// Input is an input port.
type Input struct {
	Name string
	Type *schema.Type
	// Tuple is the variable by which the node's code reads the port's current tuple.
	Tuple            *code.Var
	OnTuple, OnPunct []*code.Stmt
	Window           *Window
	Route            Route
}

// Output is an output port.
type Output struct {
	Name string
	Type *schema.Type
	// Assignments has an entry for each attribute; nil leaves the attribute to the operator.
	Assignments []*code.Expr
}

// Copies reports whether the output's tuple would equal an input's, which can then stand for it.
func (o *Output) Copies(input *Input) bool {
	for i, e := range o.Assignments {
		if e == nil || e.Op != code.Attribute || e.Name != o.Type.Attributes[i].Name || e.Args[0].Op != code.Variable || e.Args[0].Var != input.Tuple {
			return false
		}
	}
	return o.Type == input.Type
}

// Route says how an input of a parallel region picks channels. The zero Route deals in turn.
type Route struct {
	Broadcast   bool
	PartitionBy []string
}

// Window is a window clause.
type Window struct {
	Pos diag.Pos
	// Kind is tumbling, sliding or timeInterval.
	Kind string
	// Eviction and Trigger are named count, delta, time or punct, with the policy's arguments as
	// values. A sliding window has both, a tumbling one only Eviction.
	Eviction, Trigger *Property
	Partitioned       bool
	// Options holds the rest, such as partitionAge and intervalDuration.
	Options Properties
}

// Annotation is an annotation other than a note.
type Annotation struct {
	Name   string
	Pos    diag.Pos
	Params Properties
}

// Property is a name with its values.
type Property struct {
	Name   string
	Pos    diag.Pos
	Values []*code.Expr
}

// Properties keeps properties in the order in which they were written.
type Properties []*Property

// Get returns the property with that name, or nil.
func (ps Properties) Get(name string) *Property {
	for _, p := range ps {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Value returns the first value of the property with that name, or nil.
func (ps Properties) Value(name string) *code.Expr {
	if p := ps.Get(name); p != nil && len(p.Values) > 0 {
		return p.Values[0]
	}
	return nil
}

// Annotation returns the innermost annotation with that name, or nil.
func (n *Node) Annotation(name string) *Annotation {
	for _, annotation := range n.Annotations {
		if annotation.Name == name {
			return annotation
		}
	}
	return nil
}

// Code calls visit for every expression that the node itself carries, at any depth.
func (n *Node) Code(visit func(*code.Expr)) {
	code.WalkExprs(n.State, visit)
	code.WalkExprs(n.OnProcess, visit)
	n.Params.code(visit)
	for _, annotation := range n.Annotations {
		annotation.Params.code(visit)
	}
	for _, input := range n.Inputs {
		code.WalkExprs(input.OnTuple, visit)
		code.WalkExprs(input.OnPunct, visit)
		if window := input.Window; window != nil {
			append(Properties{window.Eviction, window.Trigger}, window.Options...).code(visit)
		}
	}
	for _, output := range n.Outputs {
		for _, value := range output.Assignments {
			value.Walk(visit)
		}
	}
}

func (ps Properties) code(visit func(*code.Expr)) {
	for _, p := range ps {
		if p == nil {
			continue
		}
		for _, value := range p.Values {
			value.Walk(visit)
		}
	}
}
