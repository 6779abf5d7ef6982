package core

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() {
	register("Mapping/Map values", mapValues)
	register("Mapping/mapRangeValues", mapRange)
	register("Mapping/selectCase", selectCase)
}

func mapValues(s *compiler.Step) {
	wildcarded := s.Toggle(1, false)
	var rows []js.Expr
	seen := map[string]bool{}
	for _, row := range s.Node.Settings.Property("mapping").Array() {
		source := row.Get("source").String()
		if seen[source] {
			continue
		}
		key := js.Quote(source)
		if seen[source] = true; wildcarded {
			key = regex(s, "^"+strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(source))+"$", "")
		}
		rows = append(rows, js.Array(key, js.JSON(row.Get("target").Raw)))
	}
	table := js.Array(rows...)
	if !wildcarded {
		table = js.F("new Map($0)", table)
	}
	target := js.F("@pipesCore.lookUp($0, @pipesCore.key($1), $2)", s.Module.Constant("mapping", table), loose(s, 0), s.In(1))
	cast := "@pipesCore.unmarked($0)"
	switch s.Widget(0, "string") {
	case "string":
		cast = `@pipesCore.unmarked(String($0 || ""))`
	case "bool":
		cast = `$0 === "true"`
	case "number":
		cast = "@pipesCore.mappedNumber($0)"
	}
	s.Set(0, compiler.Plain, js.F(cast, target))
}

func mapRange(s *compiler.Step) {
	var rows []js.Expr
	for _, row := range s.Node.Settings.Property("mappingRange").Array() {
		rows = append(rows, js.Object(
			js.Field{Name: "from", Value: number("Number", row.Get("from").String())},
			js.Field{Name: "to", Value: number("Number", row.Get("to").String())},
			js.Field{Name: "target", Value: js.JSON(row.Get("target").Raw)}))
	}
	target := js.F("@pipesCore.lookUpRange($0, Number($1), $2)", s.Module.Constant("ranges", js.Array(rows...)), loose(s, 0), s.In(1))
	switch s.Widget(0, "string") {
	case "string":
		s.Set(0, compiler.Text, js.F("String($0)", target))
	case "number":
		s.Set(0, compiler.Plain, js.F("Number(String($0))", target))
	case "bool":
		s.Set(0, compiler.Anything, js.F("@pipesCore.rangeBoolean($0)", target))
	default:
		s.Set(0, compiler.Anything, target)
	}
}

// selectCase tests every row in turn, because the last that matches wins.
func selectCase(s *compiler.Step) {
	const fallback, firstCase = 1, 2
	key, chosen := s.Temp("key", js.F("@pipesCore.key($0)", loose(s, 0))), s.Variable(0)
	s.Line("let $0 = $1", chosen, s.In(fallback))
	for _, row := range s.Node.Settings.Property("mappingCase").Array() {
		slot, ok := integer(row.Get("input").String())
		if slot += firstCase; !ok || slot < 0 || slot >= len(s.Node.Inputs) {
			slot = fallback
		}
		value, test := row.Get("value"), "if ($0 === $1)"
		if value.Type == gjson.Number {
			test = "if (Number($0) === $1)"
		}
		s.Open(test, key, js.JSON(value.Raw))
		s.Line("$0 = $1", chosen, s.In(slot))
		s.Close()
	}
	s.Declared(0, compiler.Anything)
}
