package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
)

// maxSteps bounds the walk through hidden operators, each of which can multiply the links.
const maxSteps = 2_000_000

// port is an input or an output, as the context says.
type port struct {
	node  *pipes.Node
	index int
}

// source is an output whose links are drawn from a box.
type source struct {
	port
	box *box
}

// wiring says where tuples go, over all levels.
type wiring struct {
	sources   []source
	consumers map[port][]port
	// An input is either drawn, and has a target, or leads onward to outputs.
	targets map[port]*box
	onward  map[port][]port
}

func newWiring() wiring {
	return wiring{consumers: map[port][]port{}, targets: map[port]*box{}, onward: map[port][]port{}}
}

func (w *wiring) connect(flow *pipes.Flow) {
	byID := make(map[int]*pipes.Node, len(flow.Nodes))
	for _, node := range flow.Nodes {
		byID[node.ID] = node
	}
	for _, l := range flow.Links {
		from := port{byID[l.From.Node], l.From.Port}
		w.consumers[from] = append(w.consumers[from], port{byID[l.To.Node], l.To.Port})
	}
}

func (w *wiring) pass(in, out port) { w.onward[in] = append(w.onward[in], out) }

func (w *wiring) bypass(node *pipes.Node) {
	outputs := make([]port, len(node.Outputs))
	for i := range outputs {
		outputs[i] = port{node, i}
	}
	for i := range node.Inputs {
		w.onward[port{node, i}] = outputs
	}
}

func (w *wiring) show(b *box) {
	for i := range b.node.Inputs {
		w.targets[port{b.node, i}] = b
	}
	for i := range b.node.Outputs {
		w.sources = append(w.sources, source{port{b.node, i}, b})
	}
}

// join makes a link from each output that is drawn to each drawn input that it reaches.
func (b *builder) join(labels labeller) error {
	steps := 0
	reachedBy := map[port]int{}
	for i, from := range b.sources {
		stream := i + 1
		for pending := []port{from.port}; len(pending) > 0; pending = pending[1:] {
			for _, in := range b.consumers[pending[0]] {
				if steps++; steps > maxSteps {
					return fmt.Errorf("joining the links of %s takes more than %d steps; try --physical", b.boxes[0].name, maxSteps)
				}
				if reachedBy[in] == stream {
					continue
				}
				reachedBy[in], pending = stream, append(pending, b.onward[in]...)
				if to := b.targets[in]; to != nil {
					label, title := labels.describe(from, in)
					b.links = append(b.links, link{from.box, to, stream, in.index, label, title})
				}
			}
		}
	}
	return nil
}

// A label lists at most labelLines attributes. A type of more than maxSpelled parts is not spelled out.
const (
	labelLines = 3
	maxSpelled = 500
)

type labeller struct {
	function, physical bool
	typeNames          map[*schema.Type]string
	attributes         map[*schema.Type][]string
}

func newLabeller(graph *pipes.Graph, physical bool) labeller {
	l := labeller{graph.Function, physical, map[*schema.Type]string{}, map[*schema.Type][]string{}}
	for _, named := range graph.Types {
		if named.Type.Kind == schema.Tuple && l.typeNames[named.Type] == "" {
			l.typeNames[named.Type] = after(named.Name, ":")
		}
	}
	return l
}

func (l labeller) describe(from source, to port) (label []string, title string) {
	out, in := from.node.Outputs[from.index], to.node.Inputs[to.index]
	if l.function {
		title = out.Name
		if in.Name != out.Name {
			title = strings.TrimSpace(out.Name + " → " + in.Name)
		}
		if title == "" {
			return nil, ""
		}
		return []string{title}, title
	}
	name, native := out.Name, ""
	if !l.physical {
		name, native = cmp.Or(from.node.Layout.Names[name], to.node.Layout.Names[name], name), from.node.NativeTypes[from.index]
	}
	// The topology generator names a port so if the author did not.
	unnamed := !l.physical && len(from.node.Outputs) == 1 && strings.HasSuffix(name, "_OUT0")
	if name != from.box.name && !unnamed || len(from.node.Outputs) > 1 {
		label = append(label, name+":")
	}
	attributes := l.attributesOf(out.Type)
	title = name + ": " + strings.Join(attributes, ", ")
	if native != "" {
		title += "\n" + native
	} else if len(attributes) == 1 && !l.physical {
		native = objectType(attributes[0])
	}
	switch short := cmp.Or(native, l.typeNames[out.Type]); {
	case short != "":
		return append(label, short), title
	case len(attributes) > labelLines:
		return append(append(label, attributes[:labelLines-1]...), fmt.Sprintf("and %d more", len(attributes)-labelLines+1)), title
	}
	return append(label, attributes...), title
}

func (l labeller) attributesOf(t *schema.Type) []string {
	if t != nil && l.attributes[t] == nil {
		for _, attribute := range t.Attributes {
			spelled := attribute.Type.Kind.String() + "<…>"
			if attribute.Type.Size() <= maxSpelled {
				spelled = attribute.Type.Spell(l.typeNames)
			}
			l.attributes[t] = append(l.attributes[t], spelled+" "+attribute.Name)
		}
	}
	return l.attributes[t]
}

// objectType names what the topology toolkit carries in a schema of this one attribute.
func objectType(attribute string) string {
	switch attribute {
	case "blob __spl_po":
		return "Python object"
	case "blob __spl_jo":
		return "Java object"
	}
	return ""
}
