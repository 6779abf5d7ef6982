// Package expand walks the invocations from a main composite and builds the flow graph.
//
// A composite leaves no node: its operators join the graph around it, and the streams on its
// ports are other names for the streams outside. A @parallel invocation becomes one node whose
// subgraph is a single channel. Links are made last, because a stream may be read before it is
// declared. Only the ports of the main composite, if it has any, become nodes.
package expand

import (
	"slices"

	"github.com/spl2js/spl2js/notes"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/check"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// MaxNodes is the most operators that an application may expand to.
const MaxNodes = 250_000

// Application builds the graph of a main composite. The graph is whole only if no error was reported.
func Application(program *project.Program, main project.Def, compileTimeValues map[string]string, diags *diag.List) *pipes.Graph {
	graph := &pipes.Graph{
		Name: main.Qualified(), Pos: main.File.At(main.Composite.Name.Pos), Comments: main.File.Comments.Above(main.Pos),
	}
	checker := check.New(program, graph, diags)
	checker.CompileTimeValues = compileTimeValues
	x := &expander{diags: diags}
	if instance := checker.Main(main); instance != nil {
		x.main(instance, &graph.Flow)
	}
	graph.Composites = x.composites
	// What only unused functions call is checked, but not converted.
	used := graph.Functions
	checker.File(main.File)
	graph.Functions = used
	for _, c := range x.connections {
		c.link(c.streams, map[*check.Stream]bool{})
	}
	return graph
}

type expander struct {
	diags       *diag.List
	nodes       int
	invocations int
	connections []connection
	composites  []pipes.Invocation
}

// site is where operators are being added, with what the invocations around them hand down.
type site struct {
	flow        *pipes.Flow
	annotations []*pipes.Annotation
	// checkpoint holds the config of that name of the composites, innermost first.
	checkpoint pipes.Properties
	origin     pipes.Origin
	// comments are those of the invocation of a composite, which its first operator takes.
	comments []string
}

// connection is an input port with the streams that feed it.
type connection struct {
	flow    *pipes.Flow
	to      pipes.Endpoint
	streams []*check.Stream
}

func (c connection) link(streams []*check.Stream, seen map[*check.Stream]bool) {
	for _, stream := range streams {
		switch {
		case seen[stream]:
		case stream.From != nil:
			seen[stream] = true
			c.flow.Links = append(c.flow.Links, pipes.Link{From: *stream.From, To: c.to})
		default:
			seen[stream] = true
			c.link(stream.Sources, seen)
		}
	}
}

// main expands the main composite between a node for each of its ports.
func (x *expander) main(in *check.Instance, flow *pipes.Flow) {
	for _, port := range in.Def.Composite.Inputs {
		stream := in.MainInput(port)
		edge := &pipes.Node{Kind: pipes.GraphInput, Name: stream.Name, Pos: in.Def.File.At(port.Name.Pos)}
		edge.Outputs = []*pipes.Output{{Name: stream.Name, Type: stream.Type()}}
		x.add(flow, edge, nil)
		stream.From = &pipes.Endpoint{Node: edge.ID}
	}
	x.composite(in, site{flow: flow})
	for _, port := range in.Def.Composite.Outputs {
		if stream := in.MainOutput(port); stream != nil {
			edge := &pipes.Node{Kind: pipes.GraphOutput, Name: stream.Name, Pos: in.Def.File.At(port.Name.Pos)}
			edge.Inputs = []*pipes.Input{{Name: stream.Name, Type: stream.Type()}}
			x.add(flow, edge, [][]*check.Stream{{stream}})
		}
	}
}

func (x *expander) composite(in *check.Instance, at site) {
	at.annotations = slices.Concat(in.OwnAnnotations(), at.annotations)
	at.checkpoint = slices.Concat(in.Checkpoint(in.Def.Composite.Config), at.checkpoint)
	for _, written := range in.Def.Composite.Graph {
		if x.invocations++; x.invocations > MaxNodes {
			if x.invocations == MaxNodes+1 {
				x.diags.Errorf(in.Def.File.At(written.Pos), "limit", "the application expands to more than %d operators", MaxNodes)
			}
			return
		}
		here := at
		here.origin, at.comments = x.origin(in, written, at.origin), nil
		inputs := in.Inputs(written)
		if i := slices.IndexFunc(written.Annotations, func(a *syntax.Annotation) bool { return a.Name == "parallel" }); i >= 0 {
			x.region(in, written, written.Annotations[i], inputs, here)
		} else {
			x.invocation(in, written, inputs, here)
		}
	}
}

func (x *expander) invocation(in *check.Instance, written *syntax.Invocation, inputs [][]*check.Stream, at site) {
	switch op := in.Resolve(written); {
	case op.Composite != nil:
		if child := in.Invoke(*op.Composite, written, inputs); child != nil {
			at.annotations = slices.Concat(in.Annotations(written, inputs), at.annotations)
			at.comments = slices.Concat(at.comments, in.Comments(written))
			x.composites = append(x.composites, pipes.Invocation{Kind: op.Composite.Qualified(), Name: child.Name, Pos: in.Def.File.At(written.Head.Pos), Origin: at.origin})
			at.checkpoint = slices.Concat(in.Checkpoint(written.Config), at.checkpoint)
			x.composite(child, at)
		}
	case op.Kind != "":
		node := in.Primitive(written, op, inputs)
		node.Annotations, node.Origin = append(node.Annotations, at.annotations...), at.origin
		node.Comments, node.Config = slices.Concat(at.comments, node.Comments), slices.Concat(node.Config, at.checkpoint)
		x.add(at.flow, node, inputs)
		x.produce(in, written, node)
	}
}

func (x *expander) add(flow *pipes.Flow, node *pipes.Node, inputs [][]*check.Stream) {
	x.nodes++
	node.ID, flow.Nodes = x.nodes, append(flow.Nodes, node)
	for port, streams := range inputs {
		x.connections = append(x.connections, connection{flow, pipes.Endpoint{Node: node.ID, Port: port}, streams})
	}
}

func (x *expander) produce(in *check.Instance, written *syntax.Invocation, node *pipes.Node) {
	for port, output := range written.Head.Outputs {
		stream := in.Stream(output)
		stream.From, stream.Sources = &pipes.Endpoint{Node: node.ID, Port: port}, nil
	}
}

func (x *expander) region(in *check.Instance, written *syntax.Invocation, parallel *syntax.Annotation, inputs [][]*check.Stream, at site) {
	region := in.Region(written, parallel, inputs)
	region.Origin, region.Comments = at.origin, nil
	x.add(at.flow, region, inputs)
	at.flow = region.Subgraph
	var entering [][]*check.Stream
	for i, input := range region.Inputs {
		edge := &pipes.Node{Kind: pipes.GraphInput, Name: input.Name, Outputs: []*pipes.Output{{Name: input.Name, Type: input.Type}}}
		x.add(at.flow, edge, nil)
		// Each stream keeps its place on the port, so that errors can point at it; one link serves them all.
		stream := check.Entering(inputs[i], pipes.Endpoint{Node: edge.ID})
		entering = append(entering, slices.Repeat([]*check.Stream{stream}, len(inputs[i])))
	}
	x.invocation(in, written, entering, at)
	for i, output := range region.Outputs {
		edge := &pipes.Node{Kind: pipes.GraphOutput, Name: output.Name, Inputs: []*pipes.Input{{Name: output.Name, Type: output.Type}}}
		inner := *in.Stream(written.Head.Outputs[i])
		x.add(at.flow, edge, [][]*check.Stream{{&inner}})
	}
	x.produce(in, written, region)
}

// origin decodes the notes of an invocation. Where they say nothing, those of the invocations
// around it still tell where it came from and what it is drawn as part of.
func (x *expander) origin(in *check.Instance, written *syntax.Invocation, outer pipes.Origin) pipes.Origin {
	var origin pipes.Origin
	for _, annotation := range written.Annotations {
		if annotation.Name != "spl_note" {
			continue
		}
		pos := in.Def.File.At(annotation.Pos)
		if note, ok := check.Note(annotation); !ok {
			x.diags.Warnf(pos, "bad-note", "this note is ignored: it needs an id and a text, both strings")
		} else if err := notes.Decode(&origin, note); err != nil {
			x.diags.Warnf(pos, "bad-note", "the note %s is not understood: %v", note.ID, err)
		}
	}
	if origin.Locations == nil {
		origin.Locations = outer.Locations
	}
	if origin.Layout.Group == nil {
		origin.Layout.Group = outer.Layout.Group
	}
	origin.Layout.Hidden = origin.Layout.Hidden || outer.Layout.Hidden
	return origin
}
