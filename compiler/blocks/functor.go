package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.relational::Functor", functor) }

func functor(op *compiler.Operator) {
	condition := op.Param("filter")
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.If(b.Condition(condition), func() {
			for port := range op.Outputs {
				if changesNothing(op, port) {
					b.Submit(port, tuple)
				} else {
					b.Submit(port, b.OutputTuple(port, nil))
				}
			}
		})
	})
}

// changesNothing reports whether an output tuple would equal the input tuple, which can then stand for it.
func changesNothing(op *compiler.Operator, port int) bool {
	input, output := op.Inputs[0], op.Outputs[port]
	for i, attribute := range output.Type.Attributes {
		if output.Type != input.Type || !code.Equal(output.Assignments[i], input.Tuple.Read().Select(attribute.Name)) {
			return false
		}
	}
	return true
}
