package target

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// The kinds of node that stand for a plugin's sockets.
const (
	pullKind = "hyperion::Pull"
	pushKind = "hyperion::Push"
)

// sockets compiles the ends of a plugin.
type sockets struct {
	// in and out are the types of its messages. Each is nil if the plugin lacks that end.
	in, out *schema.Type
	// plugin is the runtime's Plugin.
	plugin js.Expr
}

// plugin makes a program for `node FILE config.yml`.
func plugin(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	before := diags.Errors()
	source, sink := endsOf(graph, diags)
	if diags.Errors() > before {
		return nil
	}
	s := &sockets{}
	plugged := withNodes(graph, func(node *pipes.Node) *pipes.Node {
		switch node {
		case source:
			s.in = node.Outputs[0].Type
			return socketFor(node, pullKind, s.in, diags)
		case sink:
			s.out = node.Inputs[0].Type
			return socketFor(node, pushKind, s.out, diags)
		}
		return node
	})
	if diags.Errors() > before {
		return nil
	}
	if source != nil {
		followHeldTuples(plugged)
	}
	app := compileWith(plugged, map[string]compiler.BlockFunc{
		pullKind: s.declarePull, pushKind: s.declarePush, tagKind: s.declareTag, recallKind: s.declareRecall,
	}, options, diags)
	plugged.Submissions = usedSubmissions(plugged)
	return assemble(plugged, app, before, file, options, diags, func(w *js.Writer) { startPlugin(w, js.Name("application"), source != nil, sink != nil) })
}

// functionPlugin makes the plugin of a Pipes graph.
func functionPlugin(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	return functionModule(graph, file, options, diags, func(w *js.Writer) {
		application := js.Name(w.Module.Global("application"))
		w.Line("const $0 = @hyperion.mapping($1, (input) => @pipesNodes.serialize($2, 0))", application, js.Quote(graph.Name), callOn(js.Name("input")))
		startPlugin(w, application, true, true)
	})
}

func startPlugin(w *js.Writer, application js.Expr, pulls, pushes bool) {
	w.Line("await @hyperion.main(import.meta.url, $0, { pulls: $1, pushes: $2 })", application, js.Bool(pulls), js.Bool(pushes))
}

// endsOf finds the nodes that the sockets stand for: the ports of the main composite or, if it has
// none, its one source and its one sink.
func endsOf(graph *pipes.Graph, diags *diag.List) (source, sink *pipes.Node) {
	const fault = "not-a-plugin"
	inputs, outputs := portsOf(graph)
	if len(inputs)+len(outputs) > 0 {
		for side, ports := range [][]*pipes.Node{inputs, outputs} {
			if word := []string{"input", "output"}[side]; len(ports) > 1 {
				diags.Errorf(ports[1].Pos, fault, "a Hyperion plugin has at most one %s, and `%s` has %d %s ports", word, graph.Name, len(ports), word)
			}
		}
		return append(inputs, nil)[0], append(outputs, nil)[0]
	}
	only := func(role string, is func(*pipes.Node) bool) *pipes.Node {
		found := slices.DeleteFunc(slices.Clone(graph.Nodes), func(node *pipes.Node) bool { return !is(node) })
		const hint = "give the composite an input port, an output port or both, to say where messages come and go"
		switch {
		case len(found) == 0:
			diags.Errorf(graph.Pos, fault, "`%s` has no %s for a socket to replace", graph.Name, role).Hint(hint)
		case len(found) > 1:
			var names []string
			for _, node := range found {
				names = append(names, node.Name)
			}
			diags.Errorf(found[1].Pos, fault, "a socket can replace one %s, and `%s` has %d: %.300s", role, graph.Name, len(found), strings.Join(names, ", ")).Hint(hint)
		case len(found[0].Inputs)+len(found[0].Outputs) > 1:
			diags.Errorf(found[0].Pos, fault, "a socket cannot replace the %s `%s`, which has several ports", role, found[0].Name).Hint(hint)
		default:
			return found[0]
		}
		return nil
	}
	return only("source", func(node *pipes.Node) bool { return len(node.Inputs) == 0 && len(node.Outputs) > 0 }),
		only("sink", func(node *pipes.Node) bool { return len(node.Outputs) == 0 && len(node.Inputs) > 0 })
}

