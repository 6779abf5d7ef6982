// Package topology holds the blocks for the operators that streamsx.topology generates from Python and Java.
//
// Such an operator is a little routing around a callable. The library's own callables are in the runtime.
// Each of the user's is a binding, and with the bridge its original Python runs until that is written.
package topology

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes"
)

const (
	pythonPrefix = "com.ibm.streamsx.topology.functional.python::"
	javaPrefix   = "com.ibm.streamsx.topology.functional.java::"
)

// Options says where the original program is, and whether to run it.
type Options struct {
	// Sources may be nil.
	Sources *source.Root
	// Bridge, if set, is the URL of Sources, from the application's module. It turns the bridge on.
	Bridge string
	// Alias, if set, names the application in its bindings, where its own name is also that of another.
	Alias string
}

// application is what the blocks of one graph share.
type application struct {
	Options
	graph *pipes.Graph
	// producers holds the ports that feed each node, and consumers the number of links from each output.
	producers map[*pipes.Node][]compiler.Port
	consumers map[compiler.Port]int
	declared  map[*pipes.Node]*compiler.Operator
	// named counts the nodes that go by each name, logical or not, and after a dot those that have it in the SPL.
	named map[string]int
	// bridgeSources describes the Python files to the bridge.
	bridgeSources js.Expr
}

// operator is a functional operator being declared.
type operator struct {
	*compiler.Operator
	app    *application
	isJava bool
}

var declarations = map[string]func(*operator){
	"Source": (*operator).source, "FunctionPeriodicSource": (*operator).periodicSource,
	"Map": (*operator).mapTuples, "ToSPL": (*operator).mapTuples, "FlatMap": (*operator).flatMap,
	"Filter": (*operator).filter, "Split": (*operator).split, "Punctor": (*operator).punctor, "ForEach": (*operator).forEach,
	"HashAdder": (*operator).addHash, "HashRemover": (*operator).passThrough, "PassThrough": (*operator).passThrough,
	"Aggregate": (*operator).aggregate, "Join": (*operator).join,
}

func isPython(node *pipes.Node) bool { return strings.HasPrefix(node.Kind, pythonPrefix) }

// kindOf is the unqualified kind of a functional operator, and "" for any other.
func kindOf(node *pipes.Node) string {
	if !isPython(node) && !strings.HasPrefix(node.Kind, javaPrefix) {
		return ""
	}
	return node.Kind[strings.LastIndexByte(node.Kind, ':')+1:]
}

// Blocks gives the functional operators of a graph a block, unless others has one.
func Blocks(graph *pipes.Graph, options Options, others compiler.Blocks) compiler.Blocks {
	app := &application{Options: options, graph: graph, declared: map[*pipes.Node]*compiler.Operator{}}
	return func(node *pipes.Node) compiler.Block {
		block, declare := others(node), declarations[kindOf(node)]
		if block != nil || declare == nil {
			return app.guard(node, block)
		}
		app.survey()
		return compiler.BlockFunc(func(op *compiler.Operator) {
			app.declared[node] = op
			declare(&operator{op, app, !isPython(node)})
		})
	}
}

// guard refuses to write a stream of objects as bytes, since those of the original language are gone.
func (a *application) guard(node *pipes.Node, block compiler.Block) compiler.Block {
	writes := strings.HasSuffix(node.Kind, "Sink") || node.Kind == "spl.utility::Format"
	if block == nil || !writes || !slices.ContainsFunc(node.Inputs, func(in *pipes.Input) bool { return styleOf(in.Type).holdsObjects() }) {
		return block
	}
	return compiler.BlockFunc(func(op *compiler.Operator) {
		op.Errorf(op.Pos, "unsupported", "`%s` cannot write Python or Java objects", op.Kind).Hint("turn them into strings, JSON or tuples first")
		op.Abandon()
	})
}

func (a *application) survey() {
	if a.named != nil {
		return
	}
	a.producers, a.consumers, a.named = map[*pipes.Node][]compiler.Port{}, map[compiler.Port]int{}, map[string]int{}
	flows, byID := []*pipes.Flow{&a.graph.Flow}, map[int]*pipes.Node{}
	for i := 0; i < len(flows); i++ {
		for _, node := range flows[i].Nodes {
			if byID[node.ID] = node; node.Subgraph != nil {
				flows = append(flows, node.Subgraph)
			}
			if kindOf(node) == "" {
				continue
			}
			for _, name := range slices.Compact([]string{identifier(node.LogicalName()), node.LocalName()}) {
				a.named[name]++
			}
			a.named["."+node.LocalName()]++
		}
		for _, link := range flows[i].Links {
			from, to := compiler.Port{Node: byID[link.From.Node], Index: link.From.Port}, byID[link.To.Node]
			a.producers[to] = append(a.producers[to], from)
			a.consumers[from]++
		}
	}
}
