// Package view draws a flow graph as its author saw it.
//
// New makes a Picture: nested boxes and the links between them, with the layout notes applied.
// Dot and Mermaid spell it for other tools. For SVG and Page, the inside of each group is laid out
// by itself, with the groups in it closed. Opening a group only stretches the space around it, so
// a page needs no layout engine, and what the reader has found stays where it was.
package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
)

// Picture is what is drawn of a graph.
type Picture struct {
	// boxes starts with the application itself, and has parents before their members.
	boxes []*box
	links []link
	// function says that the graph is one of Pipes.
	function bool
}

// role says what a box stands for.
type role string

const (
	operator  role = "operator"
	noteGroup role = "group"
	composite role = "composite"
	region    role = "parallel"
	subgraph  role = "subgraph"
)

// box is an operator, or something that holds operators.
type box struct {
	index      int
	name, kind string
	role       role
	// node is nil for a note's group.
	node    *pipes.Node
	groupID string
	parent  *box
	depth   int
	members []*box
}

// link joins two boxes that have no members.
type link struct {
	from, to *box
	// stream is the same for the links from one port.
	stream int
	// input is the port at which it ends.
	input int
	// label is short, and title says all.
	label []string
	title string
}

// opened reports whether a drawing that cannot be clicked shows the box's members.
func (b *box) opened() bool { return len(b.members) > 0 && b.role != noteGroup }

// visible is the box that stands for this one in such a drawing.
func (b *box) visible() *box {
	shown := b
	for outer := b.parent; outer != nil; outer = outer.parent {
		if !outer.opened() {
			shown = outer
		}
	}
	return shown
}

type groupKey struct {
	within *box
	id     string
}

type builder struct {
	Picture
	wiring
	physical bool
	// annotated says that there are notes, and that they apply.
	annotated bool
	// invocations and instances are keyed by instance name.
	invocations map[string]*pipes.Node
	instances   map[string]*box
	groups      map[groupKey]*box
}

// New applies the layout notes to a graph. If physical is set, it ignores them.
func New(graph *pipes.Graph, physical bool) (*Picture, error) {
	root := &box{name: graph.Name, role: composite}
	b := &builder{
		Picture: Picture{boxes: []*box{root}, function: graph.Function}, wiring: newWiring(), physical: physical,
		invocations: map[string]*pipes.Node{}, instances: map[string]*box{"": root}, groups: map[groupKey]*box{},
	}
	for _, c := range graph.Composites {
		b.invocations[c.Name] = &pipes.Node{Kind: c.Kind, Name: c.Name, Pos: c.Pos, Origin: c.Origin}
	}
	graph.Walk(func(node *pipes.Node) {
		b.annotated = b.annotated || !physical && (node.Locations != nil || node.Layout.Kind != "")
	})
	if graph.Function {
		b.blocks(&graph.Flow, root)
	} else {
		b.operators(&graph.Flow, nil)
	}
	return &b.Picture, b.join(newLabeller(graph, physical))
}

func (b *builder) layout(node *pipes.Node) pipes.Layout {
	if b.physical {
		return pipes.Layout{}
	}
	return node.Layout
}

func (b *builder) add(parent, member *box) *box {
	member.index, member.parent, member.depth = len(b.boxes), parent, parent.depth+1
	b.boxes, parent.members = append(b.boxes, member), append(parent.members, member)
	return member
}

// invocation adds the box of an operator, a composite or a region, within its note's group if it has one.
func (b *builder) invocation(parent *box, node *pipes.Node, role role) *box {
	layout := b.layout(node)
	if group := layout.Group; group != nil && !parent.inGroup(group.ID) {
		key := groupKey{parent, group.ID}
		if b.groups[key] == nil {
			b.groups[key] = b.add(parent, &box{name: cmp.Or(group.Name, group.Kind, "group"), kind: group.Kind, role: noteGroup, groupID: group.ID})
		}
		parent = b.groups[key]
	}
	return b.add(parent, &box{
		name: cmp.Or(layout.Names[node.LocalName()], node.LocalName()), kind: cmp.Or(layout.Kind, after(node.Kind, ":")), role: role, node: node,
	})
}

