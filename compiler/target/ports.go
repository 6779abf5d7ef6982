package target

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/blocks/topology"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// The targets that give the ports of a main composite a meaning.
const (
	// Module makes an ES module that other code imports.
	Module = "module"
	// Hyperion makes a plugin for a Hyperion pipeline.
	Hyperion = "hyperion"
)

// HasPorts reports whether a main composite may have ports for a target.
func HasPorts(target string) bool { return target == Module || target == Hyperion }

// portsOf returns the nodes that stand for the ports of the main composite.
func portsOf(graph *pipes.Graph) (inputs, outputs []*pipes.Node) {
	return graph.OfKind(pipes.GraphInput), graph.OfKind(pipes.GraphOutput)
}

// refusePorts reports a main composite with ports, for a target that cannot connect them.
func refusePorts(graph *pipes.Graph, diags *diag.List) bool {
	ports := slices.Concat(portsOf(graph))
	if len(ports) > 0 {
		diags.Errorf(ports[0].Pos, "not-main", "`%s` has ports, so it cannot be a main composite", graph.Name).
			Hint("build it with --target module or --target hyperion, or invoke it from a composite without ports")
	}
	return len(ports) > 0
}

// withNodes returns a copy of a graph in which change has replaced the nodes of the top level.
func withNodes(graph *pipes.Graph, change func(*pipes.Node) *pipes.Node) *pipes.Graph {
	changed := *graph
	changed.Nodes = nil
	for _, node := range graph.Nodes {
		changed.Nodes = append(changed.Nodes, change(node))
	}
	return &changed
}

// compileWith compiles a graph in which some kinds of node are a target's own. Only a program,
// which has none, runs in a process of its own and may start worker threads.
func compileWith(graph *pipes.Graph, own map[string]compiler.BlockFunc, options Options, diags *diag.List) *compiler.Application {
	others := bindings.Fallback(topology.Blocks(graph, options.Topology, options.blocks()))
	return compiler.Compile(graph, func(node *pipes.Node) compiler.Block {
		if block := own[node.Kind]; block != nil {
			return block
		}
		return others(node)
	}, own == nil, diags)
}

// eachArrival writes a loop over all that is put into a Port of the runtime, until that ends.
func eachArrival(b *compiler.Body, port js.Expr, hint string, handle func(item js.Expr)) {
	b.Open("while ($0)", b.Wait(js.F("@ports.arrival(app, $0)", port)))
	b.ForOf(hint, js.F("$0.takeAll()", port), handle)
	b.Close()
}

// put adds to a Port of the runtime, and then waits while that is full.
func put(b *compiler.Body, port, item js.Expr) {
	b.Line("$0.put($1)", port, item)
	b.Await(js.Property(port, "full"), js.F("@ports.room(app, $0)", port))
}

// exportAs writes a function that the module exports under a name, which its own code may be using.
func exportAs(w *js.Writer, name string, params []string, body func(params []js.Expr)) {
	own := w.Module.Global(name)
	var locals []js.Expr
	for _, param := range params {
		locals = append(locals, js.Name(w.Local(param)))
	}
	head := "function $0($1)"
	if own == name {
		head = "export " + head
	}
	w.Blank()
	w.Open(head, own, locals)
	w.Adopt(len(locals))
	body(locals)
	if w.Close(); own != name {
		w.Line("export { $0 as $1 }", own, name)
	}
}
