package codec

import (
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// floatFunctions has the functions of spl.math as they are written for a float64.
var floatFunctions = map[string]string{
	"sqrt": "Math.sqrt($0)", "exp": "Math.exp($0)", "log": "@float.log($0)", "log10": "Math.log10($0)", "pow": "@float.pow($0, $1)",
	"sin": "Math.sin($0)", "cos": "Math.cos($0)", "tan": "Math.tan($0)",
	"asin": "Math.asin($0)", "acos": "Math.acos($0)", "atan": "Math.atan($0)",
	"abs": "Math.abs($0)", "ceil": "Math.ceil($0)", "floor": "Math.floor($0)", "round": "@float.round($0)",
	"isNaN": "Number.isNaN($0)", "isInf": "Math.abs($0) === Infinity",
}

func init() {
	for name, template := range floatFunctions {
		params := "x"
		if strings.Contains(template, "$1") {
			params = "x y"
		}
		register(name, params, func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.math(name, t, args) })
	}
	for name, op := range map[string]string{"max": ">=", "min": "<="} {
		register(name, "a b", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr { return c.extreme(name, op, t, args) })
	}
	register("fromCount", "n", func(c *Codec, t *schema.Type, args []js.Expr) js.Expr {
		return c.Cast(schema.Of(schema.Int32), t, args[0])
	})
}

func (c *Codec) math(name string, t *schema.Type, args []js.Expr) js.Expr {
	float64Type := schema.Of(schema.Float64)
	switch {
	case isObject(t):
		return js.F(Home(t)+"."+name+"($0)", args)
	case name == "abs" && t.IsIntegral() && !t.IsSigned():
		return args[0]
	case name == "abs" && isWide(t):
		return js.F("@int64.abs($0)", args)
	case name == "abs" && t.IsIntegral():
		return wrap(t, js.F("Math.abs($0)", args))
	case name == "pow" && t.Kind == schema.Uint64:
		// IBM's result keeps only 32 bits.
		return c.Cast(float64Type, schema.Of(schema.Uint32), js.F("@float.pow(Number($0), Number($1))", args[0], args[1]))
	}
	operands := make([]any, len(args))
	for i, arg := range args {
		operands[i] = c.Cast(t, float64Type, arg)
	}
	result := js.F(floatFunctions[name], operands...)
	switch name {
	case "abs", "ceil", "floor", "round", "isNaN", "isInf":
		return result
	}
	return c.Cast(float64Type, t, result)
}

// extreme writes max or min, which give the second operand if either is NaN.
func (c *Codec) extreme(name, op string, t *schema.Type, args []js.Expr) js.Expr {
	if t.IsIntegral() && !isWide(t) {
		return js.F("Math."+name+"($0)", args)
	}
	return js.Call(c.Function(helperKey{operation: "choose " + name, t: t}, js.Camel(name, c.TypeName(t)), []string{"a", "b"}, func(w *js.Writer, params []js.Expr) {
		w.Line("return $0 ? $1 : $2", c.Compare(op, t, params[0], params[1]), params[0], params[1])
	}), args...)
}

// Arithmetic returns the constant that holds the operations of a numeric type, for statistics.mjs.
func (c *Codec) Arithmetic(t *schema.Type) js.Expr {
	fields := []js.Field{{Name: "zero", Value: c.Zero(t)}}
	for _, name := range []string{"add", "subtract", "multiply", "divide", "sqrt", "fromCount"} {
		fields = append(fields, js.Field{Name: name, Value: c.Func(name, t)})
	}
	return c.Constant(js.Camel(c.TypeName(t), "arithmetic"), js.Object(fields...))
}
