package target

import (
	"fmt"
	"os"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/spl2js/spl2js/compiler/script"
	"github.com/spl2js/spl2js/pipes/diag"
)

// step builds a custom step, and evaluates an expression beside it on the stand-ins for a server.
func (d design) step(t *testing.T, user, expression string) string {
	t.Helper()
	var diags diag.List
	options := testOptions(user, &diags)
	options.Target = DHF
	output := Generate(d.read(&diags), "g.mjs", options, &diags)
	if output == nil || len(output.Files) != 1 || output.Main != "g.sjs" {
		t.Fatal(output, diags.Sorted())
	}
	code := string(output.Files[output.Main])
	if string(api.Transform(code, api.TransformOptions{Target: api.ES2018}).Code) != string(api.Transform(code, api.TransformOptions{}).Code) {
		t.Error("the step has syntax that MarkLogic 10 lacks")
	}
	server, err := os.ReadFile("testdata/server.js")
	if err != nil {
		t.Fatal(err)
	}
	result, err := script.NewEngine().RunString(fmt.Sprintf("%s\n(function () {%s})();\nJSON.stringify(%s)", server, code, expression))
	if err != nil {
		return err.Error()
	}
	return result.String()
}

func TestServerBlocks(t *testing.T) {
	const search = "['unfiltered', 'score-zero'], 0), {database: xdmp.database('db')})"
	rule := func(name string, value any) object {
		return object{"type": "query-builder-rule", "query": object{"rule": name, "value": value}}
	}
	tree := object{"queryBuilder": object{"logicalOperator": "all", "selectedDB": object{"label": "db"}, "children": list{
		rule("cts.collectionQuery", object{"value": "c`${1}"}),
		object{"type": "query-builder-group", "query": object{"children": list{rule("wordQuery", "a ${v1}"),
			rule("jsonPropertyValueQuery", object{"selectedAttribute": "n", "selectedType": "number", "selectedValue": "5"})}}},
	}}}
	for _, c := range []struct {
		kind     string
		settings any
		want     string
	}{
		{"Query/doc", nil, "fn.doc(doc)"},
		{"Advanced/baseUri", nil, "fn.baseUri(doc)"},
		{"Generate/hashNode", list{"sha256"}, "xdmp.sha256(xdmp.quote(doc), 'base64')"},
		{"Generate/uuid", nil, "/prefix/sem.uuidString()"},
		{"Generate/Current Date", object{"currentDate": "currentTime"}, "fn.currentTime()"},
		{"Transform/xpath", list{"/p:a[@b='c']", "p, urn:p"}, "doc.xpath('/p:a[@b='c']', {p: 'urn:p'})"},
		{"Transform/ApplyXSLT", nil, "xdmp.xsltEval(xdmp.unquote('t'), doc)"},
		{"Validate/JsonValidate", nil, "xdmp.jsonValidate(doc, 't')"},
		{"Validate/XMLValidate", nil, "xdmp.toJSON(xdmp.validate(doc))"},
		{"Enrich/Highlight", nil, "new NodeBuilder.toNode().str"},
		{"Enrich/EntityEnrichment", nil, "entity.enrich(new NodeBuilder.addElement('node', 'doc').toNode(), [cts.entityDictionaryGet('t')], 'full')"},
		{"Enrich/CreateTriple", list{true, "p", false}, "sem.triple(sem.iri('doc'), sem.iri('p'), 't')"},
		{"DHF/declarativeMapper", list{"m", "2"}, `.getMappingWithVersion('m', 2).toObject(), doc)"},"info":{"title":"Order","version":"1.0"}`},
		{"DHF/envelope", list{"xml"}, `makeEnvelope({}, {value: doc}, ['t'], 'xml')","uri":"sem.uuidString()"`},
		{"Query/LookupByValue", list{"1", "db", "c", "p", "string", "/b"},
			"fn.head(invoke(cts.search(cts.andQuery([cts.collectionQuery('c'), cts.jsonPropertyValueQuery('p', ['doc'])]), " + search + ").xpath('/b')"},
		{"Query/ExpertQueryBuilder", tree,
			"cts.andQuery([cts.collectionQuery('c`${1}'), cts.orQuery([cts.wordQuery('a t'), cts.jsonPropertyValueQuery('n', fn.number('5'))])]), " + search},
	} {
		d := design(func(g *sketch, in port) port { return g.add(c.kind, c.settings, in, g.text("t")) })
		requireParts(t, d.step(t, "", "module.exports.main(content, {})"), c.want)
	}
	d := design(func(g *sketch, in port) port {
		field := g.model("getByUri "+reader, []string{"//a"}, in.out(1))
		return g.add("Advanced/AdvancedQuery", object{"query": "cts.wordQuery(v0)"}, field).with("widgets_values", list{"1", "db"})
	})
	requireParts(t, d.step(t, "", "module.exports.main(content, { outputFormat: 'XML' })"), "cts.wordQuery('fn.doc('/in.json').xpath('.//a/string()')'), "+search)
	requireParts(t, d.step(t, "", "module.exports.main(content, { outputFormat: 'csv' })"), "format of type csv is invalid")
	requireParts(t, d.step(t, "", "module.exports.main({ uri: '/other' }, {})"), "/other could not be found")
}
