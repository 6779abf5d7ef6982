package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/aggregate"
	"github.com/spl2js/spl2js/compiler/blocks/join"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() {
	register("spl.relational::Aggregate", aggregate.Declare)
	register("spl.relational::Join", join.Declare)
	register("spl.relational::Punctor", punctor)
}

func punctor(op *compiler.Operator) {
	condition, before := op.Param("punctuate"), op.Word("position", "") == "before"
	op.OnTuple(0, func(b *compiler.Body, _ js.Expr) {
		punctuate := func() { b.If(b.Condition(condition), func() { b.Punctuate(0, compiler.WindowMarker) }) }
		if before {
			punctuate()
		}
		b.Submit(0, b.OutputTuple(0, nil))
		if !before {
			punctuate()
		}
	})
}
