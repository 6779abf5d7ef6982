package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.utility::CharacterTransform", characterTransform) }

func characterTransform(op *compiler.Operator) {
	converters := map[*code.Expr]js.Expr{}
	op.Code(func(e *code.Expr) {
		if e.Op != code.OutputFunction || e.Name != "Convert" {
			return
		}
		for _, encoding := range e.Args[:2] {
			if encoding.ReadsInput() {
				op.Errorf(encoding.Pos, "misplaced", "an encoding is chosen once, so it cannot depend on the input tuple")
				return
			}
		}
		converters[e] = op.Const("converter", js.F("new @recoding.Recoder($0, $1)", op.Setup.Expr(e.Args[0]), op.Setup.Expr(e.Args[1])))
	})
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, _ js.Expr) {
		b.Substitute = func(e *code.Expr) (js.Expr, bool) {
			if e.Op != code.OutputFunction {
				return js.Expr{}, false
			}
			return js.F("$0.push($1)", converters[e], b.Expr(e.Args[2])), true
		}
		b.Submit(0, b.OutputTuple(0, nil))
	})
}
