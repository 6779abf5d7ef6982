package userblock

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Declare implements compiler.Block, for an SPL operator. The hook is asked once for each input
// port, with that port alone connected. It meets tuples as ordinary objects, and what it leaves in
// an output is submitted unless it is null or undefined.
func (b *block) Declare(op *compiler.Operator) {
	switch {
	case len(op.Inputs) == 0:
		op.Errorf(op.Pos, "unsupported", "a user block acts on tuples, so it cannot be the source %s", op.Kind)
	case slices.ContainsFunc(op.Inputs, func(in *pipes.Input) bool { return in.Window != nil }):
		op.Errorf(op.Pos, "unsupported", "a user block takes one tuple at a time, so %s cannot have a window", op.Kind)
	}
	for _, param := range op.Params {
		op.ParamValues(param.Name)
	}
	for port, input := range op.Inputs {
		op.ForwardMarkers(port)
		op.OnTuple(port, func(body *compiler.Body, tuple js.Expr) {
			r := request{Prefix: "temp_node_" + strconv.Itoa(op.ID) + "_", Inputs: make([]string, len(op.Inputs)), Parameters: map[string]string{}}
			r.Inputs[port] = body.Const(r.Prefix+"tuple", op.Codec.Apply("export", input.Type, tuple)).Text
			for _, param := range op.Params {
				r.Parameters[param.Name] = parameter(op, body, port, param, r.Prefix+"param_"+param.Name).Text
			}
			for i, output := range op.Outputs {
				r.Outputs = append(r.Outputs, body.Local("var_"+strconv.Itoa(op.ID)+"_"+strconv.Itoa(i)+"_"+js.Camel(output.Name)))
			}
			at := site{Writer: body.Writer, node: op.Node, errorf: op.Errorf}
			answer := b.write(at, r, r.Outputs)
			if answer == nil {
				return
			}
			for _, param := range op.Params {
				if answer.Delegates {
					op.Errorf(param.Pos, "unsupported", "parameters reach a user block as code, which the executor %s cannot take; give the block an onCodeGeneration", answer.Hook)
				} else if !slices.Contains(answer.Declared, param.Name) {
					op.Errorf(param.Pos, "unknown-parameter", "the block for %s has no property or widget `%s`", op.Kind, param.Name).
						Hint(diag.Suggest(param.Name, "properties and widgets", answer.Declared))
				}
			}
			for i, name := range r.Outputs {
				body.Open("if ($0 !== undefined && $0 !== null)", name)
				body.Submit(i, body.OutputTuple(i, func(a schema.Attribute) js.Expr { return op.Codec.ImportAttribute(a, js.Name(name)) }))
				body.Close()
			}
		})
	}
}

// parameter gives a literal or a name for a parameter's ordinary value, or for an array of them
// if it has several. One that reads the tuple of another port is undefined.
func parameter(op *compiler.Operator, body *compiler.Body, port int, param *pipes.Property, name string) js.Expr {
	var list []js.Expr
	for _, e := range param.Values {
		if e.ReadsInput(op.Inputs[port].Tuple) {
			return js.Name("undefined")
		}
		value, ok := literal(e)
		if !ok {
			value = body.Const(name, op.Codec.Apply("export", e.Type, body.Once("value", body.Expr(e))))
		}
		list = append(list, value)
	}
	if len(list) == 1 {
		return list[0]
	}
	return js.Array(list...)
}

// literal gives the text of a value that is known now, so that a hook can also act on it.
// A negative number gets a name, because it is not safe after every operator.
func literal(e *code.Expr) (js.Expr, bool) {
	switch value := e.Value.(type) {
	case bool:
		return js.Bool(value), true
	case float64:
		return js.Float(value), value >= 0
	case int64:
		if e.Type.Is(schema.Int64, schema.Uint64) {
			return js.BigInt(strconv.FormatInt(value, 10)), value >= 0
		}
		return js.Integer(value), value >= 0
	case string:
		return js.Quote(value), e.Type.Kind != schema.Blob && utf8.ValidString(value)
	}
	if e.Op == code.TypeValue {
		return js.Quote(e.Type.String()), true
	}
	return js.Quote(e.Name), e.Op == code.Symbol
}
