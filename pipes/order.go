package pipes

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// listedNodes is the most nodes that a message spells out.
const listedNodes = 12

// Live is a node that can reach an output, with its links to other such nodes.
type Live struct {
	*Node
	// Sources has an entry for each input; that of an unconnected one has no Live.
	Sources []Source
	// Used says for each output whether a live node reads it.
	Used []bool

	entered, done bool
}

// Source is an output of a live node.
type Source struct {
	*Live
	Port int
}

// OfKind returns the nodes of one kind on this level, by rising ID.
func (f *Flow) OfKind(kind string) []*Node {
	var nodes []*Node
	for _, node := range f.Nodes {
		if node.Kind == kind {
			nodes = append(nodes, node)
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return a.ID - b.ID })
	return nodes
}

// Result checks that a function has one input and one output, and that something feeds the
// output, which it returns. It returns nil if it reports an error.
func (g *Graph) Result(diags *diag.List) *Node {
	if g.only(DHFInput, "DHF_INPUT", diags) == nil {
		return nil
	}
	output := g.only(DHFOutput, "DHF_OUTPUT", diags)
	if output != nil && !slices.ContainsFunc(g.Links, func(link Link) bool { return link.To == Endpoint{output.ID, 0} }) {
		diags.Errorf(output.Pos, "NO_PATH_FROM_DHF_INPUT_TO_OUTPUT", "no path leads to %s: nothing is connected to it", output)
		return nil
	}
	return output
}

func (g *Graph) only(kind, code string, diags *diag.List) *Node {
	switch nodes := g.OfKind(kind); len(nodes) {
	case 1:
		return nodes[0]
	case 0:
		diags.Errorf(g.Pos, code+"_NODE_NOT_FOUND", "the graph has no %s block", kind)
	default:
		diags.Errorf(nodes[1].Pos, code+"_MULTIPLE_NODES_FOUND", "the graph must have one %s block, but has %d: %s", kind, len(nodes), ListNodes(nodes, ", "))
	}
	return nil
}

// Order returns the nodes of this level that can reach one of the outputs, each after all that
// feed it. It visits each link once. If these nodes form a cycle, it reports that and returns false.
func (f *Flow) Order(outputs []*Node, diags *diag.List) ([]*Live, bool) {
	all, byID := make([]Live, len(f.Nodes)), make(map[int]*Live, len(f.Nodes))
	for i, node := range f.Nodes {
		all[i] = Live{Node: node, Sources: make([]Source, len(node.Inputs)), Used: make([]bool, len(node.Outputs))}
		byID[node.ID] = &all[i]
	}
	for _, link := range f.Links {
		byID[link.To.Node].Sources[link.To.Port] = Source{byID[link.From.Node], link.From.Port}
	}
	type visit struct {
		*Live
		next int
	}
	var order []*Live
	for _, output := range outputs {
		for stack := []visit{{Live: byID[output.ID]}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.entered = true; top.next == len(top.Sources) {
				top.done, order, stack = true, append(order, top.Live), stack[:len(stack)-1]
				continue
			}
			source := top.Sources[top.next]
			if top.next++; source.Live == nil {
				continue
			}
			if source.Used[source.Port] = true; !source.entered {
				stack = append(stack, visit{Live: source.Live})
			} else if !source.done {
				cycle := []*Node{source.Node}
				for i := len(stack) - 1; stack[i].Live != source.Live; i-- {
					cycle = append(cycle, stack[i].Node)
				}
				diags.Errorf(source.Pos, "GRAPH_CONTAINS_LOOPS", "the graph has a cycle: %s -> %s", ListNodes(cycle, " -> "), source.Node)
				return nil, false
			}
		}
	}
	return order, true
}

// ListNodes names nodes for a message, leaving out the end of a long list.
func ListNodes(nodes []*Node, separator string) string {
	var names []string
	for _, node := range nodes[:min(len(nodes), listedNodes)] {
		names = append(names, node.String())
	}
	if len(nodes) > listedNodes {
		names = append(names, "...")
	}
	return strings.Join(names, separator)
}
