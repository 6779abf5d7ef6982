package codec

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

const maxSafeInteger = 1<<53 - 1

// Literal writes the Value of a code.Literal.
func (c *Codec) Literal(t *schema.Type, value any) js.Expr {
	switch v := value.(type) {
	case bool:
		return js.Bool(v)
	case int64:
		switch {
		case t.Kind == schema.Uint64 && uint64(v) > maxSafeInteger:
			return js.BigInt(strconv.FormatUint(uint64(v), 10))
		case v > maxSafeInteger || v < -maxSafeInteger:
			return js.BigInt(strconv.FormatInt(v, 10))
		}
		return js.Integer(v)
	case float64:
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', -1, 32), 64); t.Kind == schema.Float32 && short != v {
			return js.F("Math.fround($0)", js.Float(short))
		}
		return js.Float(v)
	case string:
		switch {
		case t.IsDecimal():
			return c.decimal(t, v)
		case t.Is(schema.Ustring, schema.Enum):
			return js.Quote(v)
		}
		return c.Bytes(v)
	}
	return js.Name("null")
}

func (c *Codec) decimal(t *schema.Type, numeral string) js.Expr {
	name := "decimal" + strings.NewReplacer(".", "_", "-", "Minus", "+", "").Replace(numeral)
	return c.Constant(name, js.F(Home(t)+".literal($0)", js.Quote(numeral)))
}

// Bytes is the literal of an rstring. Text beyond ASCII stays legible, and is encoded at start-up.
func (c *Codec) Bytes(bytes string) js.Expr {
	if utf8.ValidString(bytes) && utf8.RuneCountInString(bytes) < len(bytes) {
		return c.Constant("utf8Text", js.F("@rstring.encode($0)", js.Quote(bytes)))
	}
	return js.QuoteBytes(bytes)
}

// Zero is a new default value.
func (c *Codec) Zero(t *schema.Type) js.Expr {
	switch {
	case t.Kind == schema.Boolean:
		return js.Bool(false)
	case isObject(t):
		return js.F(Home(t) + ".ZERO")
	case t.IsNumeric():
		return js.Integer(0)
	case t.Kind == schema.Enum:
		return js.Quote(t.Values[0])
	case t.IsPrimitive():
		return js.Quote("")
	case t.IsCollection():
		return c.Collection(t, nil)
	case t.Kind == schema.Tuple:
		return js.Call(c.Function(helperKey{operation: "default", t: t}, js.Camel("default", c.TypeName(t)), nil, func(w *js.Writer, _ []js.Expr) {
			w.Line("return $0", Tuple(t, eachAttribute(t, func(a schema.Attribute) js.Expr { return c.Zero(a.Type) })))
		}))
	}
	return js.Name("null")
}

// Collection is a new collection with these elements; those of a map are [key, value] pairs.
func (c *Codec) Collection(t *schema.Type, elements []js.Expr) js.Expr {
	switch {
	case len(elements) == 0 && t.Kind != schema.List:
		return c.newTable(t)
	case t.Kind == schema.List && len(elements) <= t.Bound:
		return js.Array(elements...)
	}
	return c.Collect(t, js.Array(elements...))
}

// Collect is a new collection with the elements of a new array.
func (c *Codec) Collect(t *schema.Type, array js.Expr) js.Expr {
	if t.Kind == schema.List {
		return Truncate(t, array)
	}
	return c.newTable(t, array)
}

func (c *Codec) newTable(t *schema.Type, contents ...js.Expr) js.Expr {
	class := map[schema.Kind]string{schema.Set: "Set", schema.Map: "Map"}[t.Kind]
	if (t.Bound > 0 || !IsOwnKey(t.Key)) && !slices.Contains(c.WithFunctions, t) {
		c.WithFunctions = append(c.WithFunctions, t)
	}
	switch {
	case t.Bound > 0:
		return js.F("new @bounded.Bounded"+class+"($0)", append([]js.Expr{js.Integer(int64(t.Bound)), c.Func("hash", t.Key), c.Func("equal", t.Key)}, contents...))
	case !IsOwnKey(t.Key):
		return js.F("new @table.Value"+class+"($0)", append([]js.Expr{c.Func("key", t.Key)}, contents...))
	}
	return js.F("new "+class+"($0)", contents)
}

// Truncate cuts a string or a list to the bound of its type, if it has one.
func Truncate(t *schema.Type, value js.Expr) js.Expr {
	if t.Bound == 0 || !t.Is(schema.Rstring, schema.List) {
		return value
	}
	return js.F("$0.slice(0, $1)", value, t.Bound)
}

// EnumValues is the array of an enum's names.
func (c *Codec) EnumValues(t *schema.Type) js.Expr {
	var names []js.Expr
	for _, value := range t.Values {
		names = append(names, js.Quote(value))
	}
	return c.Constant(js.Camel(c.TypeName(t), "values"), js.Array(names...))
}
