package target

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

const order = `{"order": {"id": 7, "note": "", "paid": true, "first name": "ada  mae", "gone": null, "tags": ["a", "b", "a"],
	"lines": [{"sku": "x", "qty": 2}, {"sku": "y", "qty": 10}], "ship": {"sku": "z"}, "trap": "${1+1}'); throw 1; ('"}}`

const reader, builder = "nodeInput fieldsOutputs", "fieldsInputs nodeOutput"

func TestBlocks(t *testing.T) {
	const awkward = "\"'`${x}\\t é\n\u2028</script>\x01"
	for name, c := range map[string]struct {
		design
		want string
	}{
		"text stays text": {func(g *sketch, _ port) port {
			return g.add("Enrich/AddProperty", object{"propertyName": awkward}, port{}, g.text(awkward).with("title", awkward))
		}, `{"\"'` + "`" + `${x}\\t é\n\u2028</script>\u0001": "\"'` + "`" + `${x}\\t é\n\u2028</script>\u0001"}`},
		"constants": {func(g *sketch, _ port) port {
			constant := func(kind, text string) port { return g.add("Generate/multiConstant", list{kind, text}) }
			return g.all(constant("number", "-1.5"), constant("number", "3 kg"), constant("number", "x"), constant("NULL", ""))
		}, `[-1.5, 3, "NaN", null]`},
		"reader": {func(g *sketch, in port) port {
			r := g.model(reader, []string{"/order/id", "//sku", "/order/text('first name')", "/order/lines", "/order/none", "/order/constructor"}, in)
			return g.all(r, r.out(1), r.out(2), r.out(3), r.out(4), r.out(5), g.add("Advanced/count", nil, r), g.add("Advanced/head", nil, r))
		}, `["7", ["x", "y", "z"], "ada  mae", [{"sku": "x", "qty": 2}, {"sku": "y", "qty": 10}], null, null, 1, "7"]`},
		"builder": {func(g *sketch, in port) port {
			return g.model(builder, []string{"//a", "//b", "//c"}, g.model(reader, []string{"/order/paid"}, in), port{}, g.text("z"))
		}, `{"M1": {"a": "true", "c": "z"}, "info": {"title": "M1", "version": "0.0.1"}}`},
		"subgraph": {func(g *sketch, in port) port {
			s := g.subgraph(func(g *sketch, in []port) []port {
				line := g.model(reader, []string{"/order/lines/sku", "/order/id"}, in[0])
				return []port{g.add("Generate/Templating", list{"", "", "${v2}-${v1}"}, line, in[1]), line.out(1)}
			}, g.model(reader, []string{"/order/lines"}, in), g.text("p"))
			same := func(_ *sketch, in []port) []port { return in }
			return g.all(s, s.out(1), g.subgraph(same, port{}), g.subgraph(same, g.text("one")))
		}, `[["p-x", "p-y"], [null, null], [], ["one"]]`},
		"xpath": {func(g *sketch, in port) port {
			var results []port
			for _, path := range []string{"//lines[qty > 3]/sku", "/order/lines[last()]/qty/string()", "//sku/../qty", "count(/order/*)",
				"//ship/fn:name()", "/order/tags[2]", "(//sku)[1] | //id", "/order/text('id')", "//lines[sku = 'x' or not(qty)]/qty"} {
				results = append(results, g.add("Transform/xpath", list{path, ""}, in))
			}
			return g.all(results...)
		}, `["y", "10", [2, 10], 12, "ship", "b", [7, "x"], null, 2]`},
		"strings": {func(g *sketch, in port) port {
			name := g.model(reader, []string{"/order/node('first name')"}, in)
			parts := g.add("Split/Split", list{" "}, name)
			return g.all(g.add("Transform/stringCase", list{"Capitalise"}, name), g.add("Clean/NormalizeSpace", nil, g.text("\t a \r\n b\u00a0")),
				g.add("Format/stringPadding", list{"4", "right", "."}, parts), parts.out(3), g.add("Split/Split", nil, g.text("")).out(3),
				g.add("Transform/RegExReplace", list{`(A)|/`, "<$1>", true, true}, g.text("a/b")), g.add("Transform/RegExReplace", list{"", "x"}, port{}),
				g.add("Transform/multicast", list{"string", "int"}, port{}, g.text("12px")).out(1))
		}, `["Ada  Mae", "a b\u00a0", "ada.", ["ada", "", "mae"], null, "<a><>b", null, 12]`},
		"templates": {func(g *sketch, in port) port {
			template := func(text string) port {
				return g.add("Generate/Templating", list{"four", ""}, g.model(reader, []string{"//trap"}, in), port{}, g.text("c")).with("widgets_values", list{"four", "", text})
			}
			return g.all(template(`é${v1}é${ v2 }\t${v4}\${v3}`), template("${v3.toUpperCase()}\n${`${v4}\n`.length}"), template(""))
		}, `["é${1+1}'); throw 1; ('é\tfour${v3}", "C\n5", ""]`},
		"scripts": {func(g *sketch, in port) port {
			trap := g.model(reader, []string{"//trap"}, in)
			return g.all(g.script("if (var1) {\n 'yes' } else 'no'", in), g.script("// (\n(1 + 2) * 3; const x = 1"), g.script("(\n1 + 2) * 3"),
				g.script("for (const n of [1, 2]) if (n === 1) n"), g.script("switch (2) { case 2: 0, 'two'; break; default: 'no' }"),
				g.script("try { null.x } catch { 'caught' }"), g.script("'<${var1}>'.length // ${var2}", trap), g.script(`'a1'.replace(/\\d/, '')`),
				g.script("var1.toObject().order.id + var1.xpath('//qty').toArray().length", in), g.script("1; if (false) 2"), g.script(""))
		}, `["yes", 9, 9, null, "two", "caught", 23, "a", 9, null, null]`},
		"scripts read nodes by name": {func(g *sketch, in port) port {
			item := g.add("Advanced/head", nil, g.add("Transform/xpath", list{"/order"}, in))
			return g.all(g.script("var1.root.order.lines[1].qty + 1", in), g.script("var1.order", in), g.script("var1.ship", item),
				g.script("[var1.name, var1.value, var1.tags.length]", item), g.add("Generate/Templating", list{"", "", "${v1.ship.sku}"}, item),
				g.script("const var1 = 'again'; var1", in))
		}, `[11, null, {"sku": "z"}, [null, null, 3], "z", "again"]`},
		"an empty Sequence in an envelope": {func(g *sketch, in port) port {
			none := g.model(reader, []string{"/order/none"}, in)
			return g.script("var1.value.envelope", g.add("DHF/envelope", nil, none, none, g.add("Transform/xpath", list{"/order/ship"}, in)))
		}, `{"headers": {"value": []}, "triples": [], "instance": {"sku": "z"}, "attachments": null}`},
		"lists": {func(g *sketch, in port) port {
			tags := g.add("Transform/xpath", list{"//tags"}, in)
			return g.all(g.add("Filter/DistinctValues", nil, tags), g.add("Join/String join", object{"separator": "'"}, tags),
				g.add("Filter/FilterArray", list{false}, tags, g.text("a")), g.add("Join/Array", list{"2"}, g.script("null"), g.text("k"), g.text("beyond")),
				g.add("Advanced/head", nil, port{}), g.add("Advanced/count", nil, g.text("scalar")), g.add("Debug/Log", nil, port{}, tags).out(1))
		}, `[["a", "b"], "a'b'a", ["b"], ["k"], null, 0, ["a", "b", "a"]]`},
		"mappings": {func(g *sketch, in port) port {
			fields := g.model(reader, []string{"/order/id", "/order/note", "/order/none"}, in)
			rows := object{"mapping": list{object{"source": "#EMPTY#", "target": "blank"}, object{"source": "#NULL#", "target": "#NULL#"},
				object{"source": "a.?*", "target": "5"}, object{"source": "7", "target": "true"}, object{"source": "7", "target": "later"}}}
			look := func(cast string, wild bool, inputs ...port) port {
				return g.add("Mapping/Map values", rows, inputs...).with("widgets_values", list{cast, wild})
			}
			ranges := object{"mappingRange": list{object{"from": "1", "to": 5, "target": "low"}, object{"from": "5", "to": "9", "target": "#INPUT#"}}}
			cases := object{"mappingCase": list{object{"value": "7", "input": "0"}, object{"value": 7, "input": 1}, object{"value": "x", "input": "9"}}}
			choose := func(value port) port {
				return g.add("Mapping/selectCase", cases, value, g.text("else"), g.text("0"), g.text("1"))
			}
			return g.all(look("bool", false, fields), look("string", false, fields.out(1)), look("string", false, fields.out(2)),
				look("number", true, g.text("a.bcd")), look("number", true, g.text("axbcd")), g.add("string/Map values", rows, g.text("kept")),
				g.add("Mapping/mapRangeValues", ranges, fields), g.add("Mapping/mapRangeValues", ranges, g.text("x")), choose(fields), choose(g.text("x")))
		}, `[true, "blank", null, 5, -1, "kept", "7", "0", "1", "else"]`},
		"branches do not share keys": {func(g *sketch, _ port) port {
			set := func(doc port, key string) port {
				return g.add("Enrich/AddProperty", object{"propertyName": key}, doc, g.text("v"))
			}
			base := set(port{}, "a")
			return g.all(set(base, "b"), set(base, "__proto__"))
		}, `[{"a": "v", "b": "v"}, {"a": "v", "__proto__": "v"}]`},
		"envelope": {func(g *sketch, in port) port {
			fact := g.add("Enrich/CreateTriple", list{true, "p", false}, g.text("s"), g.script("5"))
			entity := g.script("({ $type: 'T', $version: '1', a: [{ $type: 'U', $ref: 'r' }] })")
			return g.add("Join/Array", nil, g.add("Join/Array", nil, g.add("DHF/envelope", nil, g.text("h"), fact, entity, g.text("x"), in.out(1), in.out(2))))
		}, `[{"uri": "/in.json", "context": {"collections": ["c"]}, "value": {"envelope": {"headers": {"value": "h"}, "attachments": "x",
			"triples": [{"triple": {"subject": "s", "predicate": "p", "object": {"datatype": "http://www.w3.org/2001/XMLSchema#integer", "value": 5}}}],
			"instance": {"T": {"a": [{"U": {"$ref": "r"}}]}, "info": {"title": "T", "version": "1"}}}}}]`},
		"provenance": {func(g *sketch, in port) port {
			return g.add("Enrich/PROV-O structure", nil, in.out(1), g.text(""), port{}, port{}, g.text("job"))
		}, `[{"triple": {"subject": "/in.json", "predicate": "http://www.w3.org/ns/prov#GeneratedBy", "object": "job"}}]`},
		"old names, dead and disabled blocks": {func(g *sketch, _ port) port {
			dead := g.add("cts/search", nil)
			g.feed(dead.node, dead)
			return g.all(g.add("string/UpperCase", nil, g.add("string/constant", list{"dhf/input"})), g.text("off").with("mode", 2),
				g.add("Format/EpochToDateTime", nil, g.text("86400000")))
		}, `["DHF/INPUT", null, "1970-01-02T00:00:00.000Z"]`},
	} {
		t.Run(name, func(t *testing.T) { requireJSON(t, c.run(order, ""), c.want) })
	}
}

