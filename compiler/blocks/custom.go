package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.utility::Custom", custom) }

// custom does only what its logic says, and the compiler writes onTuple and onPunct for every operator.
// One with no inputs and no onProcess has no thread, and so never ends its outputs.
func custom(op *compiler.Operator) {
	if len(op.Inputs) > 0 || op.OnProcess == nil {
		return
	}
	process := func(b *compiler.Body, _ []js.Expr) {
		b.Task = true
		b.Substitute = func(e *code.Expr) (js.Expr, bool) {
			if e.Op != code.Builtin || e.Name != "spl.utility::block" {
				return js.Expr{}, false
			}
			return b.Wait(js.F("app.rest($0)", b.Expr(e.Args[0]))), true
		}
		b.Stmts(op.OnProcess)
	}
	op.Task("run", func(b *compiler.Body) {
		if code.Returns(op.OnProcess) {
			b.Do(b.Invoke(op.Func(op.Named("process"), nil, process)))
		} else {
			process(b, nil)
		}
		b.FinishSource(false)
	})
}