// socketFor returns the node that takes the place of an end, whose tuples are of a type.
func socketFor(node *pipes.Node, kind string, t *schema.Type, diags *diag.List) *pipes.Node {
	for _, attribute := range t.Attributes {
		if !codec.FitsMessage(attribute.Type) {
			diags.Errorf(node.Pos, "unsupported", "a JSON message cannot hold `%s`, which is of type %s", attribute.Name, attribute.Type)
		}
	}
	socket := &pipes.Node{ID: node.ID, Kind: kind, Name: node.Name, Pos: node.Pos, Origin: node.Origin}
	if node.Kind != pipes.GraphInput && node.Kind != pipes.GraphOutput {
		socket.Comments = []string{"The plugin's socket takes the place of " + node.Kind + ", with its parameters and logic."}
	}
	if kind == pushKind {
		socket.Inputs = []*pipes.Input{{Name: node.Inputs[0].Name, Type: t}}
		return socket
	}
	socket.Outputs = []*pipes.Output{{Name: node.Outputs[0].Name, Type: t}}
	if eventTime := node.Annotation("eventTime"); eventTime != nil {
		socket.Annotations = []*pipes.Annotation{eventTime}
	}
	return socket
}

// usedSubmissions leaves out the values that only the replaced operators asked for.
func usedSubmissions(graph *pipes.Graph) (used []*pipes.Submission) {
	numbers := map[int]bool{}
	var visit func(e *code.Expr)
	visit = func(e *code.Expr) {
		if e.Op == code.Submission && !numbers[e.Number] {
			numbers[e.Number] = true
			graph.Submissions[e.Number].Default.Walk(visit)
		}
	}
	graph.Walk(func(node *pipes.Node) { node.Code(visit) })
	(&pipes.Node{Params: graph.Config}).Code(visit)
	for _, function := range graph.Functions {
		code.WalkExprs(function.Body, visit)
	}
	for number, value := range graph.Submissions {
		if numbers[number] {
			used = append(used, value)
		}
	}
	return used
}

// use returns the runtime's Plugin, which the first end of the plugin declares for all its nodes.
func (s *sockets) use(op *compiler.Operator) js.Expr {
	if s.plugin.Text == "" {
		s.plugin = js.Name(op.Setup.Module.Global("plugin"))
	}
	if op.Kind == pullKind || op.Kind == pushKind && s.in == nil {
		op.Setup.Line("const $0 = @hyperion.pluginOf(app)", s.plugin)
		if op.Recovers() {
			op.Errorf(op.Pos, "no-recovery", "a Hyperion plugin cannot recover from a crash, since no message is ever sent again").
				Hint("remove `@consistent` and `config checkpoint`")
		}
	}
	return s.plugin
}

// dropping writes code in which an error costs one message, and does not end the plugin.
func (s *sockets) dropping(b *compiler.Body, message js.Expr, write func()) {
	b.Open("try")
	write()
	failure := js.Name(b.Local("error"))
	b.Next("catch ($0)", failure)
	b.Line("$0.drop($1, $2)", s.plugin, message, failure)
	b.Close()
}

func (s *sockets) declarePull(op *compiler.Operator) {
	plugin := s.use(op)
	op.Task("pull", func(b *compiler.Body) {
		eachArrival(b, js.Property(plugin, "incoming"), "message", func(message js.Expr) {
			s.dropping(b, message, func() {
				b.Submit(0, b.Const("tuple", js.F("$0.messages.read($1, $2)", plugin, message, op.Codec.MessageReader(s.in, s.out))))
			})
		})
		b.Comment("Messages end only when the plugin has drained. What operators still hold belongs to no one message.")
		b.Line("$0.messages.current = @hyperionMessages.NOTHING", plugin)
		b.FinishSource(true)
		b.Line("app.stop()")
	})
}

func (s *sockets) declarePush(op *compiler.Operator) {
	plugin := s.use(op)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		put(b, js.Property(plugin, "outgoing"), js.F("$0($1, $2.messages.current)", op.Codec.MessageWriter(s.out), tuple, plugin))
	})
}
