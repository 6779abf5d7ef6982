package check

import (
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

func (s *scope) prefix(e *syntax.Prefix) *code.Expr {
	operand := s.value(e.Operand)
	if e.Op == "!" {
		operand = s.typeAs(operand, booleanType)
	}
	switch t := operand.Type; {
	case anyInvalid(operand):
		return operand
	case e.Op == "++" || e.Op == "--":
		return s.step(code.Increment, e.Op, operand, e.Pos)
	case e.Op == "!" && t == booleanType, e.Op == "-" && t.IsNumeric(), e.Op == "~" && t.IsIntegral(), t == voidType && s.lenient:
		return s.node(code.Unary, e.Op, t, e.Pos, operand)
	}
	return s.fail(e.Pos, "type-mismatch", "`%s` cannot be applied to %s", e.Op, operand.Type)
}

func (s *scope) postfix(e *syntax.Postfix) *code.Expr {
	operand := s.value(e.Operand)
	optional := operand.Type.Kind == schema.Optional
	switch {
	case operand.Type.Kind == schema.Null && !s.requireTypedNulls(operand):
		return invalid()
	case anyInvalid(operand), e.Op == "!" && !optional:
		return operand
	case e.Op == "!":
		return s.node(code.Unwrap, "", operand.Type.Elem, e.Pos, operand)
	case e.Op == "??" && optional:
		return s.node(code.IsPresent, "", booleanType, e.Pos, operand)
	case e.Op == "??":
		return s.literal(booleanType, true, e.Pos)
	}
	return s.step(code.PostStep, e.Op, operand, e.Pos)
}

func (s *scope) step(op code.Op, written string, place *code.Expr, pos syntax.Pos) *code.Expr {
	if !place.Type.IsNumeric() {
		return s.fail(pos, "type-mismatch", "`%s` needs a number, but this is %s", written, place.Type)
	}
	s.requireMutable(place, pos)
	return s.node(op, written[:1], place.Type, pos, place)
}

func (s *scope) infix(e *syntax.Infix) *code.Expr {
	left, ofRight := s.value(e.Left), s
	if decides(left, e.Op) {
		ofRight = s.child()
		ofRight.unreached = true
	}
	right := ofRight.value(e.Right)
	if e.Op == "&&" || e.Op == "||" {
		left, right = s.typeAs(left, booleanType), s.typeAs(right, booleanType)
	} else if e.Op != "in" {
		left, right = s.typeAs(left, right.Type), s.typeAs(right, left.Type)
	}
	switch {
	case anyInvalid(left, right):
		return invalid()
	case left.Type == voidType || right.Type == voidType:
		if !s.lenient {
			return s.failUntyped(map[bool]*code.Expr{true: left, false: right}[isUntyped(left)])
		}
		// The expression is the operator's to interpret.
		return &code.Expr{Op: code.Binary, Name: e.Op, Type: voidType, Pos: s.file.At(e.Pos), Args: []*code.Expr{left, right}}
	case e.Op == "=":
		s.requireMutable(left, e.Pos)
		return s.node(code.Assign, "", voidType, e.Pos, left, s.require(right, left.Type, e.Right.Position(), "the value assigned"))
	case left.Type.Kind == schema.Null && right.Type.Kind == schema.Null:
		return s.fail(e.Pos, "type-mismatch", "both sides of `%s` are null, which has no type of its own", e.Op)
	case e.Op == "?:":
		return s.orElse(left, right, e)
	case e.Op == "in":
		return s.membership(left, right, e)
	case strings.HasSuffix(e.Op, "=") && !isComparison(strings.TrimPrefix(e.Op, ".")):
		s.requireMutable(left, e.Pos)
		updated := s.binary(strings.TrimSuffix(e.Op, "="), &code.Expr{Op: code.Previous, Type: left.Type}, right, e.Pos)
		return s.node(code.Update, e.Op, voidType, e.Pos, left, s.require(updated, left.Type, e.Pos, "the result"))
	}
	return s.binary(e.Op, left, right, e.Pos)
}

func (s *scope) orElse(optional, fallback *code.Expr, e *syntax.Infix) *code.Expr {
	if optional.Type.Kind == schema.Null && !s.requireTypedNulls(optional) {
		return invalid()
	}
	if optional.Type.Kind != schema.Optional {
		s.warnf(e.Pos, "ibm-slip", "the left side of `?:` is not optional, so on IBM Streams the result is always the right side, and so it is here")
		return fallback
	}
	fallback = s.require(fallback, optional.Type.Elem, e.Right.Position(), "the default")
	return s.node(code.OrElse, "", fallback.Type, e.Pos, optional, fallback)
}

func (s *scope) membership(element, collection *code.Expr, e *syntax.Infix) *code.Expr {
	t := collection.Type
	if !t.IsCollection() {
		return s.fail(e.Pos, "type-mismatch", "`in` needs a list, a set or a map on its right, but this is %s", t)
	}
	member := t.Parts()[0]
	return s.node(code.In, "", booleanType, e.Pos, s.require(element, member, e.Left.Position(), "the value looked for"), collection)
}

func isComparison(op string) bool {
	return op == "==" || op == "!=" || op == "<" || op == "<=" || op == ">" || op == ">="
}

// scalarResult is the table of binary operators. It returns nil if op does not take these types.
func scalarResult(op string, left, right *schema.Type) *schema.Type {
	var allowed bool
	switch op {
	case "<<", ">>":
		allowed, right = left.IsIntegral() && right.IsIntegral(), left
	case "+":
		allowed = left.IsNumeric() || left.IsString() || left.Kind == schema.Timestamp
	case "-":
		allowed = left.IsNumeric() || left.Kind == schema.Timestamp
	case "*", "/":
		allowed = left.IsNumeric()
	case "%", "^":
		allowed = left.IsIntegral()
	case "&", "|":
		allowed = left.IsIntegral() || left == booleanType
	case "&&", "||":
		allowed = left == booleanType
	case "==", "!=":
		allowed = left.Kind != schema.XML
	default:
		allowed = left.IsOrdered()
	}
	switch {
	case !allowed || left != right:
		return nil
	case isComparison(op):
		return booleanType
	}
	return left
}

func (s *scope) binary(written string, left, right *code.Expr, pos syntax.Pos) *code.Expr {
	op, dotted := strings.CutPrefix(written, ".")
	if common := join(left.Type, right.Type); common != nil && (written == "==" || written == "!=") {
		if l, r := s.promote(left, common), s.promote(right, common); l != nil && r != nil {
			left, right = l, r
		}
	}
	l, r := left.Type, right.Type
	mappable := func(t *schema.Type) bool { return t.Is(schema.List, schema.Map) && op != "&&" && op != "||" }
	var shape, result *schema.Type
	switch {
	case dotted:
		if mappable(l) && mappable(r) && l.WithElem(r.Elem) == r {
			shape, result = l, scalarResult(op, l.Elem, r.Elem)
		}
	case scalarResult(op, l, r) != nil:
		return s.node(code.Binary, op, scalarResult(op, l, r), pos, left, right)
	case mappable(l) && (!r.IsCollection() || r == l.Elem):
		shape, result = l, scalarResult(op, l.Elem, r)
	case mappable(r) && (!l.IsCollection() || l == r.Elem):
		shape, result = r, scalarResult(op, l, r.Elem)
	}
	if result != nil {
		return s.node(code.Mapped, op, shape.WithElem(result), pos, left, right)
	}
	s.errorf(pos, "type-mismatch", "`%s` cannot be applied to %s and %s", written, l, r).Hint(s.operandHint(op, l, r))
	return invalid()
}

func (s *scope) operandHint(op string, left, right *schema.Type) string {
	switch {
	case left.Kind == schema.Optional:
		return s.conversionHint(left, left.Elem)
	case op == "%" && left.IsFloat():
		return "use `fmod` for the remainder of floats"
	case left.Kind == schema.List && left == right && op == "+":
		return "use `concat` to join lists, or `.+` to add their elements"
	case left == right:
		return ""
	case right.IsString() || right.IsFloat() && left.IsIntegral():
		return s.conversionHint(left, right)
	}
	return s.conversionHint(right, left)
}

// requireMutable checks that e is a place that may be changed.
func (s *scope) requireMutable(e *code.Expr, pos syntax.Pos) {
	root, _ := e.Root()
	switch {
	case anyInvalid(e):
	case e.Op == code.Index && e.Args[0].Type.IsString():
		s.errorf(pos, "immutable", "a string cannot be changed in place").Hint("build a new one from slices")
	case root.Op != code.Variable:
		s.errorf(pos, "immutable", "only a variable, or an attribute or element of one, can be changed")
	case root.Var.Storage == code.Input && !root.Var.Mutable:
		s.errorf(pos, "immutable", "the input tuple can be changed only in a Custom")
	case !root.Var.Mutable:
		s.errorf(pos, "immutable", "`%s` cannot be changed, because it is not declared `mutable`", root.Var.Name).See(root.Var.Pos, "declared here")
	case s.body != nil && s.body.iterated[root.Var] > 0:
		s.errorf(pos, "immutable", "`%s` cannot be changed while a `for` loop goes through it", root.Var.Name).Hint("loop over a copy")
	}
}
