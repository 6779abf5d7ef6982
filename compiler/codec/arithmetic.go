package codec

import (
	"strconv"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

var operationNames = map[string]string{
	"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder",
	"&": "and", "|": "or", "^": "xor", "<<": "shiftLeft", ">>": "shiftRight",
}

func init() {
	for op, name := range operationNames {
		register(name, "a b", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.Binary(op, t, args[0], args[1]) })
	}
}

// OperatorName is a word for a binary operator, to build names from.
func OperatorName(op string) string {
	return operationNames[op] + map[string]string{"==": "equal", "!=": "unequal", "<": "below", "<=": "atMost", ">": "above", ">=": "atLeast"}[op]
}

// Binary writes a binary operator on a scalar type. The count of a shift is a number.
func (c *Codec) Binary(op string, t *schema.Type, a, b js.Expr) js.Expr {
	name, arithmetic := operationNames[op]
	switch {
	case op == "&&" || op == "||":
		return js.F("$0 "+op+" $1", a, b)
	case !arithmetic:
		return c.Compare(op, t, a, b)
	case t.Kind == schema.Boolean:
		return js.F("Boolean($0 "+op+" $1)", a, b)
	case isObject(t):
		return js.F(Home(t)+"."+name+"($0, $1)", a, b)
	case isWide(t) && (op == "+" || op == "-" || op == "*" || op == "<<"):
		return wrap(t, js.F("@int64."+name+"($0, $1)", a, b))
	case isWide(t):
		return js.F("@int64."+name+"($0, $1)", a, b)
	case t.IsIntegral():
		return integerBinary(op, t, a, b)
	}
	return Truncate(t, wrap(t, js.F("$0 "+op+" $1", a, b)))
}

func integerBinary(op string, t *schema.Type, a, b js.Expr) js.Expr {
	divisor, _ := strconv.Atoi(b.Text)
	switch {
	case (op == "/" || op == "%") && divisor <= 0:
		return narrow(t, js.F("@integer."+operationNames[op]+"($0, $1)", a, b))
	case op == "*":
		return narrow(t, js.F("Math.imul($0, $1)", a, b))
	case op == ">>" && !t.IsSigned():
		return js.F("$0 >>> $1", a, b)
	case op == "<<", t.Kind == schema.Uint32 && (op == "&" || op == "|" || op == "^"):
		return narrow(t, js.F("$0 "+op+" $1", a, b))
	case op == ">>" || op == "&" || op == "|" || op == "^", op == "%" && !t.IsSigned():
		return js.F("$0 "+op+" $1", a, b)
	}
	return wrap(t, js.F("$0 "+op+" $1", a, b))
}

// wrap brings a result into the range of its type. For 64-bit types it takes an int64.
func wrap(t *schema.Type, value js.Expr) js.Expr {
	template, ok := map[schema.Kind]string{
		schema.Int8: "($0 << 24) >> 24", schema.Int16: "($0 << 16) >> 16", schema.Int32: "$0 | 0",
		schema.Uint8: "$0 & 0xff", schema.Uint16: "$0 & 0xffff", schema.Uint32: "$0 >>> 0",
		schema.Uint64: "@int64.unsigned($0)", schema.Float32: "Math.fround($0)",
	}[t.Kind]
	if !ok {
		return value
	}
	return js.F(template, value)
}

// narrow is wrap for a value that is already an int32.
func narrow(t *schema.Type, value js.Expr) js.Expr {
	if t.Kind == schema.Int32 {
		return value
	}
	return wrap(t, value)
}

// Unary writes ! - or ~.
func (c *Codec) Unary(op string, t *schema.Type, value js.Expr) js.Expr {
	switch {
	case isObject(t):
		return js.F(Home(t)+".negate($0)", value)
	case isWide(t) && op == "-":
		return c.Binary("-", t, js.Integer(0), value)
	case isWide(t):
		return wrap(t, js.F("@int64.subtract(-1, $0)", value))
	case op == "~":
		return narrow(t, js.F("~$0", value))
	case t.IsIntegral():
		return wrap(t, js.F("-$0", value))
	}
	return js.F(op+"$0", value)
}

// One is what ++ adds.
func (c *Codec) One(t *schema.Type) js.Expr {
	if isObject(t) {
		return js.F(Home(t) + ".ONE")
	}
	return js.Integer(1)
}

// HasNativeArithmetic reports whether JavaScript's own + - * / need no help for a type.
func HasNativeArithmetic(t *schema.Type) bool {
	return t.Kind == schema.Float64 || t.IsString() && t.Bound == 0
}
