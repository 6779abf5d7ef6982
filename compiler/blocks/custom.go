package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.utility::Custom", custom) }

// custom does only what its logic says, and the compiler writes onTuple and onPunct for every operator.
func custom(op *compiler.Operator) {
	if len(op.Inputs) > 0 || op.OnProcess == nil {
		return
	}
	op.Task("run", func(b *compiler.Body) {
		if code.Returns(op.OnProcess) {
			b.Do(b.Invoke(op.Func(op.Named("process"), nil, func(b *compiler.Body, _ []js.Expr) {
				b.Task = true
				b.Stmts(op.OnProcess)
			})))
		} else {
			b.Stmts(op.OnProcess)
		}
		b.FinishSource(false)
	})
}
