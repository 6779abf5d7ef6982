package core

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() {
	register("Join/Array", array)
	register("Join/String join", func(s *compiler.Step) {
		s.Set(0, compiler.Anything, js.F("@pipesCore.join($0, $1)", loose(s, 0), js.Quote(property(s, "separator", ","))))
	})
	register("Advanced/count", func(s *compiler.Step) { s.Set(0, compiler.Plain, js.F("@pipesCore.count($0)", s.In(0))) })
	register("Advanced/head", func(s *compiler.Step) { s.Set(0, compiler.Anything, js.F("@pipesCore.head($0)", s.In(0))) })
	register("Filter/DistinctValues", func(s *compiler.Step) {
		s.Set(0, compiler.Anything, js.F("@pipesCore.distinct($0)", loose(s, 0)))
	})
	register("Filter/FilterArray", func(s *compiler.Step) {
		s.Set(0, compiler.Anything, js.F("@pipesCore.filter($0, $1, $2)", loose(s, 0), loose(s, 1), js.Bool(s.Toggle(0, true))))
	})
}

func array(s *compiler.Step) {
	count, _ := integer(s.Widget(0, "5"))
	var members []js.Expr
	template := "$0"
	for slot := range min(count, len(s.Node.Inputs)) {
		if s.Connected(slot) {
			if members = append(members, s.In(slot)); mayBeMissing(s, slot) {
				template = "$0.filter(@pipesCore.isPresent)"
			}
		}
	}
	s.Set(0, compiler.Anything, js.F(template, js.Array(members...)))
}
