package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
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
func (f dataFormat) filters(recodes bool) (compression, encoding js.Expr) {
	if word := f.op.Word("compression", ""); word != "" {
		compression = js.Quote(word)
	}
	if recodes {
		encoding = f.op.Setting("encoding")
	}
	return compression, encoding
}
