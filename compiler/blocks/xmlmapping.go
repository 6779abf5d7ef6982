package blocks

import (
	"strings"
	"unicode"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// xmlMapping writes the rules by which XMLParse fills its tuples: those that the XPath functions
// state, and for other attributes those that their names imply.
type xmlMapping struct {
	*compiler.Operator
	flatten, attributesName, textName, prefix string
	nullify                                   bool
}

func newXMLMapping(op *compiler.Operator) *xmlMapping {
	return &xmlMapping{
		Operator: op, flatten: op.Word("flatten", "none"), nullify: compiler.Constant(op, "nullify", false),
		attributesName: compiler.Constant(op, "attributesName", "_attrs"), textName: compiler.Constant(op, "textName", "_text"),
		prefix: compiler.Constant(op, "ignorePrefix", ""),
	}
}

func readsXML(e *code.Expr) bool {
	return e.Contains(func(part *code.Expr) bool { return part.Op == code.OutputFunction })
}

func (m *xmlMapping) triggers(paths []*code.Expr) []js.Expr {
	var rules []js.Expr
	for port, output := range m.Outputs {
		path := m.path(paths[port], true, false)
		rules = append(rules, m.tuple(path, output.Type, func(i int, attribute schema.Attribute) js.Expr {
			switch e := output.Assignments[i]; {
			case e == nil:
				return m.implied(attribute)
			case readsXML(e):
				return m.stated(e, attribute.Type)
			}
			return js.Expr{}
		}))
	}
	return rules
}

// rule starts the rule for a value of type t, which may be a list of what the path finds.
func (m *xmlMapping) rule(path string, t *schema.Type) (fields []js.Field, found *schema.Type) {
	fields = []js.Field{{Name: "path", Value: js.Quote(path)}}
	switch {
	case t.Kind != schema.List:
		return fields, t
	case t.Bound > 0:
		return append(fields, js.Field{Name: "list", Value: js.Integer(int64(t.Bound))}), t.Elem
	}
	return append(fields, js.Field{Name: "list", Value: js.Name("Infinity")}), t.Elem
}

// tuple is the rule for a tuple or a list of them. An attribute whose rule is the zero Expr keeps its default.
func (m *xmlMapping) tuple(path string, t *schema.Type, ruleOf func(int, schema.Attribute) js.Expr) js.Expr {
	fields, tuple := m.rule(path, t)
	var attributes []js.Field
	for i, attribute := range tuple.Attributes {
		if rule := ruleOf(i, attribute); rule.Text != "" {
			attributes = append(attributes, js.Field{Name: attribute.Name, Value: rule})
		}
	}
	return js.Object(append(fields, js.Field{Name: "create", Value: js.F("() => $0", m.Codec.Zero(tuple))},
		js.Field{Name: "attributes", Value: js.Object(attributes...)})...)
}

// leaf is the rule for a path that ends in text or in XML attributes.
func (m *xmlMapping) leaf(path string, t *schema.Type, pos diag.Pos) js.Expr {
	rstring := schema.Of(schema.Rstring)
	fields, found := m.rule(path, t)
	switch {
	case t == schema.MapOf(rstring, rstring) && !strings.Contains(path, "text()"):
		return js.Object(append(fields, js.Field{Name: "map", Value: js.Bool(true)})...)
	case strings.Contains(path, "@*"):
		m.Errorf(pos, "bad-schema", "all the attributes of an element (`%s`) make a map<rstring, rstring>, not %s", path, t)
	case !found.IsPrimitive():
		m.Errorf(pos, "bad-schema", "`%s` cannot fill a value of type %s", path, t)
	case found != rstring:
		fields = append(fields, js.Field{Name: "cast", Value: m.Codec.CastFunc(rstring, found)})
	}
	if m.nullify && strings.Contains(path, "@") && (t.Kind != schema.List || t.Bound == 0) {
		fields = append(fields, js.Field{Name: "missing", Value: m.Codec.Zero(found)})
	}
	return js.Object(fields...)
}

func (m *xmlMapping) implied(attribute schema.Attribute) js.Expr {
	name, t := strings.TrimPrefix(strings.Replace(attribute.Name, "_0x3a_", ":", 1), m.prefix), attribute.Type
	switch {
	case t.Kind == schema.Tuple || t.Kind == schema.List && t.Elem.Kind == schema.Tuple:
		return m.tuple(name, t, func(_ int, inner schema.Attribute) js.Expr { return m.implied(inner) })
	case name == m.textName:
		return m.leaf("text()", t, m.Pos)
	case m.flatten == "attributes":
		return m.leaf("@"+name, t, m.Pos)
	case name == m.attributesName:
		return m.leaf("@*", t, m.Pos)
	case m.flatten == "elements":
		return m.leaf(name+"/text()", t, m.Pos)
	}
	return js.Expr{}
}

// stated is the rule for a call of an XPath function, whose result is cast to t.
func (m *xmlMapping) stated(e *code.Expr, t *schema.Type) js.Expr {
	if e.Op == code.Cast {
		e = e.Args[0]
	}
	if e.Op != code.OutputFunction || (t.Kind == schema.List) != (e.Name == "XPathList") {
		m.Errorf(e.Pos, "bad-xpath", "only a call of XPath, XPathList or XPathMap, with at most one cast, can stand here").
			Hint("compute anything else in a Functor that follows")
		return js.Expr{}
	}
	path := m.path(e.Args[0], false, len(e.Args) == 1)
	if len(e.Args) == 1 {
		return m.leaf(path, t, e.Pos)
	}
	fields, found := m.rule(path, t)
	switch inner := e.Args[1]; {
	case inner.Op == code.Tuple && found.Kind == schema.Tuple:
		return m.tuple(path, t, func(_ int, a schema.Attribute) js.Expr { return m.stated(inner.Args[inner.Type.Index(a.Name)], a.Type) })
	case e.Name == "XPath":
		m.Errorf(inner.Pos, "bad-xpath", "the second argument of XPath must be a tuple literal, for an attribute that is a tuple")
		return js.Expr{}
	default:
		holder := js.Object(js.Field{Name: "value", Value: m.Codec.Zero(found)})
		return js.Object(append(fields, js.Field{Name: "create", Value: js.F("() => ($0)", holder)}, js.Field{Name: "value", Value: m.stated(inner, found)})...)
	}
}

// path checks a path, which leads to elements or else to a leaf.
func (m *xmlMapping) path(e *code.Expr, absolute, leaf bool) string {
	written, isLiteral := e.Value.(string)
	if !isLiteral {
		m.Errorf(e.Pos, "bad-xpath", "a path must be a string literal")
		return ""
	}
	path := strings.NewReplacer("child::", "", "attribute::", "@").Replace(written)
	for alternative := range strings.SplitSeq(path, "|") {
		if fault := pathFault(alternative, absolute, leaf); fault != "" {
			m.Errorf(e.Pos, "bad-xpath", "the path %q %s", alternative, fault)
		}
	}
	return path
}

func pathFault(path string, absolute, leaf bool) string {
	path, isAbsolute := strings.CutPrefix(path, "/")
	steps := strings.Split(path, "/")
	last := steps[len(steps)-1]
	switch isLeaf := last == "text()" || strings.HasPrefix(last, "@"); {
	case absolute && !isAbsolute:
		return "must start with /"
	case isAbsolute && !absolute:
		return "must be relative to the trigger"
	case leaf && !isLeaf:
		return "must end in text() or an @attribute"
	case isLeaf && !leaf:
		return "must lead to an element"
	case last == "text()" || last == "@*":
		steps = steps[:len(steps)-1]
	default:
		steps[len(steps)-1] = strings.TrimPrefix(last, "@")
	}
	for _, step := range steps {
		if !isXMLName(step) {
			return "can have only names as its steps: no //, *, dots or predicates"
		}
	}
	return ""
}

func isXMLName(name string) bool {
	for i, r := range name {
		if r < unicode.MaxASCII && !unicode.IsLetter(r) && r != '_' && r != ':' && (i == 0 || !unicode.IsDigit(r) && r != '-' && r != '.') {
			return false
		}
	}
	return name != ""
}
