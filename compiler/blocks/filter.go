package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() { register("spl.relational::Filter", filter) }

func filter(op *compiler.Operator) {
	condition := op.Param("filter")
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { sift(op, b, b.Condition(condition), tuple) })
}

// sift sends a tuple to port 0 if it passes, and otherwise to port 1 if there is one.
func sift(op *compiler.Operator, b *compiler.Body, passes, tuple js.Expr) {
	b.If(passes, func() {
		b.Submit(0, tuple)
		if len(op.Outputs) > 1 && passes.Text != "" {
			b.Next("else")
			b.Submit(1, tuple)
		}
	})
}
