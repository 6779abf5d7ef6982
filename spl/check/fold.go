package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// IBM's compiler evaluates constant expressions at full precision, and then writes what is left
// over as text, which cuts floats to 15 or 6 digits. Here fold marks what is constant and
// evaluates the scalar part of it; settle does the cutting. A constant that fold leaves alone is
// computed, and then cut, by the generated code, so no builtin is written twice.

var foldedOps = []code.Op{
	code.Default, code.Attribute, code.Index, code.Slice, code.Unary, code.Binary, code.Mapped, code.In, code.Conditional,
	code.Cast, code.IsPresent, code.Unwrap, code.OrElse, code.List, code.Set, code.Map, code.Tuple,
}

func allConstant(args []*code.Expr) bool {
	return !slices.ContainsFunc(args, func(arg *code.Expr) bool { return arg != nil && !arg.Constant })
}

func (s *scope) fold(e *code.Expr) *code.Expr {
	if e.Type.IsInvalid() || anyInvalid(e.Args...) {
		return invalid()
	}
	if sum := withoutZero(e); sum != nil {
		return sum
	}
	if decided := decidedValue(e); decided != nil {
		return decided
	}
	if e.Constant = slices.Contains(foldedOps, e.Op) && allConstant(e.Args); !e.Constant || s.unreached {
		return e
	}
	if e.Op == code.Index && e.Args[0].Op == code.List && e.Args[1].Op == code.Literal {
		elements, i := e.Args[0].Args, e.Args[1].Value.(int64)
		if i < 0 || i >= int64(len(elements)) {
			s.errorAt(e.Pos, "constant-fails", "the index %d is outside this list of %d", i, len(elements))
			return invalid()
		}
		return elements[i]
	}
	if e.Op == code.Binary && (e.Name == "/" || e.Name == "%") && e.Args[1].Value == int64(0) {
		s.errorAt(e.Pos, "constant-fails", "this divides by zero")
		return invalid()
	}
	if value := evaluate(e); value != nil {
		return &code.Expr{Op: code.Literal, Type: e.Type, Pos: e.Pos, Value: value, Constant: true}
	}
	return s.asEvaluated(e)
}

// asEvaluated rewrites the constants that IBM's compiler works out otherwise than its runtime would.
func (s *scope) asEvaluated(e *code.Expr) *code.Expr {
	switch int64Type := schema.Of(schema.Int64); {
	case e.Op == code.Cast && e.Args[0].Type.IsFloat() && e.Type.IsIntegral() && e.Type != int64Type && isFolded(e):
		e.Args[0] = s.castTo(e.Args[0], int64Type)
		return s.fold(e)
	case e.Op == code.Mapped && (e.Name == "<<" || e.Name == ">>") && e.Args[0].Type == e.Args[1].Type && isFolded(e):
		s.Diags.Warnf(e.Pos, "ibm-slip", "on IBM Streams `.%s` between two constant lists gives the remainders, as `.%%` does, and so it does here", e.Name).
			Hint("put one of the lists in a variable first")
		e.Name = "%"
	}
	return e
}

// decidedValue returns the constant that a first operand makes of ?, && or ||, whatever the rest is.
func decidedValue(e *code.Expr) *code.Expr {
	switch {
	case e.Op == code.Conditional && e.Args[0].Op == code.Literal:
		if chosen := e.Args[map[any]int{true: 1, false: 2}[e.Args[0].Value]]; chosen.Constant {
			return chosen
		}
	case e.Op == code.Binary && decides(e.Args[0], e.Name):
		return e.Args[0]
	}
	return nil
}

// decides reports whether the right side of an operator is never evaluated.
func decides(left *code.Expr, op string) bool {
	return left.Op == code.Literal && (op == "&&" && left.Value == false || op == "||" && left.Value == true)
}

// withoutZero reduces x + 0.0 to x, as IBM's compiler does, so that -0 survives it.
func withoutZero(e *code.Expr) *code.Expr {
	if e.Op != code.Binary || e.Name != "+" || allConstant(e.Args) {
		return nil
	}
	for i, arg := range e.Args {
		if other := e.Args[1-i]; arg.Value == 0.0 && other.Op != code.Previous {
			return other
		}
	}
	return nil
}

