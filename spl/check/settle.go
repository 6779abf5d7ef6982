package check

import (
	"slices"
	"strconv"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// settle gives every constant that is left over in e the value that its text form reads back as.
func (s *scope) settle(e *code.Expr) *code.Expr {
	switch {
	case e == nil:
	case e.Op == code.Literal:
		return s.settleLiteral(e)
	case e.Op == code.Rounded:
	case !e.Constant || isConstruction(e) || e.Contains(isLeftToRun):
		for i, arg := range e.Args {
			e.Args[i] = s.settle(arg)
		}
	case e.Op == code.Builtin && e.Name == "spl.time::createTimestamp" && len(e.Args) == 3 && s.body.enclosingFunction() != nil:
		if e.Args[2].Value != int64(0) {
			s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a constant timestamp in a function loses its machine id, and so it does here")
		}
		e.Args[2] = code.Const(int32Type, int64(0))
	case e.Op == code.Builtin && e.Type.Kind == schema.Set, e.Op != code.Default && e.Type.Holds(schema.Float32, schema.Float64, schema.Complex32, schema.Complex64,
		schema.Decimal32, schema.Decimal64, schema.Decimal128):
		return &code.Expr{Op: code.Rounded, Type: e.Type, Pos: e.Pos, Args: []*code.Expr{e}, Constant: true}
	}
	return e
}

// isLeftToRun reports whether IBM's compiler leaves an operation on constants to the running
// program. Its operands are then cut, and its result is not.
func isLeftToRun(e *code.Expr) bool {
	switch {
	case isConstruction(e):
		return false
	case e.Op == code.Cast:
		return !isFoldedCast(e.Args[0].Type, e.Type)
	}
	return slices.ContainsFunc(e.Args, func(arg *code.Expr) bool { return arg != nil && !isFoldedType(arg.Type) })
}

func isFoldedType(t *schema.Type) bool {
	return isFoldedScalar(t) || t.Is(schema.List, schema.Set) && t.Bound == 0 && t.Elem.Kind != schema.Enum && isFoldedScalar(t.Elem)
}

func isFoldedScalar(t *schema.Type) bool {
	return t.IsPrimitive() && t.Kind != schema.Blob && t.Bound == 0
}

func isFoldedCast(from, to *schema.Type) bool {
	switch {
	case from == rstringType || to == rstringType:
		return isFoldedScalar(from) && isFoldedScalar(to)
	case to.IsComplex():
		return from.Kind == schema.List
	}
	return (from.IsIntegral() || from.IsFloat() || from.Kind == schema.Enum) && (to.IsIntegral() || to.IsFloat())
}

func (s *scope) settleLiteral(e *code.Expr) *code.Expr {
	x, isFloat := e.Value.(float64)
	if !isFloat {
		return e
	}
	digits := map[schema.Kind]int{schema.Float32: 6, schema.Float64: 15}[e.Type.Kind]
	text := strconv.FormatFloat(x, 'g', digits, 64)
	rounded, _ := strconv.ParseFloat(text, 64)
	cut := *e
	if cut.Value = narrow(e.Type, rounded); x == 0 && s.operator != nil {
		// In an operator's logic, a constant -0 becomes 0.
		cut.Value = 0.0
	}
	if s.writtenFloats[e] && cut.Value != x {
		s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a %s constant keeps only %d digits, so this is %s, and so it is here", e.Type, digits, text)
	}
	return &cut
}