func TestGenerators(t *testing.T) {
	got := design(func(g *sketch, _ port) port {
		return g.add("Join/String join", nil, g.add("Join/Array", nil, g.add("Generate/uuid", list{"/it's/"}), g.add("Generate/Current Date", object{"currentDate": "currentDateTime"})))
	}).run("{}", "")
	if !regexp.MustCompile(`^"/it's/[0-9a-f-]{14}4[0-9a-f-]{21},\d{4}-\d\d-\d\dT[\d:.]{12}(Z|[+-]\d\d:\d\d)"$`).MatchString(got) {
		t.Error(got)
	}
}

func TestLibraryBlocks(t *testing.T) {
	harness.InstallPackages(t)
	got := design(func(g *sketch, _ port) port {
		clock := func(value port) port { return g.script("var1 && var1.slice(0, 19)", value) }
		valid, invalid := g.add("Validate/CheckPhoneNumber", nil, g.text("020 7946 0958")), g.add("Validate/CheckPhoneNumber", nil, g.text("call me"))
		return g.all(g.add("Format/FormatDate", nil, g.text("3.2.2021")), g.add("Format/FormatDateAuto", nil, g.text("2021-12-25")), g.add("Format/FormatDate", nil, port{}),
			clock(g.add("Format/FormatDateTime", nil, g.text("03/02/2021 13:04:05"))), clock(g.add("Format/FormatDateTimeAuto", nil, g.text("03-02-2021 13:04"))),
			g.add("Format/FormatDateTimeAuto", nil, g.text("2021-02-30")), g.add("Format/FormatDateTimeAuto", nil, g.text("1602831554023")), valid, valid.out(1), valid.out(2), invalid, g.script("var1.isPossible", invalid.out(3)))
	}).run("{}", "")
	requireJSON(t, got, `["2021-02-03", "2021-12-25", null, "2021-02-03T13:04:05", "2021-03-02T13:04:00", null, null, "+44 20 7946 0958", 44, "FIXED_LINE", "call me", false]`)
}

