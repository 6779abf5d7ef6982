package pipes

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/pipes/diag"
)

// A saved application is a Pipes file. Its nodes and links are LiteGraph's; each node's
// `properties` hold the rest of its Node, and the member savedKey holds the rest of the Graph.
//
// Every later version must read what this one writes. testdata/saved/format.txt lists all the names
// that a file can hold, and a test fails if one goes away.
const (
	savedKey     = "spl2js"
	savedVersion = 1
)

type savedFlow struct {
	LastNodeID int         `json:"last_node_id"`
	LastLinkID int         `json:"last_link_id"`
	Nodes      []savedNode `json:"nodes"`
	Links      [][6]int    `json:"links"`
	Version    float64     `json:"version"`
}

type savedNode struct {
	ID         int           `json:"id"`
	Type       string        `json:"type"`
	Title      string        `json:"title"`
	Pos        [2]int        `json:"pos"`
	Inputs     []savedInput  `json:"inputs"`
	Outputs    []savedOutput `json:"outputs"`
	Properties any           `json:"properties"`
	Subgraph   *savedFlow    `json:"subgraph,omitempty"`
}

// savedInput shows one link, as LiteGraph has room for no more. The table has them all.
type savedInput struct {
	Name string `json:"name"`
	Link *int   `json:"link"`
}

type savedOutput struct {
	Name  string `json:"name"`
	Links []int  `json:"links"`
}

// Save returns the graph as Pipes JSON, from which Read makes the same graph.
func Save(graph *Graph) []byte {
	if graph.Function {
		return []byte(graph.Pos.Source.Text)
	}
	e := newEncoder(graph)
	rest := *graph
	rest.Flow, rest.DataDirectories = Flow{}, nil
	application := e.encode(reflect.ValueOf(rest))
	flow := e.flow(&graph.Flow)
	var out bytes.Buffer
	writer := json.NewEncoder(&out)
	writer.SetEscapeHTML(false)
	_ = writer.Encode(object{ // The encoder makes only what JSON can hold.
		{"pipesFileVersion", 2}, {"name", graph.Name}, {"models", []any{}}, {"executionGraph", flow},
		{savedKey, object{{"version", savedVersion}, {"application", application}, {"sources", e.sources}, {"types", e.types}}},
	})
	return out.Bytes()
}

func (e *encoder) flow(flow *Flow) *savedFlow {
	const columns, width, height = 6, 260, 140
	saved := &savedFlow{LastLinkID: len(flow.Links), Nodes: make([]savedNode, len(flow.Nodes)), Links: [][6]int{}, Version: 0.4}
	byID := map[int]*savedNode{}
	for i, node := range flow.Nodes {
		rest := *node
		rest.ID, rest.Kind, rest.Name, rest.Subgraph = 0, "", "", nil
		entry := &saved.Nodes[i]
		*entry = savedNode{
			ID: node.ID, Type: node.Kind, Title: node.Name, Pos: [2]int{i % columns * width, i / columns * height},
			Inputs: []savedInput{}, Outputs: []savedOutput{}, Properties: e.encode(reflect.ValueOf(rest)),
		}
		for _, input := range node.Inputs {
			entry.Inputs = append(entry.Inputs, savedInput{Name: input.Name})
		}
		for _, output := range node.Outputs {
			entry.Outputs = append(entry.Outputs, savedOutput{Name: output.Name})
		}
		if node.Subgraph != nil {
			entry.Subgraph = e.flow(node.Subgraph)
		}
		saved.LastNodeID, byID[node.ID] = max(saved.LastNodeID, node.ID), entry
	}
	for i, link := range flow.Links {
		id, from := i+1, &byID[link.From.Node].Outputs[link.From.Port]
		from.Links, byID[link.To.Node].Inputs[link.To.Port].Link = append(from.Links, id), &id
		saved.Links = append(saved.Links, [6]int{id, link.From.Node, link.From.Port, link.To.Node, link.To.Port})
	}
	return saved
}

func (r *reader) readSaved(graph *Graph, saved gjson.Result, level map[string]gjson.Result) {
	file, parts := graph.Pos, members(saved)
	switch version, _ := whole(parts["version"]); {
	case version > savedVersion:
		r.errorf(file, "a later spl2js saved this application, in version %d of the format; this one reads up to version %d, so update it", version, savedVersion)
		return
	case version < 1:
		r.errorf(r.at(saved.Index), "the saved application is damaged: it has no `version`")
		return
	}
	r.saved = &decoder{}
	if err := r.saved.start(parts, graph); err != nil {
		r.refuse(r.at(saved.Index), "the saved application", err)
		return
	}
	if graph.Flow = *r.flow(level, file, 0); r.errors == 0 {
		if err := validate(graph); err != nil {
			r.refuse(file, "the saved application", err)
		}
	}
}

// errUnknown is about a name that a later spl2js may have added, which takes no new version of the format.
var errUnknown = errors.New("unknown to this spl2js")

func (r *reader) refuse(pos diag.Pos, what string, err error) {
	if errors.Is(err, errUnknown) {
		r.errorf(pos, "%s is damaged, or a later spl2js saved it: %v", what, err)
	} else {
		r.errorf(pos, "%s is damaged: %v", what, err)
	}
}

func (r *reader) readSavedNode(node *Node) {
	shown := *node
	*node = Node{}
	err := r.saved.decodeText(shown.Settings.Properties, node)
	node.ID, node.Kind, node.Name, node.Subgraph, node.Settings = shown.ID, shown.Kind, shown.Name, nil, Settings{}
	if err != nil {
		// What follows may refer to what was lost here, and would only repeat the error.
		r.refuse(shown.Pos, node.String(), err)
		r.errors = MaxErrors
	}
}

// streams makes the links of an application from the table, since an input may have several.
func (r *reader) streams(table gjson.Result, byID map[int]*Node, pos diag.Pos) []Link {
	if !table.IsArray() {
		r.errorf(pos, "the graph has no list of `links`")
	}
	var links []Link
	eachLink(table, func(id int, link Link) {
		from, to := byID[link.From.Node], byID[link.To.Node]
		switch {
		case from == nil || to == nil || min(link.From.Port, link.To.Port) < 0 || link.From.Port >= len(from.Outputs) || link.To.Port >= len(to.Inputs):
			r.errorf(pos, "link %d does not join an output to an input", id)
		case from.Outputs[link.From.Port].Type != to.Inputs[link.To.Port].Type:
			r.errorf(pos, "link %d joins %s to %s, which takes another type", id, from, to)
		}
		links = append(links, link)
	})
	return links
}
