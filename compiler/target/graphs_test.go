package target

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/compiler/userblock"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

type (
	object = map[string]any
	list   = []any
)

// sketch builds a LiteGraph, as the Pipes editor would save it.
type sketch struct {
	nodes  []object
	models list
	links  int
}

// port is an output of a sketch's node. The zero port is no link.
type port struct {
	node object
	slot int
}

func (p port) out(slot int) port { return port{p.node, slot} }

// add adds a node with six outputs, and returns the first. Settings are widgets, properties or nil.
func (g *sketch) add(kind string, settings any, inputs ...port) port {
	node := object{"id": len(g.nodes) + 1, "type": kind, "inputs": []object{}, "outputs": []object{}}
	for range 6 {
		node["outputs"] = append(node["outputs"].([]object), object{"name": "out", "links": []int{}})
	}
	switch settings := settings.(type) {
	case list:
		node["widgets_values"] = settings
	case object:
		node["properties"] = settings
	}
	for _, from := range inputs {
		g.feed(node, from)
	}
	g.nodes = append(g.nodes, node)
	return port{node, 0}
}

func (g *sketch) feed(node object, from port) {
	slot := object{"name": fmt.Sprint("in", len(node["inputs"].([]object))), "link": nil}
	if from.node != nil {
		g.links++
		output := from.node["outputs"].([]object)[from.slot]
		slot["link"], output["links"] = g.links, append(output["links"].([]int), g.links)
	}
	node["inputs"] = append(node["inputs"].([]object), slot)
}

func (p port) with(key string, value any) port {
	p.node[key] = value
	return p
}

func (g *sketch) text(s string) port { return g.add("Generate/multiConstant", list{"string", s}) }

func (g *sketch) script(code string, inputs ...port) port {
	return g.add("Advanced/EvalJavaScript", object{"sjsCode": code}, inputs...)
}

// all gathers values in an array that the output does not flatten, and that keeps null.
func (g *sketch) all(values ...port) port {
	var doc port
	for i, value := range values {
		doc = g.add("Enrich/AddProperty", object{"propertyName": fmt.Sprint(i)}, doc, value)
	}
	return g.script(fmt.Sprintf("({ toJSON: () => Array.from({ ...var1, length: %d }) })", len(values)), doc)
}

// model adds a block of a new model. Each field's name is the last letter of its path.
func (g *sketch) model(options string, paths []string, inputs ...port) port {
	var fields list
	for _, path := range paths {
		fields = append(fields, object{"field": path[len(path)-1:], "path": path})
	}
	name := fmt.Sprint("M", len(g.models))
	g.models = append(g.models, object{"source": "Sources", "collection": name, "options": strings.Fields(options), "fields": fields})
	return g.add("Sources/"+name, nil, inputs...)
}

// subgraph adds a subgraph whose body gets a port for each input, and gives its outputs.
func (g *sketch) subgraph(body func(inner *sketch, inputs []port) []port, inputs ...port) port {
	inner, outer := &sketch{models: g.models}, g.add(pipes.Subgraph, nil, inputs...)
	ports := make([]port, len(inputs))
	// Backwards, so that only names can pair the ports with the slots.
	for i := len(inputs) - 1; i >= 0; i-- {
		ports[i] = inner.add(pipes.GraphInput, object{"name": fmt.Sprint("in", i)})
	}
	for _, result := range body(inner, ports) {
		inner.add(pipes.GraphOutput, object{"name": "out"}, result)
	}
	g.models = inner.models
	return outer.with("subgraph", object{"nodes": inner.nodes})
}

// design gives the value that a graph outputs, from the first output of its DHF/input.
type design func(g *sketch, input port) port

func (d design) text() string {
	g := &sketch{}
	g.add(pipes.DHFOutput, nil, d(g, g.add(pipes.DHFInput, nil)))
	text, _ := json.Marshal(object{"models": g.models, "executionGraph": object{"nodes": g.nodes}})
	return string(text)
}

func (d design) read(diags *diag.List) *pipes.Graph {
	return pipes.Read(&diag.Source{Path: "g.json", Name: "g.json", Text: d.text()}, diags)
}

// testOptions takes npm packages from the runtime's own folder, and loads a user.sjs unless it is empty.
func testOptions(user string, diags *diag.List) Options {
	options := Options{Install: func([]byte) (string, error) { return filepath.Abs("../runtime") }}
	if user != "" {
		options.Blocks = userblock.Load(&diag.Source{Path: "user.sjs", Name: "user.sjs", Text: user}, diags)
	}
	return options
}

// run returns the result for a document, or else the diagnostics.
func (d design) run(document, user string) string {
	var diags diag.List
	options := testOptions(user, &diags)
	if graph := d.read(&diags); diags.Errors() == 0 {
		if result := Call(graph, Document{document, "/in.json", []string{"c"}}, options, io.Discard, &diags); result != "" {
			return result
		}
	}
	return fmt.Sprint(diags.Sorted())
}

func requireJSON(t *testing.T, got, want string) {
	t.Helper()
	var a, b any
	if err := json.Unmarshal([]byte(want), &b); err != nil {
		t.Fatal(err)
	}
	if json.Unmarshal([]byte(got), &a) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got  %s\nwant %s", strings.Join(strings.Fields(got), " "), want)
	}
}

func requireParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%.1500s", part, got)
		}
	}
}
