package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)([sufd]?)([bhwlq]?)([sufd]?)$`)
})

var (
	suffixKinds  = map[string]string{"s": "int", "u": "uint", "f": "float", "d": "decimal"}
	suffixWidths = map[string]string{"b": "8", "h": "16", "w": "32", "l": "64", "q": "128"}
)

func (s *scope) number(e *syntax.Number) *code.Expr {
	if strings.HasPrefix(e.Text, "0x") {
		return s.hexNumber(e)
	}
	if n, err := strconv.ParseInt(e.Text, 10, 32); err == nil && strconv.FormatInt(n, 10) == e.Text {
		return s.literal(int32Type, n, e.Pos)
	}
	m := numberPattern().FindStringSubmatch(e.Text)
	if m == nil || m[2] != "" && m[4] != "" {
		return s.fail(e.Pos, "bad-literal", "`%s` is not a number: there are no leading zeros, and a suffix is one of s, u, f, d and one of b, h, w, l, q", e.Text)
	}
	digits, kind, width := m[1], suffixKinds[m[2]+m[4]], suffixWidths[m[3]]
	whole := !strings.ContainsAny(digits, ".eE")
	if kind == "" {
		kind = map[bool]string{true: "int", false: "float"}[whole]
	}
	if width == "" {
		width = map[bool]string{true: "32", false: "64"}[strings.HasSuffix(kind, "int")]
	}
	t := schema.Of(schema.KindNamed(kind + width))
	if t.IsInvalid() || t.IsIntegral() && !whole {
		return s.fail(e.Pos, "bad-literal", "`%s` would be of type %s%s, which it cannot be", e.Text, kind, width)
	}
	value, err := parseNumber(t, digits)
	if err != nil {
		d := s.errorf(e.Pos, "bad-literal", "`%s` does not fit in %s", e.Text, t)
		if _, err := strconv.ParseInt(e.Text, 10, 64); err == nil {
			d.Hint("write `" + e.Text + "l` for an int64")
		}
		return invalid()
	}
	literal := s.literal(t, value, e.Pos)
	if t.IsFloat() {
		s.writtenFloats[literal] = true
	}
	return literal
}

func parseNumber(t *schema.Type, digits string) (any, error) {
	switch {
	case t.IsSigned():
		return strconv.ParseInt(digits, 10, t.Bits())
	case t.IsIntegral():
		magnitude, negative := strings.CutPrefix(digits, "-")
		n, err := strconv.ParseUint(magnitude, 10, t.Bits())
		if negative {
			n = -n
		}
		return wrap(t, int64(n)), err
	case t.Kind == schema.Float32:
		return strconv.ParseFloat(digits, 32)
	case t.Kind == schema.Float64:
		return strconv.ParseFloat(digits, 64)
	}
	return digits, nil
}

// hexNumber takes the width from the count of digits, so 0xff is the int8 -1.
func (s *scope) hexNumber(e *syntax.Number) *code.Expr {
	digits, unsigned := strings.CutSuffix(e.Text[len("0x"):], "u")
	kind := schema.Uint8
	if !unsigned {
		digits, kind = strings.TrimSuffix(digits, "s"), schema.Int8
	}
	n, err := strconv.ParseUint(digits, 16, 64)
	if err != nil || len(digits) > 16 {
		return s.fail(e.Pos, "bad-literal", "`%s` is not a number: 0x takes 1 to 16 hex digits, and then perhaps s or u", e.Text)
	}
	for capacity := 2; capacity < len(digits); capacity *= 2 {
		kind++
	}
	return s.literal(schema.Of(kind), wrap(schema.Of(kind), int64(n)), e.Pos)
}

func (s *scope) stringLiteral(e *syntax.String) *code.Expr {
	switch e.Suffix {
	case 'u':
		return s.literal(schema.Of(schema.Ustring), strings.ToValidUTF8(e.Value, "\ufffd"), e.Pos)
	case 'x':
		return s.xmlLiteral(e)
	}
	return s.literal(rstringType, e.Value, e.Pos)
}

func (s *scope) word(e *syntax.Word) *code.Expr {
	if e.Text == "null" {
		return s.literal(schema.Of(schema.Null), nil, e.Pos)
	}
	return s.literal(booleanType, e.Text == "true", e.Pos)
}

// isEmptyLiteral reports whether e is [] or {}, which has a type only where one is supplied.
func isEmptyLiteral(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.ListLiteral:
		return len(e.Elements) == 0
	case *syntax.CurlyLiteral:
		return len(e.Elements) == 0
	}
	return false
}

func (s *scope) emptyLiteral(e syntax.Expr, want *schema.Type) *code.Expr {
	_, square := e.(*syntax.ListLiteral)
	text := map[bool]string{true: "[]", false: "{}"}[square]
	switch {
	case want == nil && s.lenient:
		return s.symbol(text, e.Position())
	case want == nil:
		s.errorf(e.Position(), "untyped-literal", "`%s` has no type here", text).
			Hint("give it one with a cast, as in `(" + map[bool]string{true: "list", false: "set"}[square] + "<int32>)" + text + "`")
	case want.Kind == schema.Optional:
		return s.promote(s.emptyLiteral(e, want.Elem), want)
	case square && want.Is(schema.List, schema.Blob), !square && want.Is(schema.Set, schema.Map, schema.Tuple):
		return s.node(code.Default, "", want, e.Position())
	case !want.IsInvalid():
		s.errorf(e.Position(), "type-mismatch", "`%s` cannot be of type %s", text, want)
	}
	return invalid()
}

func (s *scope) listLiteral(e *syntax.ListLiteral) *code.Expr {
	elements, t := s.elements(e.Elements, "elements of a list")
	return s.node(code.List, "", schema.ListOf(t), e.Pos, elements...)
}

func (s *scope) curlyLiteral(e *syntax.CurlyLiteral) *code.Expr {
	if e.Values != nil {
		keys, keyType := s.elements(e.Elements, "keys of a map")
		values, valueType := s.elements(e.Values, "values of a map")
		var args []*code.Expr
		for i := range keys {
			args = append(args, keys[i], values[i])
		}
		return s.node(code.Map, "", schema.MapOf(keyType, valueType), e.Pos, inKeyOrder(args, 2)...)
	}
	if name, _ := attributeAssignment(e.Elements[0]); name == nil {
		elements, t := s.elements(e.Elements, "elements of a set")
		return s.node(code.Set, "", schema.SetOf(t), e.Pos, inKeyOrder(elements, 1)...)
	}
	var attributes []schema.Attribute
	var values []*code.Expr
	for _, element := range e.Elements {
		name, written := attributeAssignment(element)
		if name == nil {
			return s.fail(element.Position(), "bad-literal", "each part of a tuple literal must be `name = value`")
		}
		if name.Name[0] == '$' {
			return s.fail(name.Pos, "bad-literal", "a composite parameter cannot name an attribute of a tuple literal")
		}
		if slices.ContainsFunc(attributes, func(a schema.Attribute) bool { return a.Name == name.Name }) {
			return s.fail(name.Pos, "duplicate-name", "the tuple has two attributes named `%s`", name.Name)
		}
		value := s.value(written)
		attributes, values = append(attributes, schema.Attribute{Name: name.Name, Type: value.Type}), append(values, value)
	}
	return s.node(code.Tuple, "", schema.TupleOf(attributes...), e.Pos, values...)
}

func attributeAssignment(e syntax.Expr) (*syntax.Name, syntax.Expr) {
	if infix, ok := e.(*syntax.Infix); ok && infix.Op == "=" {
		if name, ok := infix.Left.(*syntax.Name); ok && name.Namespace == "" {
			return name, infix.Right
		}
	}
	return nil, nil
}

// elements checks expressions that must have one type, and returns it.
func (s *scope) elements(written []syntax.Expr, what string) ([]*code.Expr, *schema.Type) {
	elements := s.values(written)
	return elements, s.unify(elements, written, what)
}

// unify promotes expressions to one type, and returns it.
func (s *scope) unify(elements []*code.Expr, written []syntax.Expr, what string) *schema.Type {
	if anyInvalid(elements...) {
		return invalidType
	}
	common := elements[0].Type
	for i, element := range elements {
		joined := join(common, element.Type)
		if joined == nil && !s.lenient {
			s.errorf(written[i].Position(), "type-mismatch", "the %s must have one type, but this is %s and the first is %s", what, element.Type, common)
			return invalidType
		}
		if joined != nil {
			common = joined
		}
	}
	for i, element := range elements {
		if promoted := s.promote(element, common); promoted != nil {
			elements[i] = promoted
		}
	}
	return common
}
