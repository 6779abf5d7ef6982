package core

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

// These blocks run only on a MarkLogic server.
func init() {
	for kind, call := range map[string]string{
		"Query/doc":               "fn.doc($0)",
		"Advanced/baseUri":        "fn.baseUri($0)",
		"Enrich/Highlight":        "@marklogic.highlight($0, $1, $2)",
		"Enrich/EntityEnrichment": "@marklogic.enrich(String($0), $1)",
		"Validate/JsonValidate":   "@marklogic.validateJson($0, $1)",
		"Validate/XMLValidate":    "xdmp.toJSON(xdmp.validate($0))",
		"Transform/ApplyXSLT":     "@marklogic.transform($0, $1, $2)",
	} {
		registerOnServer(kind, func(s *compiler.Step) { s.Set(0, compiler.Anything, js.F(call, s.In(0), s.In(1), s.In(2))) })
	}
	registerOnServer("Generate/hashNode", hash)
	registerOnServer("DHF/declarativeMapper", declarativeMapper)
	registerOnServer("Query/LookupByValue", lookUp)
	registerOnServer("Query/ExpertQueryBuilder", expertQuery)
	registerOnServer("Advanced/AdvancedQuery", advancedQuery)
}

func registerOnServer(kind string, generate compiler.StepFunc) {
	register(kind, func(s *compiler.Step) {
		if s.RequireMarkLogic("this block"); s.Function.OnMarkLogic {
			generate(s)
		}
	})
}

func hash(s *compiler.Step) {
	switch name := s.Widget(0, "hash64"); name {
	case "hash64":
		s.Set(0, compiler.Text, js.F("String(xdmp.hash64(xdmp.quote($0)))", s.In(0)))
	case "sha1", "sha256", "sha512":
		s.Set(0, compiler.Text, js.F(`String(xdmp.$0(xdmp.quote($1), "base64"))`, name, s.In(0)))
	default:
		s.Set(0, compiler.Text, js.Quote("unknown"))
	}
}

func declarativeMapper(s *compiler.Step) {
	version, ok := integer(s.Widget(1, "1"))
	if !ok {
		s.Errorf(compiler.InvalidSetting, "the version of the mapping must be a number")
	}
	mapping := js.F("$0.getMappingWithVersion($1, $2)", require(s, "/data-hub/5/builtins/steps/mapping/default/lib.sjs"), js.Quote(s.Widget(0, "")), version)
	mapper := require(s, "/custom-modules/pipes/runtime/entity-services-lib-vpp.sjs")
	s.Set(0, compiler.Record, js.F("@marklogic.map($0, $1, $2, $3)", mapper, s.Temp("mapping", mapping), s.In(0), js.Bool(s.Toggle(2, true))))
}

func lookUp(s *compiler.Step) {
	const firstPath = 5
	query := js.F("cts.jsonPropertyValueQuery($0, @marklogic.lookupValues($1, $2))", js.Quote(s.Widget(3, "")), s.In(0), js.Quote(s.Widget(4, "string")))
	if collection := s.Widget(2, ""); collection != "" {
		query = js.F("cts.andQuery($0)", js.Array(js.F("cts.collectionQuery($0)", js.Quote(collection)), query))
	}
	found := s.Temp("found", js.F("fn.head(@marklogic.search($0, $1))", s.Temp("query", query), js.Quote(s.Widget(1, ""))))
	count, _ := integer(s.Widget(0, ""))
	for slot := range min(count, len(s.Node.Outputs)) {
		if path := s.Widget(firstPath+slot, ""); path != "" {
			s.Set(slot, compiler.Anything, js.F("$0 ? $0.xpath($1) : undefined", found, js.Quote(path)))
		}
	}
}

func search(s *compiler.Step, query js.Expr, database string) {
	query = s.Temp("query", query)
	s.Set(0, compiler.Anything, js.F("@marklogic.search($0, $1)", query, js.Quote(database)))
	s.Set(1, compiler.Anything, query)
}

func advancedQuery(s *compiler.Step) {
	count, _ := integer(s.Widget(0, ""))
	var params []string
	var args []js.Expr
	for slot := range min(count, len(s.Node.Inputs)) {
		params, args = append(params, "v"+strconv.Itoa(slot)), append(args, js.F("@marklogic.copy($0)", s.In(slot)))
	}
	search(s, js.Call(scriptFunction(s, "query", params, property(s, "query", "")), args...), s.Widget(1, ""))
}

func expertQuery(s *compiler.Step) {
	tree := s.Node.Settings.Property("queryBuilder")
	if !tree.IsObject() {
		s.Errorf(compiler.InvalidSetting, "no query has been built")
		return
	}
	search(s, queryGroup(s, tree, 0), cmp.Or(tree.Get("selectedDB.label").String(), s.Widget(1, "")))
}

func queryGroup(s *compiler.Step, group gjson.Result, depth int) js.Expr {
	const maxDepth = 32
	var queries []js.Expr
	for _, child := range group.Get("children").Array() {
		switch query := child.Get("query"); {
		case depth > maxDepth:
			s.Errorf(compiler.InvalidSetting, "groups are nested more than %d deep", maxDepth)
		case child.Get("type").Str == "query-builder-group":
			queries = append(queries, queryGroup(s, query, depth+1))
		default:
			queries = append(queries, queryRule(s, query))
		}
	}
	if group.Get("logicalOperator").Str == "all" {
		return js.F("cts.andQuery($0)", js.Array(queries...))
	}
	return js.F("cts.orQuery($0)", js.Array(queries...))
}

func queryRule(s *compiler.Step, rule gjson.Result) js.Expr {
	value, name := rule.Get("value"), rule.Get("rule").Str
	switch name {
	case "cts.collectionQuery":
		return js.F("cts.collectionQuery($0)", queryText(s, value.Get("value").String()))
	case "wordQuery":
		return js.F("cts.wordQuery($0)", queryText(s, value.String()))
	case "jsonPropertyValueQuery":
		wanted := queryText(s, cmp.Or(value.Get("selectedValue.name").String(), value.Get("selectedValue").String()))
		if value.Get("selectedType").Str == "number" {
			wanted = js.F("fn.number($0)", wanted)
		}
		return js.F("cts.jsonPropertyValueQuery($0, $1)", js.Quote(value.Get("selectedAttribute").String()), wanted)
	}
	s.Errorf(compiler.InvalidSetting, "there is no rule named %q", name)
	return js.Name("undefined")
}

// queryText puts the inputs in place of ${v0}, ${v1} and so on. All else is text.
func queryText(s *compiler.Step, text string) js.Expr {
	pieces := strings.Split(text, "${v")
	if len(pieces) == 1 {
		return js.Quote(text)
	}
	parts := []any{pieces[0]}
	for _, piece := range pieces[1:] {
		digits, rest, closed := strings.Cut(piece, "}")
		if slot, err := strconv.Atoi(digits); closed && err == nil && slot >= 0 && slot < len(s.Node.Inputs) {
			parts = append(parts, s.In(slot), rest)
		} else {
			parts = append(parts, "${v"+piece)
		}
	}
	return js.Interpolate(parts...)
}
