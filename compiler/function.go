package compiler

import (
	"maps"
	"slices"
	"strconv"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// EntryPoint is the name of the function that a graph of values becomes.
const EntryPoint = "executeCustomStep"

// ValueBlock is a Block whose links can carry values. It contributes statements.
type ValueBlock interface {
	Block
	// Generate writes the statements that set the step's outputs.
	Generate(s *Step)
}

// StepFunc is a ValueBlock that is just its Generate.
type StepFunc func(s *Step)

// Generate implements ValueBlock.
func (f StepFunc) Generate(s *Step) { f(s) }

// Declare implements Block.
func (StepFunc) Declare(op *Operator) {
	op.Errorf(op.Pos, "unsupported", "%s takes single values, and cannot be given streams", op.Kind)
}

// Function is a compiled graph of values, for a target to make a file of.
type Function struct {
	*js.Module
	Diags *diag.List
	// OnMarkLogic says that the code will run on a MarkLogic server, and may call its builtins.
	OnMarkLogic bool
	// Body is the body of the entry point, whose parameters are Params.
	Body   *js.Writer
	Params []js.Expr
	// Definitions are the functions and constants that stand at module level.
	Definitions *js.Writer
	// Dependencies are the paths of the server modules that the code requires.
	Dependencies []string

	blocks Blocks
	// unfit gathers the live nodes that have no value block, by their kind.
	unfit map[string][]*pipes.Node
}

// CompileFunction compiles a graph of values into straight-line code: it finds the input and the
// output, orders the nodes that can reach the output, and has each one's block write its
// statements. The result is whole only if it reports no error.
func CompileFunction(graph *pipes.Graph, blocks Blocks, onMarkLogic bool, diags *diag.List) *Function {
	params := []string{"input", "uri", "collections", "context", "permissions"}
	module := js.NewModule(slices.Concat(runtime.Modules(), params, []string{EntryPoint, "main", "item"})...)
	f := &Function{
		Module: module, Diags: diags, OnMarkLogic: onMarkLogic, Body: module.NewWriter(), Definitions: module.NewWriter(),
		blocks: blocks, unfit: map[string][]*pipes.Node{},
	}
	for _, param := range params {
		f.Params = append(f.Params, js.Name(param))
	}
	if output := graph.Result(diags); output != nil {
		f.level(&graph.Flow, []*pipes.Node{output}, f.Body, nil)
	}
	f.reportUnfit()
	f.Definitions.Blank()
	f.Definitions.Include(module.Helpers)
	return f
}

// level writes the nodes that lead to the outputs. Given holds the values of a subgraph's inputs,
// and is nil at the top.
func (f *Function) level(flow *pipes.Flow, outputs []*pipes.Node, w *js.Writer, given map[*pipes.Node]Value) map[*pipes.Node]*Step {
	order, _ := flow.Order(outputs, f.Diags)
	steps := make(map[*pipes.Node]*Step, len(order))
	for _, live := range order {
		s := &Step{Writer: f.NewWriter(), Function: f, Node: live.Node, used: live.Used}
		s.inputs, s.outputs = make([]Value, len(live.Sources)), make([]Value, len(live.Used))
		for i, source := range live.Sources {
			if source.Live != nil {
				s.inputs[i] = steps[source.Node].outputs[source.Port]
			}
		}
		steps[live.Node], s.Pos = s, live.Pos
		s.Comment(startComment(live.Node))
		if live.Name != "" {
			s.Comment(live.Name)
		}
		f.generate(s, given)
		w.Blank()
		w.IncludeSection(s.Writer, &js.Section{Node: live.Node, Name: live.String()})
	}
	return steps
}

func (f *Function) generate(s *Step, given map[*pipes.Node]Value) {
	switch kind := s.Node.Kind; {
	case kind == pipes.Subgraph:
		subgraph(s)
	case kind == pipes.GraphInput && given != nil:
		s.Pass(0, given[s.Node])
	case kind == pipes.GraphOutput && given != nil:
	case kind == pipes.GraphInput, kind == pipes.GraphOutput:
		s.Errorf(pipes.InvalidGraph, "it belongs in a subgraph")
	case given != nil && (kind == pipes.DHFInput || kind == pipes.DHFOutput):
		s.Errorf(pipes.InvalidGraph, "it cannot be in a subgraph; pass the value through a port")
	default:
		if block, ok := f.blocks(s.Node).(ValueBlock); ok {
			block.Generate(s)
		} else {
			f.unfit[kind] = append(f.unfit[kind], s.Node)
		}
	}
}

func (f *Function) reportUnfit() {
	for _, kind := range slices.Sorted(maps.Keys(f.unfit)) {
		nodes := f.unfit[kind]
		pos, names := nodes[0].Pos, pipes.ListNodes(nodes, ", ")
		switch {
		case f.Diags.Errors() >= pipes.MaxErrors:
			return
		case f.blocks(nodes[0]) != nil:
			f.Diags.Errorf(pos, NoCodeGeneration, "%s: this is an operator on streams, and cannot be given single values", names)
		case pipes.Removed(kind):
			f.Diags.Errorf(pos, "BLOCK_IMPL_NOT_FOUND", "%s: this block was removed from Pipes", names).
				Hint("replace it in the graph, or define it in a file given with --blocks")
		default:
			f.Diags.Errorf(pos, "BLOCK_IMPL_NOT_FOUND", "%s: there is no block of this type", names).
				Hint("if it is a block of your own, give its user.sjs with --blocks")
		}
	}
}

func startComment(node *pipes.Node) string {
	return "Start code for " + node.Kind + " - nodeId = " + strconv.Itoa(node.ID)
}
