// Package codec knows how each type is held in JavaScript, and writes what depends on that:
// literals, copies, comparisons, hashes, arithmetic, casts, text forms, readers and writers.
//
//	boolean, 8 to 32-bit integers, floats   boolean, number
//	int64, uint64                           a number if it is a safe integer, else a BigInt
//	rstring, blob, xml                      a string with one byte per code unit
//	ustring                                 a string
//	enum                                    the name of the value
//	timestamp, decimal, complex             a plain object that is never changed
//	optional                                null, or the content
//	tuple, list                             an object with one order of keys, an Array
//	set, map                                a Set or a Map, or a class of the runtime that acts as one
//
// Every value has one form, so === and native keys work for all that are not objects.
package codec

import (
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Codec writes for one module, to which it adds the helper functions that it needs.
type Codec struct {
	*js.Module
	names map[*schema.Type]string
	// WithFunctions lists the types of the tables made so far that hold functions for their keys.
	WithFunctions []*schema.Type
}

// New returns a codec that names helpers after the graph's types and, failing that, its streams.
func New(module *js.Module, graph *pipes.Graph) *Codec {
	c := &Codec{Module: module, names: map[*schema.Type]string{schema.Punctuation: "Punctuation"}}
	name := func(t *schema.Type, name string) {
		if c.names[t] == "" {
			c.names[t] = name
		}
	}
	for _, named := range graph.Types {
		name(named.Type, named.Name)
	}
	graph.Walk(func(node *pipes.Node) {
		for _, output := range node.Outputs {
			name(output.Type, output.Name)
		}
	})
	return c
}

// TypeName is a word for the type, to build names from.
func (c *Codec) TypeName(t *schema.Type) string {
	if name := c.names[t]; name != "" {
		return name
	}
	name := t.Kind.String()
	if t.Elem != nil {
		name = js.Camel(c.TypeName(t.Elem), name)
	}
	if t.Bound > 0 {
		name += strconv.Itoa(t.Bound)
	}
	return name
}

// Operation is something done to values of a type, written as an expression over its operands.
type Operation struct {
	Name   string
	Params []string
	// Write gives the expression in full. For a tuple or a collection it becomes the body of a helper.
	Write func(c *Codec, t *schema.Type, args []js.Expr) js.Expr
}

// Operations are those that a template can ask for by name.
var Operations = map[string]*Operation{}

func register(name string, params string, write func(*Codec, *schema.Type, []js.Expr) js.Expr) {
	Operations[name] = &Operation{name, strings.Fields(params), write}
}

type helperKey struct {
	operation string
	t, other  *schema.Type
}

// Func returns a function that does the named operation on values of a type.
func (c *Codec) Func(operation string, t *schema.Type) js.Expr {
	op := Operations[operation]
	if t.IsPrimitive() {
		// Where the operation is just a call of the runtime, that function will do.
		var params []js.Expr
		for _, param := range op.Params {
			params = append(params, js.Name(param))
		}
		callee, direct := strings.CutSuffix(op.Write(c, t, params).Text, "("+strings.Join(op.Params, ", ")+")")
		if direct && !strings.ContainsAny(callee, " (") && !strings.HasPrefix(callee, op.Params[0]+".") {
			return js.Name(callee)
		}
	}
	return c.Function(helperKey{operation: operation, t: t}, js.Camel(operation, c.TypeName(t)), op.Params, func(w *js.Writer, params []js.Expr) {
		w.Line("return $0", op.Write(c, t, params))
	})
}

// Apply does the named operation: in line for a primitive type, and through a helper for the rest.
func (c *Codec) Apply(operation string, t *schema.Type, args ...js.Expr) js.Expr {
	if t.IsPrimitive() {
		return Operations[operation].Write(c, t, args)
	}
	return js.Call(c.Func(operation, t), args...)
}

// Home returns, in the notation of templates, where the runtime keeps the functions of a type:
// "@rstring" for rstring, and "@decimal.decimal64" for decimal64.
func Home(t *schema.Type) string {
	switch {
	case t.IsDecimal():
		return "@decimal." + t.Kind.String()
	case t.IsComplex():
		return "@complex." + t.Kind.String()
	case t.IsFloat():
		return "@float"
	case isWide(t):
		return "@int64"
	case t.IsIntegral():
		return "@integer"
	case t.Is(schema.Set, schema.Map):
		return "@table"
	}
	return "@" + t.Kind.String()
}

// isObject reports whether a primitive type is held as an object, whose Home does all its operations.
func isObject(t *schema.Type) bool {
	return t.IsDecimal() || t.IsComplex() || t.Kind == schema.Timestamp
}

func isWide(t *schema.Type) bool { return t.Is(schema.Int64, schema.Uint64) }

// eachAttribute gives what write makes of each attribute of a tuple type.
func eachAttribute(t *schema.Type, write func(schema.Attribute) js.Expr) []js.Expr {
	parts := make([]js.Expr, len(t.Attributes))
	for i, attribute := range t.Attributes {
		parts[i] = write(attribute)
	}
	return parts
}

// Tuple is the literal of a tuple whose attributes have these values.
func Tuple(t *schema.Type, values []js.Expr) js.Expr {
	fields := make([]js.Field, len(values))
	for i, value := range values {
		fields[i] = js.Field{Name: t.Attributes[i].Name, Value: value}
	}
	return js.Object(fields...)
}
