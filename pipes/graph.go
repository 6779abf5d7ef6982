// Package pipes is the flow graph that every front end builds and the one compiler reads.
// A graph is plain data: nodes with ports, links between them, and the code in their properties.
package pipes

import (
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Graph is a whole application.
type Graph struct {
	// Name is the qualified name of the main composite.
	Name     string
	Pos      diag.Pos
	Comments []string
	Flow
	// Composites are the invocations of composites, which leave no node.
	Composites  []Invocation
	Types       []NamedType
	Functions   []*code.Func
	Submissions []*Submission
	// Config is the main composite's config clause.
	Config Properties
	// DataDirectories are URLs, relative to the module, of which the first that exists is the
	// default data directory. They depend on where the output goes, so the command line sets them.
	DataDirectories []string
	// Toolkits is set only in a saved application, and starts with its own project.
	Toolkits []Toolkit
	// Function says that links carry one value for each call, as in Pipes, and not streams.
	Function bool
}

// Invocation says of a composite's instance what the same fields of a Node say of an operator.
type Invocation struct {
	Kind, Name string
	Pos        diag.Pos
	Origin     Origin
}

// Flow is one level of nodes and links. No link leaves its level.
type Flow struct {
	// Nodes are in declaration order, and so are the links from any one port.
	Nodes []*Node
	Links []Link
}

// Link carries a stream, or a value, from an output port to an input port.
type Link struct{ From, To Endpoint }

// Endpoint is a port, by the ID of its node and its position.
type Endpoint struct{ Node, Port int }

// NamedType is a name that the author gave to a type.
type NamedType struct {
	Name string
	Type *schema.Type
}

// Submission is a value that is given when the application starts.
type Submission struct {
	// Composite is the qualified name of the composite that asks for it.
	Composite, Name string
	// Type is rstring or list<rstring>.
	Type *schema.Type
	// Default is nil if the value is required.
	Default *code.Expr
}

// Walk calls visit for every node, those of subgraphs included, parents first.
func (f *Flow) Walk(visit func(*Node)) {
	for _, node := range f.Nodes {
		visit(node)
		if node.Subgraph != nil {
			node.Subgraph.Walk(visit)
		}
	}
}
