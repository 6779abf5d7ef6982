package core

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/script"
)

func init() { register("Transform/xpath", xpath) }

func xpath(s *compiler.Step) {
	path := s.Widget(0, "")
	var namespaces []js.Field
	if list := strings.TrimSpace(s.Widget(1, "")); list != "" {
		words := strings.Split(list, ",")
		if len(words)%2 != 0 {
			s.Errorf(compiler.InvalidSetting, "the namespaces must be pairs, as in prefix,uri,prefix,uri")
			return
		}
		for pair := range slices.Chunk(words, 2) {
			namespaces = append(namespaces, js.Field{Name: strings.TrimSpace(pair[0]), Value: js.Quote(strings.TrimSpace(pair[1]))})
		}
	}
	checkPath(s, path)
	s.Set(0, compiler.Anything, on(s, "@marklogic.xpath($0, $1, $2)", "@pipesNodes.xpath($0, $1)", s.In(0), js.Quote(path), js.Object(namespaces...)))
}

func checkPath(s *compiler.Step, path string) {
	if s.Function.OnMarkLogic {
		return
	}
	if err := script.CheckXPath(path); err != nil {
		s.Errorf(compiler.NeedsMarkLogic, "the path %.200q is not in the part of XPath that runs without a MarkLogic server: %v", path, err).
			Hint("if the path is right, build it with --target dhf")
	}
}

// model reads a model's fields from a document, or takes them from its inputs, and gives them
// one by one, or as an object. The model's options decide which, and with that the slots.
func model(s *compiler.Step) {
	m := s.Node.Settings.Model
	slots := func(option string, count int, next *int) int {
		if !m.Has(option) {
			return -1
		}
		*next += count
		return *next - count
	}
	var in, out int
	uri, node, given := slots("getByUri", 1, &in), slots("nodeInput", 1, &in), slots("fieldsInputs", len(m.Fields), &in)
	built, each := slots("nodeOutput", 2, &out), slots("fieldsOutputs", len(m.Fields), &out)

	r := &fieldReader{Step: s, objects: map[string]js.Expr{}}
	if node >= 0 {
		r.source = s.Raw(node).Expr
	}
	if uri >= 0 && s.Connected(uri) {
		s.RequireMarkLogic("reading a document by its URI")
		r.source = js.F("fn.doc($0)", s.String(uri))
	}
	if r.source.Text != "" && s.Function.OnMarkLogic {
		r.source = s.Temp("source", js.F("@marklogic.source($0)", r.source))
	}
	builds := built >= 0 && s.Used(built)
	var fields []js.Field
	var values []js.Expr
	for i, field := range m.Fields {
		value, data := compiler.Value{Expr: js.Name("undefined")}, js.Expr{}
		shown := each >= 0 && s.Used(each+i)
		if given >= 0 && s.Connected(given+i) {
			value, data, values = s.Raw(given+i), s.Data(given+i), append(values, s.Raw(given+i).Expr)
		} else if r.source.Text != "" && (shown || builds) {
			value = r.read(field.Path)
			data = on(s, "$0", "@pipesNodes.data($0)", value.Expr)
		}
		if shown {
			s.Set(each+i, value.Shape, value.Expr)
		}
		if data.Text != "" {
			fields = append(fields, js.Field{Name: field.Name, Value: data})
		}
	}
	if built < 0 {
		return
	}
	object := js.Object(fields...)
	if s.Toggle(0, true) {
		info := js.Object(js.Field{Name: "title", Value: js.Quote(m.Collection)}, js.Field{Name: "version", Value: js.Quote("0.0.1")})
		object = js.Object(js.Field{Name: m.Collection, Value: object}, js.Field{Name: "info", Value: info})
	}
	s.Set(built, compiler.Record, object)
	s.Set(built+1, compiler.Anything, on(s, "@marklogic.provenance($0)", "[]", values))
}

type fieldReader struct {
	*compiler.Step
	source js.Expr
	// objects holds the variable for each object that fields are read from, by its keys.
	objects map[string]js.Expr
}

// read gives a field. Where its path is plain keys, the usual case of a scalar is a property read.
func (r *fieldReader) read(path string) compiler.Value {
	if r.Function.OnMarkLogic {
		return compiler.Value{Expr: js.F("@marklogic.field($0, $1)", r.source, js.Quote(path))}
	}
	field := js.F("@pipesNodes.field($0, $1)", r.source, js.Quote(path))
	keys, textOnly := plainKeys(path)
	if keys == nil {
		if name, ok := strings.CutPrefix(path, "//"); !ok || !isName(name) {
			checkPath(r.Step, "."+path)
		}
		return compiler.Value{Expr: field, Shape: compiler.Field}
	}
	var above []js.Expr
	for _, key := range keys[:len(keys)-1] {
		above = append(above, js.Quote(key))
	}
	list := js.Array(above...)
	if _, known := r.objects[list.Text]; !known {
		r.objects[list.Text] = r.Temp("object"+strconv.Itoa(len(r.objects)), js.F("@pipesNodes.objectAt($0, $1)", r.source, r.Module.Constant("keys", list)))
	}
	leaf := "@pipesNodes.leaf($0) ?? $1"
	if textOnly {
		leaf = "@pipesNodes.textLeaf($0) ?? $1"
	}
	return compiler.Value{Expr: js.F(leaf, js.Property(r.objects[list.Text], keys[len(keys)-1]), field), Shape: compiler.Field}
}

// plainKeys returns the keys of a path such as /a/node('b c')/text('d'), or nil for any other path.
func plainKeys(path string) (keys []string, textOnly bool) {
	steps, ok := strings.CutPrefix(path, "/")
	for step := range strings.SplitSeq(steps, "/") {
		kind, key, quoted := strings.Cut(step, "('")
		key, closed := strings.CutSuffix(key, "')")
		switch {
		case !ok || textOnly:
			return nil, false
		case isName(step):
			keys = append(keys, step)
		case quoted && closed && !strings.Contains(key, "'") && (kind == "node" || kind == "text"):
			keys, textOnly = append(keys, key), kind == "text"
		default:
			return nil, false
		}
	}
	return keys, textOnly
}

func isName(step string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return strings.IndexAny(step, letters) == 0 && strings.Trim(step, letters+"0123456789-.") == ""
}