func TestRefusals(t *testing.T) {
	block := func(kind string, settings any) design {
		return func(g *sketch, in port) port { return g.add(kind, settings, in) }
	}
	script := func(code string) design { return block("Advanced/EvalJavaScript", object{"sjsCode": code}) }
	for want, d := range map[string]design{
		"[NO_PATH_FROM_DHF_INPUT_TO_OUTPUT]":                                             func(*sketch, port) port { return port{} },
		"has 2: DHF/input (node 1), DHF/input (node 2) [DHF_INPUT_MULTIPLE_NODES_FOUND]": block("dhf/input", nil),
		"[DHF_OUTPUT_MULTIPLE_NODES_FOUND]":                                              block("DHF/output", nil),
		"[DHF_INPUT_NODE_NOT_FOUND]":                                                     func(_ *sketch, in port) port { return in.with("type", "Generate/uuid") },
		"Join/Array (node 4) -> Advanced/head (node 2) -> Advanced/count (node 3) -> Join/Array (node 4) [GRAPH_CONTAINS_LOOPS]": func(g *sketch, _ port) port {
			first := g.add("Advanced/head", nil)
			last := g.add("Join/Array", nil, g.add("Advanced/count", nil, first))
			g.feed(first.node, last)
			return last
		},
		"[GRAPH_INPUT_NODE_NOT_FOUND]": func(g *sketch, in port) port {
			return g.add("Graph/subgraph", nil, in).with("subgraph", object{"nodes": list{}})
		},
		"comes from no output [INVALID_GRAPH]": func(g *sketch, in port) port {
			return g.add("Advanced/head", nil).with("inputs", list{object{"link": 99}})
		},
		"has the same id":                          func(g *sketch, _ port) port { return g.text("").with("id", 1) },
		"my/thing (node 2): there is no block":     block("my/thing", nil),
		"was removed from Pipes":                   block("feature/Lookup", nil),
		"[BLOCK_DOES_NOT_SUPPORT_CODE_GENERATION]": block("spl.relational::Filter", nil),
		"this block needs a MarkLogic server":      block("Query/doc", nil),
		"an XML envelope needs":                    block("DHF/envelope", list{"xml"}),
		"the function `doc` is not available":      block("Transform/xpath", list{"doc('a')"}),
		"`count` takes 1 argument(s), not 0":       block("Transform/xpath", list{"count()"}),
		"`contains` takes 2 argument(s), not 1":    block("Transform/xpath", list{"a[contains(b)]"}),
		`"(a" is not a regular expression`:         block("Transform/RegExReplace", list{"(a"}),
		`"*/ 1 /*" is not a regular expression`:    block("Transform/RegExReplace", list{"*/ 1 /*"}),
		"a backtick must be written":               block("Generate/Templating", list{"", "", "` + 1 + `"}),
		`invalid escape: \u`:                       block("Generate/Templating", list{"", "", `C:\users`}),
		"would run the document's data as code":    script("${var1} * 2"),
		"on line 2 of the code":                    script("1\n}); (function () {"),
		"the code is longer than":                  script(strings.Repeat("(", 200_000)),
		"the script uses xdmp, and so needs":       script("const fn = 1; xdmp.log(fn, 'cts.x')"),
		"calls are nested too deeply":              script("function f() { f() } f()"),
		"EvalJavaScript (node 2) in Graph/subgraph (node 2): Error: no [EXECUTION_FAILED]": func(g *sketch, in port) port {
			return g.subgraph(func(g *sketch, _ []port) []port { return []port{g.script("throw new Error('no')")} }, in)
		},
	} {
		requireParts(t, d.run("{}", ""), want)
	}
}

// A ladder of diamonds has 2^n paths, so this ends only if nothing lists them.
func TestLadder(t *testing.T) {
	requireJSON(t, design(func(g *sketch, in port) port {
		value := in.out(1)
		for range 200 {
			value = g.add("Mapping/selectCase", nil, g.add("Transform/stringCase", list{"lowercase"}, value), g.add("Transform/stringCase", list{"UPPERCASE"}, value))
		}
		return value
	}).run("{}", ""), `"/IN.JSON"`)
}
