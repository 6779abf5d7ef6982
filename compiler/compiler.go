// Package compiler turns a flow graph into JavaScript.
//
// An application becomes one factory function, in which each operator is a commented section:
// its state, and a function for each input port. Submitting is a direct call. There are four phases:
//
//  1. Wire: make an Operator for each node, and connect their ports.
//  2. Declare: each node's Block says what the operator keeps and does, by registering hooks.
//  3. Write: run the hooks, now that it is known who listens to what.
//  4. Settle: find which functions can wait, lock the operators that need it, and see which regions may leave the main thread.
//
// Each phase is linear in nodes and links.
package compiler

import (
	"maps"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/logic"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// Block generates the code for one kind of node.
type Block interface {
	// Declare registers the operator's parts, and reports what is wrong with its parameters.
	Declare(op *Operator)
}

// BlockFunc is a Block that is just its Declare.
type BlockFunc func(op *Operator)

// Declare implements Block.
func (f BlockFunc) Declare(op *Operator) { f(op) }

// Blocks finds the block for a node, or nil.
type Blocks func(node *pipes.Node) Block

// Application is a compiled graph, for a target to make a file of.
type Application struct {
	Module *js.Module
	// Factory is the body of a function whose one parameter, app, is the runtime's Application.
	Factory *js.Writer
	// Definitions are the functions and constants that stand at module level.
	Definitions *js.Writer
	// Needs lists what the user must supply before the application can run.
	Needs []string
}

type compilation struct {
	*logic.Program
	graph     *pipes.Graph
	blocks    Blocks
	operators []*Operator
	needs     map[string]bool
	// pending writes the functions that blocks have declared.
	pending []func()
	// recovery is nil unless the application takes checkpoints.
	recovery *recovery
	holding  holding
}

// Compile compiles a graph that was built without errors. The result is whole only if it reports none.
// Threads says that the target can start worker threads.
func Compile(graph *pipes.Graph, blocks Blocks, threads bool, diags *diag.List) *Application {
	module := js.NewModule("app", "application")
	c := &compilation{Program: logic.NewProgram(graph, module, diags), graph: graph, blocks: blocks, needs: map[string]bool{}}
	top := c.wire(&graph.Flow, nil)
	c.planRecovery()
	c.findLoans()
	for _, op := range c.operators {
		op.declare()
	}
	c.breakChains()
	if threads {
		c.planLanes()
	}
	c.carryMarkers()
	c.WriteFunctions()
	for _, op := range c.operators {
		for _, in := range op.inlets {
			in.write()
		}
	}
	// Writing one function can ask for another.
	for i := 0; i < len(c.pending); i++ {
		c.pending[i]()
	}
	for _, op := range c.operators {
		op.checkParameters()
	}
	c.lockContended()
	c.finishLanes()

	a := &Application{module, module.NewWriter(), module.NewWriter(), slices.Sorted(maps.Keys(c.needs))}
	a.Factory.Include(c.Settings)
	includeSections(a.Factory, top)
	a.Factory.Include(c.Hosted)
	a.Definitions.Include(c.Pure)
	a.Definitions.Blank()
	a.Definitions.Include(module.Helpers)
	c.finishRecovery(a)
	return a
}

// wire makes the operators of one level, and of those below it, and returns the former.
func (c *compilation) wire(flow *pipes.Flow, region *Operator) []*Operator {
	var level []*Operator
	byID := map[int]*Operator{}
	for _, node := range flow.Nodes {
		op := c.newOperator(node, region)
		level, byID[node.ID], c.operators = append(level, op), op, append(c.operators, op)
		if node.Subgraph != nil {
			op.members = c.wire(node.Subgraph, op)
		}
	}
	for _, link := range flow.Links {
		from, to := byID[link.From.Node].outlets[link.From.Port], byID[link.To.Node].inlets[link.To.Port]
		from.consumers, to.sources = append(from.consumers, to), append(to.sources, from)
	}
	return level
}

func includeSections(w *js.Writer, operators []*Operator) {
	for _, op := range operators {
		if !op.inBranch {
			w.Blank()
			w.IncludeSection(op.section, op.describe())
		}
	}
}
