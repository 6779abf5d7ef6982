package target

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// requireSound compiles any text for Node and for Data Hub, and requires an error or JavaScript that parses.
func requireSound(t *testing.T, text string) {
	for _, name := range []string{"node", DHF} {
		var diags diag.List
		graph := pipes.Read(&diag.Source{Path: "g.json", Name: "g.json", Text: text}, &diags)
		if graph != nil && !graph.Function {
			t.Skip("a saved application is SPL's to fuzz")
		}
		var output *Output
		if options := testOptions("", &diags); graph != nil {
			options.Target = name
			output = Generate(graph, "g.mjs", options, &diags)
		}
		if (output == nil) != (diags.Errors() > 0) {
			t.Fatalf("there must be output or an error, and not both:\n%s", text)
		}
		if output == nil {
			continue
		}
		if parsed := api.Transform(string(output.Files[output.Main]), api.TransformOptions{}); len(parsed.Errors) > 0 {
			t.Fatalf("%s in %s\n%s", parsed.Errors[0].Text, parsed.Errors[0].Location.LineText, text)
		}
	}
}

// FuzzGraph changes the bytes of a file, and FuzzSettings the text in the settings of a block.
func FuzzGraph(f *testing.F) {
	text, err := os.ReadFile("../../testdata/pipes/member.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(text))
	f.Add(design(func(g *sketch, in port) port {
		return g.subgraph(func(g *sketch, in []port) []port { return []port{g.script("var1", in[0])} }, g.model(reader, []string{"//a", "/b/c"}, in))
	}).text())
	f.Fuzz(requireSound)
}

func FuzzSettings(f *testing.F) {
	kinds := []string{
		"Generate/Templating", "Advanced/EvalJavaScript", "Advanced/AdvancedQuery", "Transform/RegExReplace", "Transform/xpath", "Generate/multiConstant",
		"Generate/uuid", "Format/stringPadding", "Split/Split", "Join/String join", "Join/Array", "Mapping/Map values", "Mapping/mapRangeValues",
		"Mapping/selectCase", "Enrich/AddProperty", "Enrich/CreateTriple", "Debug/Log", "Query/LookupByValue", "Query/ExpertQueryBuilder", "DHF/declarativeMapper",
	}
	for kind := range kinds {
		f.Add(uint8(kind), "string", "2", "if (var1) `${v1}` // a")
	}
	f.Add(uint8(3), "(?<a>[/])\\d", "$1", "")
	f.Add(uint8(4), "//a[b = 'c']/text('d')", "", "")
	f.Fuzz(func(t *testing.T, kind uint8, first, second, third string) {
		var value any = second
		_ = json.Unmarshal([]byte(second), &value) // What is not JSON stays text.
		rows := list{object{"source": first, "target": value, "from": first, "to": value, "value": value, "input": first}}
		rule := object{"type": "query-builder-rule", "query": object{"rule": first, "selectedAttribute": first, "value": third}}
		requireSound(t, design(func(g *sketch, in port) port {
			field := g.model(reader, []string{"/a"}, in)
			return g.add(kinds[int(kind)%len(kinds)], list{first, value, third, first, value, third}, field, in).with("title", third).with("properties", object{
				"sjsCode": third, "query": third, "separator": value, "propertyName": third, "mapping": rows, "mappingRange": rows, "mappingCase": rows,
				"queryBuilder": object{"logicalOperator": first, "children": list{rule}},
			})
		}).text())
	})
}