func (b *box) inGroup(id string) bool {
	return b != nil && (b.role == noteGroup && b.groupID == id || b.parent.inGroup(id))
}

// around returns the box of the composite that an instance is in. A composite has no box until
// something in it is drawn.
func (b *builder) around(instance string) *box {
	name := instance[:max(strings.LastIndexByte(instance, '.'), 0)]
	if b.instances[name] == nil {
		outer, invoked := b.around(name), cmp.Or(b.invocations[name], &pipes.Node{Name: name})
		if b.instances[name] = outer; !b.generated(invoked) {
			b.instances[name] = b.invocation(outer, invoked, composite)
		}
	}
	return b.instances[name]
}

// generated reports whether a composite is one that the topology generator made for a region,
// and that the author never saw.
func (b *builder) generated(invoked *pipes.Node) bool {
	number, numbered := strings.CutPrefix(after(invoked.Kind, ":"), "Composite")
	return b.annotated && numbered && number != "" && strings.Trim(number, "0123456789") == ""
}

// operators adds a level of an SPL application, which is a channel of a region unless that is nil.
func (b *builder) operators(flow *pipes.Flow, within *pipes.Node) {
	b.connect(flow)
	entrances, exits := 0, 0
	for _, node := range flow.Nodes {
		hidden := b.layout(node).Hidden
		switch {
		case within != nil && node.Kind == pipes.GraphInput:
			b.pass(port{within, entrances}, port{node, 0})
			entrances++
		case within != nil && node.Kind == pipes.GraphOutput:
			b.pass(port{node, 0}, port{within, exits})
			exits++
		case node.Subgraph != nil:
			if !hidden {
				b.instances[node.Name] = b.region(node)
			}
			b.operators(node.Subgraph, node)
		case hidden:
			b.bypass(node)
		default:
			// An operator that is itself under @parallel has the name of its region.
			b.show(b.invocation(cmp.Or(b.instances[node.Name], b.around(node.Name)), node, operator))
		}
	}
}

func (b *builder) region(node *pipes.Node) *box {
	frame := b.invocation(b.around(node.Name), node, region)
	frame.kind = "parallel"
	if width := node.Params.Value("width"); width != nil && width.Op == code.Literal {
		frame.kind += fmt.Sprint(" × ", width.Value)
	}
	switch invoked := b.invocations[node.Name]; {
	case invoked == nil:
	case b.generated(invoked):
		if strings.HasSuffix(frame.name, "_parallel") {
			frame.name = "Region"
		}
	default:
		frame.kind = cmp.Or(b.layout(node).Kind, after(invoked.Kind, ":")) + ", " + frame.kind
	}
	return frame
}

// blocks adds a level of a Pipes graph, and returns the box of each block.
func (b *builder) blocks(flow *pipes.Flow, parent *box) map[*pipes.Node]*box {
	b.connect(flow)
	boxes := map[*pipes.Node]*box{}
	for _, node := range flow.Nodes {
		block := b.add(parent, &box{name: cmp.Or(node.Name, after(node.Kind, "/")), kind: node.Kind, role: operator, node: node})
		if boxes[node] = block; node.Subgraph == nil {
			b.show(block)
			continue
		}
		block.role = subgraph
		inner := b.blocks(node.Subgraph, block)
		// A slot that no block inside answers to still needs something for its links to end at.
		end := func(paired *pipes.Node, slot string) *box {
			if paired != nil {
				return inner[paired]
			}
			return b.add(block, &box{name: slot, kind: "unconnected slot", role: operator})
		}
		inputs, outputs := node.SlotBlocks()
		for i, paired := range inputs {
			b.targets[port{node, i}] = end(paired, node.Inputs[i].Name)
		}
		for i, paired := range outputs {
			b.sources = append(b.sources, source{port{node, i}, end(paired, node.Outputs[i].Name)})
		}
	}
	return boxes
}

// after returns what follows the last separator, or the whole text if there is none.
func after(text, separator string) string { return text[strings.LastIndex(text, separator)+1:] }
