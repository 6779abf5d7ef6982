package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// dataFormat is how an operator's records are laid out. Each format asks only for the parameters
// that it has, so that the others are reported as having no meaning.
type dataFormat struct {
	op   *compiler.Operator
	name string
	// attributes are those that a record holds.
	attributes []schema.Attribute
	// delayed records start with the seconds since the last one.
	delayed bool
}

func newDataFormat(op *compiler.Operator, attributes []schema.Attribute) dataFormat {
	f := dataFormat{op: op, name: op.Word("format", "csv"), attributes: attributes}
	only, single := map[string]schema.Kind{"line": schema.Rstring, "block": schema.Blob}[f.name]
	switch {
	case single && (len(attributes) != 1 || attributes[0].Type.Kind != only):
		op.Errorf(op.Pos, "bad-schema", "the %s format holds exactly one %s attribute", f.name, only).
			Hint("a source assigns the others in an output clause, and a sink names them in `suppress`")
	case len(attributes) == 0:
		op.Errorf(op.Pos, "bad-schema", "no attribute is left for the %s format to hold", f.name)
	}
	f.delayed = switchedOn(op, "hasDelayField", !single)
	return f
}

func (f dataFormat) isBinary() bool { return f.name == "bin" || f.name == "block" }

// switchedOn reads a constant boolean parameter. Where it does not apply, it may only be false.
func switchedOn(op *compiler.Operator, name string, applies bool) bool {
	if e := op.Params.Value(name); e != nil && e.Value == true && !applies {
		return false
	}
	return compiler.Constant(op, name, false)
}

// separator is the byte between csv fields.
func (f dataFormat) separator() string {
	e := f.op.Param("separator")
	if e == nil {
		return ","
	}
	text, _ := e.Value.(string)
	if number, ok := e.Value.(int64); ok {
		text = string([]byte{byte(number)})
	}
	if len(text) != 1 || text == "\n" || text == "\r" {
		f.op.Errorf(e.Pos, "bad-argument", "`separator` must be one byte, and not a line end").
			Hint("give a byte beyond ASCII as a number, such as 167ub")
	}
	return text
}

// filters returns the operator's compression and encoding, each of which may be the zero Expr.
func (f dataFormat) filters() (compression, encoding js.Expr) {
	if word := f.op.Word("compression", ""); word != "" {
		compression = js.Quote(word)
	}
	if !f.isBinary() {
		encoding = f.op.Setting("encoding")
	}
	return compression, encoding
}

// optionsOf is an object of the fields that have a value other than false, as an argument list
// that is empty if none has.
func optionsOf(fields ...js.Field) []js.Expr {
	fields = slices.DeleteFunc(fields, func(f js.Field) bool { return f.Value.Text == "" || f.Value.Text == "false" })
	if len(fields) == 0 {
		return nil
	}
	return []js.Expr{js.Object(fields...)}
}

func option(name string, value js.Expr) js.Field { return js.Field{Name: name, Value: value} }

// construct makes an object of a runtime class that takes the application and options.
func construct(class string, fields ...js.Field) js.Expr {
	return js.F("new "+class+"($0)", append([]js.Expr{js.Name("app")}, optionsOf(fields...)...))
}

// requireAttributes checks that a stream has exactly one attribute of each kind, in any order.
func requireAttributes(op *compiler.Operator, stream string, t *schema.Type, kinds ...schema.Kind) bool {
	var have []schema.Kind
	for _, attribute := range t.Attributes {
		have = append(have, attribute.Type.Kind)
	}
	if slices.Sort(have); slices.Equal(have, slices.Sorted(slices.Values(kinds))) {
		return true
	}
	wanted := "one " + kinds[0].String() + " attribute"
	for _, kind := range kinds[1:] {
		wanted += " and one " + kind.String()
	}
	op.Errorf(op.Pos, "bad-schema", "`%s` must have exactly %s", stream, wanted)
	return false
}

// refuseTogether reports two parameters that exclude each other.
func refuseTogether(op *compiler.Operator, first, second string) {
	given := func(name string) bool { return op.Params.Value(name) != nil && op.Params.Value(name).Value != false }
	if given(first) && given(second) {
		op.Errorf(op.Params.Get(second).Pos, "bad-argument", "`%s` cannot be used with `%s`", second, first)
	}
}

// neededSetting evaluates a parameter that something else calls for.
func neededSetting(op *compiler.Operator, name, by string) js.Expr {
	if op.Param(name) == nil {
		op.Errorf(op.Pos, "missing-parameter", "%s needs the parameter `%s`", by, name)
	}
	return op.Setting(name)
}

// tupleUse returns where an expression reads the operator's input tuple, if it does.
func tupleUse(op *compiler.Operator, e *code.Expr) (pos diag.Pos, found bool) {
	e.Walk(func(part *code.Expr) {
		if !found && part.Var != nil && part.Var == op.Inputs[0].Tuple {
			pos, found = part.Pos, true
		}
	})
	return pos, found
}
