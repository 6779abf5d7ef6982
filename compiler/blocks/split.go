package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.utility::Split", split) }

func split(op *compiler.Operator) {
	index := op.Param("index")
	op.ForwardMarkers(0)
	route := op.Func(op.Named("route"), []string{"tuple", "index"}, func(b *compiler.Body, params []js.Expr) {
		b.Line("if ($0 < 0) return", params[1])
		port := b.Const("port", js.F("@int64.remainder($0, $1)", params[1], len(op.Outputs)))
		for i := range op.Outputs {
			b.If(js.F("$0 === $1", port, i), func() { b.Submit(i, params[0]) })
		}
	})
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		if index.Type.Kind != schema.List {
			b.Do(b.Invoke(route, tuple, b.Expr(index)))
			return
		}
		each := js.Name(b.Local("index"))
		b.Open("for (const $0 of $1)", each, b.Kept(index))
		b.Do(b.Invoke(route, tuple, each))
		b.Close()
	})
}