// evaluate returns the value of an operation on scalar literals, or nil if it is left for later.
func evaluate(e *code.Expr) any {
	for _, arg := range e.Args {
		if arg == nil || arg.Op != code.Literal || arg.Type.Bound > 0 {
			return nil
		}
	}
	switch e.Op {
	case code.Unary:
		return evaluateUnary(e.Name, e.Type, e.Args[0].Value)
	case code.Binary:
		return evaluateBinary(e.Name, e.Args[0].Type, e.Args[0].Value, e.Args[1].Value)
	case code.Cast:
		return evaluateCast(e.Args[0].Type, e.Type, e.Args[0].Value)
	}
	return nil
}

// wrap keeps the low bits of n that the integer type t holds.
func wrap(t *schema.Type, n int64) int64 {
	spare := 64 - t.Bits()
	if t.IsSigned() {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}

func narrow(t *schema.Type, x float64) float64 {
	if t.Kind == schema.Float32 {
		return float64(float32(x))
	}
	return x
}

func evaluateUnary(op string, t *schema.Type, value any) any {
	switch v := value.(type) {
	case bool:
		return !v
	case float64:
		return -v
	case int64:
		if op == "~" {
			return wrap(t, ^v)
		}
		return wrap(t, -v)
	}
	return nil
}

func evaluateBinary(op string, t *schema.Type, left, right any) any {
	switch {
	case t.IsSigned():
		return evaluateIntegers(op, t, left.(int64), right.(int64))
	case t.IsIntegral():
		return evaluateIntegers(op, t, uint64(left.(int64)), uint64(right.(int64)))
	case t.IsFloat():
		return evaluateFloats(op, t, left.(float64), right.(float64))
	case t.IsString() && op == "+":
		if len(left.(string))+len(right.(string)) > maxFoldedString {
			return nil
		}
		return left.(string) + right.(string)
	case t.IsString():
		return compare(op, left.(string), right.(string))
	case op == "&&" || op == "&":
		return left.(bool) && right.(bool)
	case op == "||" || op == "|":
		return left.(bool) || right.(bool)
	case t.Is(schema.Boolean, schema.Enum) && (op == "==" || op == "!="):
		return (left == right) == (op == "==")
	}
	return nil
}

func compare[T cmp.Ordered](op string, a, b T) bool {
	return map[string]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op]
}

func evaluateIntegers[T int64 | uint64](op string, t *schema.Type, a, b T) any {
	var result T
	switch shift := uint(b) % uint(max(t.Bits(), 32)); op {
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	case "/":
		result = a / b
	case "%":
		result = a % b
	case "&":
		result = a & b
	case "|":
		result = a | b
	case "^":
		result = a ^ b
	case "<<":
		result = a << shift
	case ">>":
		result = a >> shift
	default:
		return compare(op, a, b)
	}
	return wrap(t, int64(result))
}

func evaluateFloats(op string, t *schema.Type, a, b float64) any {
	if isComparison(op) {
		return compare(op, a, b)
	}
	result := narrow(t, map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b}[op])
	if math.IsNaN(result) {
		// Its sign is the processor's.
		return nil
	}
	return result
}

func evaluateCast(from, to *schema.Type, value any) any {
	n, integral := value.(int64)
	x, float := value.(float64)
	switch {
	case integral && to.IsIntegral():
		return wrap(to, n)
	case integral && to.IsFloat() && -1<<53 < n && n < 1<<53 && (n >= 0 || from.IsSigned()):
		return narrow(to, float64(n))
	case integral && to == rstringType && (n >= 0 || from.IsSigned()):
		return strconv.FormatInt(n, 10)
	case float && to.IsFloat():
		return narrow(to, x)
	case float && to.IsIntegral() && math.Abs(x) < 1<<63:
		return wrap(to, int64(x))
	case from.Kind == schema.Enum && to.IsIntegral():
		return wrap(to, int64(slices.Index(from.Values, value.(string))))
	case from.Is(schema.Enum, schema.Boolean, schema.Ustring) && to == rstringType:
		return fmt.Sprint(value)
	case from == rstringType:
		return parsePlain(to, value.(string))
	}
	return nil
}

// parsePlain casts a string that is written in the plainest way, and returns nil for any other.
func parsePlain(to *schema.Type, text string) any {
	switch {
	case to.Kind == schema.Ustring && utf8.ValidString(text):
		return text
	case to == booleanType && (text == "true" || text == "false"):
		return text == "true"
	case to.IsSigned(), to.IsIntegral() && !strings.HasPrefix(text, "-"), to.IsFloat() && strings.Trim(text, "-.0123456789") == "":
		if value, err := parseNumber(to, text); err == nil {
			return value
		}
	}
	return nil
}
