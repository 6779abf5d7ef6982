package core

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/script"
)

func init() {
	register("Generate/multiConstant", constant)
	register("Generate/uuid", func(s *compiler.Step) {
		s.Set(0, compiler.Text, js.Interpolate(s.Widget(0, "/prefix/"), uuid(s)))
	})
	register("Transform/stringCase", stringCase)
	register("Transform/RegExReplace", replace)
	register("Transform/multicast", multicast)
	register("Clean/NormalizeSpace", func(s *compiler.Step) {
		eachText(s, js.Quote(""), js.F("@pipesCore.normalizeSpace"))
	})
	register("Format/stringPadding", padding)
	register("Split/Split", split)
	register("Validate/CheckPhoneNumber", phoneNumber)
}

func uuid(s *compiler.Step) js.Expr { return on(s, "sem.uuidString()", "@pipesNodes.uuid()") }

func constant(s *compiler.Step) {
	switch kind, text := s.Widget(0, "string"), s.Widget(1, ""); kind {
	case "string":
		s.Set(0, compiler.Text, js.Quote(text))
	case "number":
		s.Set(0, compiler.Plain, number("parseFloat", text))
	case "NULL":
		s.Set(0, compiler.Plain, js.Name("null"))
	default:
		s.Errorf(compiler.InvalidSetting, "the type must be string, number or NULL, not %q", kind)
	}
}

func stringCase(s *compiler.Step) {
	template := "$0"
	switch s.Widget(0, "") {
	case "lowercase":
		template = "$0.toLowerCase()"
	case "UPPERCASE":
		template = "$0.toUpperCase()"
	case "Capitalise":
		template = "@pipesCore.capitalise($0)"
	}
	s.Set(0, compiler.Text, js.F(template, s.Text(0)))
}

// eachText sets the output to what a function makes of the input's string form, or of each of its members.
func eachText(s *compiler.Step, otherwise, change js.Expr) {
	switch value := s.Raw(0); {
	case value.Shape == compiler.Text && otherwise == js.Quote(""):
		s.Set(0, compiler.Text, js.Call(change, value.Expr))
	case value.Shape == compiler.Text:
		s.Set(0, compiler.Plain, js.F("$0 ? $1($0) : $2", value.Expr, change, otherwise))
	case value.Shape == compiler.Field:
		s.Set(0, compiler.Anything, js.F("@pipesCore.eachField($0, $1)", value.Expr, change))
	default:
		s.Set(0, compiler.Anything, js.F("@pipesCore.eachText($0, $1, $2)", s.In(0), change, otherwise))
	}
}

func replace(s *compiler.Step) {
	type replacement struct{ pattern, flags, by string }
	r := replacement{pattern: s.Widget(0, ""), by: s.Widget(1, "")}
	if s.Toggle(2, true) {
		r.flags += "g"
	}
	if s.Toggle(3, true) {
		r.flags += "i"
	}
	change := s.Module.Function(r, "replace", []string{"text"}, func(w *js.Writer, text []js.Expr) {
		w.Line("return $0.replace($1, $2)", text[0], s.Module.Constant("pattern", regex(s, r.pattern, r.flags)), js.Quote(r.by))
	})
	eachText(s, js.Name("null"), change)
}

func regex(s *compiler.Step, pattern, flags string) js.Expr {
	literal, err := script.Regex(pattern, flags)
	if err != nil {
		s.Errorf(compiler.InvalidSetting, "%.200q is not a regular expression: %v", pattern, err)
	}
	return js.Name(literal)
}

func multicast(s *compiler.Step) {
	for slot := range 4 {
		value, shape := s.String(slot), compiler.Plain
		switch s.Widget(slot, "string") {
		case "string":
		case "int":
			value = js.F("parseInt($0)", value)
		case "float":
			value = js.F("parseFloat($0)", value)
		default:
			s.Set(slot, s.Raw(slot).Shape, s.Raw(slot).Expr)
			continue
		}
		if mayBeMissing(s, slot) {
			value = js.F("@pipesCore.isPresent($0) ? $1 : undefined", s.In(slot), value)
		}
		s.Set(slot, shape, value)
	}
}

func padding(s *compiler.Step) {
	text := s.Text(0)
	if method, ok := map[string]string{"left": "padStart", "right": "padEnd"}[s.Widget(1, "left")]; ok {
		text = js.F("$0.$1($2, $3)", text, method, number("Number", s.Widget(0, "0")), js.Quote(s.Widget(2, "")))
	}
	s.Set(0, compiler.Text, text)
}

func split(s *compiler.Step) {
	const all = 3
	parts := js.F("$0.split($1)", s.String(0), js.Quote(s.Widget(0, "/")))
	whole := "$0"
	if shape := s.Raw(0).Shape; shape != compiler.Field && shape != compiler.Document {
		parts, whole = js.F("$0 ? $1 : []", s.In(0), parts), "$1 ? $0 : undefined"
	}
	parts = s.Temp("parts", parts)
	for slot := range all {
		s.Set(slot, compiler.Plain, js.F("$0[$1]", parts, slot))
	}
	s.Set(all, compiler.Anything, js.F(whole, parts, s.Raw(0).Expr))
}

func phoneNumber(s *compiler.Step) {
	format, country := s.Widget(0, "INTERNATIONAL"), js.Quote(s.Widget(1, "UK"))
	if format != "INTERNATIONAL" && format != "NATIONAL" && format != "E164" {
		s.Errorf(compiler.InvalidSetting, "the format must be INTERNATIONAL, NATIONAL or E164, not %q", format)
	}
	if s.Connected(1) {
		country = js.F("$0 || $1", s.Text(1), country)
	}
	results := s.Temp("checked", js.F("@pipesPhones.check($0)", []js.Expr{s.Text(0), country, s.Data(2), js.Quote(format), js.Bool(s.Toggle(2, true))}))
	for slot := range 4 {
		s.Set(slot, compiler.Anything, js.F("$0[$1]", results, slot))
	}
}
