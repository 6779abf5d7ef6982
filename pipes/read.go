package pipes

import (
	"cmp"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/pipes/diag"
)

const (
	// InvalidGraph is the code of a file that is JSON, but not a whole graph.
	InvalidGraph = "INVALID_GRAPH"
	maxNesting   = 100
	// MaxErrors is how many errors are reported for one graph.
	MaxErrors = 20
)

type reader struct {
	cursor
	diags  *diag.List
	errors int
	models map[string]*DocumentModel
	// saved decodes the nodes of a file that Save wrote. It is nil for a file of the Pipes editor.
	saved *decoder
}

// Read reads a graph that the Pipes editor or Save wrote, or a bare LiteGraph. It returns nil if
// it reports an error.
func Read(source *diag.Source, diags *diag.List) *Graph {
	if !checkJSON(source, diags) {
		return nil
	}
	r := &reader{cursor: cursor{source: source}, diags: diags}
	file := members(gjson.Parse(source.Text))
	level := file
	if inner, ok := file["executionGraph"]; ok {
		level = members(inner)
	}
	graph := &Graph{Pos: diag.Pos{Source: source}}
	if application, ok := file[savedKey]; ok {
		r.readSaved(graph, application, level)
	} else {
		graph.Function, r.models = true, readModels(file["models"])
		graph.Name = cmp.Or(file["metadata"].Get("title").Str, file["name"].Str, strings.TrimSuffix(path.Base(source.Name), path.Ext(source.Name)))
		graph.Flow = *r.flow(level, graph.Pos, 0)
	}
	if r.errors > 0 {
		return nil
	}
	return graph
}

func members(object gjson.Result) map[string]gjson.Result {
	found := map[string]gjson.Result{}
	object.ForEach(func(key, value gjson.Result) bool {
		found[key.Str] = value
		return true
	})
	return found
}

func (r *reader) errorf(pos diag.Pos, format string, args ...any) {
	if r.errors++; r.errors <= MaxErrors {
		r.diags.Errorf(pos, InvalidGraph, format, args...)
	}
}

// wiring is the links of one level as its slots tell them, each by the link's ID.
type wiring struct {
	sources map[int]Endpoint
	targets []linkEnd
}

type linkEnd struct {
	link int
	node *Node
	port int
}

func (r *reader) flow(level map[string]gjson.Result, pos diag.Pos, depth int) *Flow {
	flow := &Flow{}
	switch {
	case !level["nodes"].IsArray():
		r.errorf(pos, "this is not a Pipes graph: it has no list of `nodes`")
		return flow
	case depth > maxNesting:
		r.errorf(pos, "subgraphs are nested more than %d deep", maxNesting)
		return flow
	}
	var off []*Node
	wires, byID, disabled := &wiring{sources: map[int]Endpoint{}}, map[int]*Node{}, map[int]bool{}
	level["nodes"].ForEach(func(_, entry gjson.Result) bool {
		node, enabled := r.node(entry, wires, depth)
		switch {
		case node == nil:
		case byID[node.ID] != nil:
			r.errorf(node.Pos, "%s has the same id as %s", node, byID[node.ID])
		default:
			flow.Nodes, byID[node.ID] = append(flow.Nodes, node), node
			if !enabled {
				disabled[node.ID], off = true, append(off, node)
			}
		}
		return r.errors < MaxErrors
	})
	if off != nil {
		r.diags.Warnf(off[0].Pos, "BLOCK_DISABLED", "%s: the outputs of a block that is switched off are undefined", ListNodes(off, ", "))
	}
	switch {
	case r.errors > 0:
	case r.saved != nil:
		flow.Links = r.streams(level["links"], byID, pos)
	default:
		flow.Links = r.values(wires, level["links"], byID, disabled)
	}
	return flow
}

