package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() { register("spl.relational::Functor", functor) }

func functor(op *compiler.Operator) {
	condition := op.Param("filter")
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.If(b.Condition(condition), func() {
			for port, output := range op.Outputs {
				if output.Copies(op.Inputs[0]) {
					b.Submit(port, tuple)
				} else {
					b.Submit(port, b.OutputTuple(port, nil))
				}
			}
		})
	})
}
