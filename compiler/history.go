package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// declareHistory keeps, for each port that is read as In[n], its latest tuples, newest first.
// Those that have not come yet are default tuples.
func (op *Operator) declareHistory() {
	for _, in := range op.inlets {
		farthest := 0
		op.eachCode(code.History, func(e *code.Expr) {
			if e.Var == in.Tuple {
				farthest = max(farthest, e.Number)
			}
		})
		if farthest > 0 {
			in.history = op.State("history", js.F("new Array($0).fill($1)", farthest+1, op.Codec.Zero(in.Type)))
		}
	}
}

func (in *inlet) remember(b *Body, tuple js.Expr) {
	if in.history.Text != "" {
		b.Line("@list.pushFront($0, $1)", in.history, in.op.Codec.Copy(in.Type, tuple, in.ownedLevels()))
	}
}

func (op *Operator) history(e *code.Expr) js.Expr {
	in := op.inlets[slices.IndexFunc(op.inlets, func(in *inlet) bool { return in.Tuple == e.Var })]
	return js.F("$0[$1]", in.history, e.Number)
}