func (r *reader) node(entry gjson.Result, wires *wiring, depth int) (node *Node, enabled bool) {
	node, enabled = &Node{Pos: r.at(entry.Index)}, true
	var id, inputs, outputs, subgraph gjson.Result
	entry.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value
		case "type":
			node.Kind = value.Str
		case "title":
			node.Name = value.Str
		case "mode":
			enabled = value.Int() == 0
		case "inputs":
			inputs = value
		case "outputs":
			outputs = value
		case "subgraph":
			subgraph = value
		case "properties":
			node.Settings.Properties = value.Raw
		case "widgets_values":
			node.Settings.Widgets = value.Raw
		}
		return true
	})
	var numbered bool
	if node.ID, numbered = whole(id); !numbered || node.Kind == "" {
		r.errorf(node.Pos, "a node needs a `type`, and a whole number as its `id`")
		return nil, false
	}
	place := node.Pos
	if r.saved != nil {
		r.readSavedNode(node)
		enabled = true
	} else {
		wires.readSlots(node, inputs, outputs)
		if node.Settings.Model = r.models[node.Kind]; node.Settings.Model == nil {
			modernize(node, wires)
		}
	}
	if node.Kind == Subgraph || r.saved != nil && subgraph.Exists() {
		node.Subgraph = r.flow(members(subgraph), place, depth+1)
		enabled = enabled && node.Settings.Property("enabled").Type != gjson.False
	}
	return node, enabled
}

// whole reads a number that is not negative and has no fraction, in quotes or not.
func whole(value gjson.Result) (int, bool) {
	x, err := value.Num, error(nil)
	if value.Type != gjson.Number {
		x, err = strconv.ParseFloat(value.Str, 64)
	}
	return int(x), err == nil && x >= 0 && x <= math.MaxInt32 && x == math.Trunc(x)
}

// linkID reads a number of a link. For anything else it gives -1, which nothing has.
func linkID(value gjson.Result) int {
	if n, ok := whole(value); ok {
		return n
	}
	return -1
}

func (w *wiring) readSlots(node *Node, inputs, outputs gjson.Result) {
	eachElement(inputs, func(slot gjson.Result) {
		if link := slot.Get("link"); link.Type != gjson.Null {
			w.targets = append(w.targets, linkEnd{linkID(link), node, len(node.Inputs)})
		}
		node.Inputs = append(node.Inputs, &Input{Name: slot.Get("name").String()})
	})
	eachElement(outputs, func(slot gjson.Result) {
		eachElement(slot.Get("links"), func(link gjson.Result) {
			if id, ok := whole(link); ok {
				w.sources[id] = Endpoint{node.ID, len(node.Outputs)}
			}
		})
		node.Outputs = append(node.Outputs, &Output{Name: slot.Get("name").String()})
	})
}

func eachElement(list gjson.Result, visit func(gjson.Result)) {
	if list.IsArray() {
		list.ForEach(func(_, element gjson.Result) bool {
			visit(element)
			return true
		})
	}
}

// values makes the links of a function. A file holds each three times: as in Pipes, the slots
// decide, and the table is asked only about a link that no output lists.
func (r *reader) values(wires *wiring, table gjson.Result, byID map[int]*Node, disabled map[int]bool) []Link {
	links := make([]Link, 0, len(wires.targets))
	var listed map[int]Endpoint
	for _, target := range wires.targets {
		from, known := wires.sources[target.link]
		if !known {
			if listed == nil {
				listed = map[int]Endpoint{}
				eachLink(table, func(id int, link Link) { listed[id] = link.From })
			}
			from, known = listed[target.link]
		}
		if source := byID[from.Node]; !known || target.link < 0 || source == nil || from.Port < 0 || from.Port >= len(source.Outputs) {
			r.errorf(target.node.Pos, "input %d of %s has link %d, which comes from no output", target.port, target.node, target.link)
		} else if !disabled[from.Node] {
			links = append(links, Link{from, Endpoint{target.node.ID, target.port}})
		}
	}
	return links
}

// eachLink reads a table of links, in either of LiteGraph's forms. A missing number is -1.
func eachLink(table gjson.Result, visit func(id int, link Link)) {
	eachElement(table, func(row gjson.Result) {
		var numbers [5]int
		for i, key := range [...]string{"id", "origin_id", "origin_slot", "target_id", "target_slot"} {
			if row.IsArray() {
				key = strconv.Itoa(i)
			}
			numbers[i] = linkID(row.Get(key))
		}
		visit(numbers[0], Link{Endpoint{numbers[1], numbers[2]}, Endpoint{numbers[3], numbers[4]}})
	})
}

// String names the node for a message.
func (n *Node) String() string {
	name := n.Kind
	if n.Name != "" {
		name += " " + strconv.Quote(n.Name)
	}
	return name + " (node " + strconv.Itoa(n.ID) + ")"
}
