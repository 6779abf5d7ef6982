package core

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

func init() {
	register(pipes.DHFInput, input)
	register(pipes.DHFOutput, output)
	register("DHF/envelope", envelope)
	register("Enrich/AddProperty", addProperty)
	register("Enrich/CreateTriple", createTriple)
	register("Enrich/PROV-O structure", provenance)
	register("Debug/Log", func(s *compiler.Step) { debug(s, "log", "info") })
	register("Debug/Trace", func(s *compiler.Step) { debug(s, "trace", "") })
}

func input(s *compiler.Step) {
	shape := compiler.Document
	if s.Function.OnMarkLogic {
		shape = compiler.Anything
	}
	s.Set(0, shape, js.Name("input"))
	s.Set(1, compiler.Plain, js.Name("uri"))
	s.Set(2, compiler.Anything, js.Name("collections"))
	s.Set(3, compiler.Anything, js.Name("permissions"))
}

func output(s *compiler.Step) {
	value := s.Raw(0)
	if value.Shape != compiler.Anything && value.Shape != compiler.Field {
		s.Line("return $0", value.Expr)
		return
	}
	s.Line("return $0", on(s, "@pipesCore.flatten($0)", "@pipesNodes.data(@pipesCore.flatten($0))", value.Expr))
}

func envelope(s *compiler.Step) {
	const headers, triples, instance, attachments, uri, collections, permissions = 0, 1, 2, 3, 4, 5, 6
	section := func(slot int) js.Expr {
		if !s.Connected(slot) {
			return js.Object()
		} else if s.Raw(slot).Shape == compiler.Record {
			return s.Data(slot)
		}
		return on(s, "@pipesCore.section($0)", "@pipesCore.section(@pipesNodes.part($0))", s.Raw(slot).Expr)
	}
	head, facts, body := section(headers), js.Array(), section(instance)
	if s.Connected(triples) {
		facts = js.F("@pipesCore.triples($0)", s.Data(triples))
	}
	if s.Connected(attachments) {
		body = js.F("@pipesCore.attached($0, $1)", body, s.Data(attachments))
	}
	value := js.F("@pipesCore.envelope($0, $1, $2)", head, facts, body)
	switch format := s.Widget(0, "json"); format {
	case "json":
	case "xml":
		s.RequireMarkLogic("an XML envelope")
		hub := s.Module.Constant("dataHub", js.F("new ($0)()", require(s, "/data-hub/5/datahub.sjs")))
		value = js.F(`$0.flow.flowUtils.makeEnvelope($1, $2, $3, "xml")`, hub, body, head, facts)
	default:
		s.Errorf(compiler.InvalidSetting, "the format must be json or xml, not %q", format)
	}
	name := uuid(s)
	if s.Connected(uri) && mayBeMissing(s, uri) {
		name = js.F("@pipesCore.isPresent($0) ? $1 : $2", s.In(uri), s.Data(uri), name)
	} else if s.Connected(uri) {
		name = s.Data(uri)
	}
	var context []js.Field
	for i, key := range []string{"collections", "permissions"} {
		if s.Connected(collections + i) {
			context = append(context, js.Field{Name: key, Value: js.F("$0 || undefined", s.Data(collections+i))})
		}
	}
	s.Set(0, compiler.Record, js.Object(
		js.Field{Name: "value", Value: value}, js.Field{Name: "uri", Value: name}, js.Field{Name: "context", Value: js.Object(context...)}))
}

// addProperty copies the object, so that branches do not see each other's keys.
func addProperty(s *compiler.Step) {
	added := js.Object(js.Field{Name: property(s, "propertyName", "Property name"), Value: s.Data(1)})
	if doc := s.Data(0); s.Connected(0) {
		if s.Raw(0).Shape != compiler.Record {
			doc = js.F("@pipesCore.record($0)", doc)
		}
		// The literal's own first character is its opening brace.
		added = js.F("{ ...$0,$1", doc, added.Text[1:])
	}
	s.Set(0, compiler.Record, added)
}

func iri(s *compiler.Step, text js.Expr) js.Expr { return on(s, "sem.iri($0)", "$0", text) }

func triple(s *compiler.Step, subject js.Expr, predicate string, object js.Expr) js.Expr {
	return on(s, "sem.triple($0)", "@pipesNodes.triple($0)", []js.Expr{subject, iri(s, js.Quote(predicate)), object})
}

func createTriple(s *compiler.Step) {
	term := func(slot, widget int) js.Expr {
		if s.Toggle(widget, true) {
			return iri(s, s.String(slot))
		}
		return on(s, "$0", "@pipesNodes.literal($0)", s.In(slot))
	}
	s.Set(0, compiler.Anything, triple(s, term(0, 0), s.Widget(1, "myPredicate"), term(1, 2)))
}

func provenance(s *compiler.Step) {
	var triples []js.Expr
	for i, relation := range []string{"DerivedFrom1", "DerivedFrom1", "DerivedFrom1", "GeneratedBy", "createdOn"} {
		if slot := i + 1; s.Connected(slot) {
			fact := triple(s, iri(s, s.String(0)), "http://www.w3.org/ns/prov#"+relation, iri(s, s.String(slot)))
			triples = append(triples, js.F("$0 && $1", s.In(slot), fact))
		}
	}
	s.Set(0, compiler.Anything, js.F("$0.filter(Boolean)", js.Array(triples...)))
}

func debug(s *compiler.Step, function, channel string) {
	const slots = 4
	args := []js.Expr{js.Quote(s.Widget(0, channel)), js.Quote(s.Widget(1, "")), js.Array(inputs(s, min(len(s.Node.Inputs), slots))...)}
	s.Do(on(s, "@marklogic."+function+"($0, $1)", "@pipesNodes."+function+"($0)", args, js.Bool(s.Toggle(2, true))))
	for slot := range slots {
		s.Set(slot, s.Raw(slot).Shape, s.Raw(slot).Expr)
	}
}

// require gives a module of the server.
func require(s *compiler.Step, path string) js.Expr {
	if f := s.Function; !slices.Contains(f.Dependencies, path) {
		f.Dependencies = append(f.Dependencies, path)
	}
	return js.F("require($0)", js.Quote(path))
}
