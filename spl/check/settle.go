package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

var timestampType = schema.Of(schema.Timestamp)

// settle gives every constant that is left over in e the value that its text form reads back as.
func (s *scope) settle(e *code.Expr) *code.Expr {
	switch {
	case e == nil:
	case e.Op == code.Literal:
		return s.settleLiteral(e)
	case e.Op == code.Rounded:
	case isConstruction(e) || !isFolded(e):
		for i, arg := range e.Args {
			e.Args[i] = s.settle(arg)
		}
	case (e.Type == timestampType || e.Type == schema.ListOf(timestampType)) && s.body.enclosingFunction() != nil && e.Contains(setsMachineID):
		s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams a constant timestamp in a function loses its machine id, and so it does here")
		return withoutMachineID(e)
	case e.Op == code.Builtin && e.Type.Kind == schema.Set, e.Op != code.Default && e.Type.Holds(schema.Float32, schema.Float64, schema.Complex32, schema.Complex64,
		schema.Decimal32, schema.Decimal64, schema.Decimal128):
		return s.rounded(e)
	}
	return e
}

func (s *scope) rounded(e *code.Expr) *code.Expr {
	rounded := &code.Expr{Op: code.Rounded, Type: e.Type, Pos: e.Pos, Args: []*code.Expr{e}, Constant: true}
	if s.operator != nil {
		rounded.Name = code.Loaded
	}
	return rounded
}

// setsMachineID reports whether e may itself give a timestamp a machine id other than 0.
func setsMachineID(e *code.Expr) bool {
	if e.Op == code.Cast && e.Type.Kind == schema.Timestamp {
		text, _ := e.Args[0].Value.(string)
		return e.Args[0].Op != code.Literal || strings.Count(text, ",") == 2 && !strings.HasSuffix(text, ",0)")
	}
	return e.Op == code.Builtin && e.Name == "spl.time::createTimestamp" && len(e.Args) == 3 && e.Args[2].Value != int64(0)
}

// withoutMachineID adds a timestamp, or each of a list, to zero: a sum has the id of its left side.
func withoutMachineID(e *code.Expr) *code.Expr {
	zero := &code.Expr{Op: code.Default, Type: timestampType, Pos: e.Pos}
	sum := &code.Expr{Op: code.Binary, Name: "+", Type: e.Type, Pos: e.Pos, Args: []*code.Expr{zero, e}}
	if e.Type.Kind == schema.List {
		sum.Op = code.Mapped
	}
	return sum
}

// isFolded reports whether IBM's compiler works out the value of e.
func isFolded(e *code.Expr) bool { return e.Constant && !e.Contains(isLeftToRun) }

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
	if e.Type.IsDecimal() && changesWhenPrinted(e.Value.(string)) {
		return s.rounded(e)
	}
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

// changesWhenPrinted reports whether a decimal may read back as another: 1e3 becomes 1000, and
// zeros just after the point use up digits.
func changesWhenPrinted(numeral string) bool {
	digits := strings.TrimLeft(numeral, "-0")
	return strings.ContainsAny(digits, "eE") || strings.HasPrefix(digits, ".0") && len(digits) > 8
}
