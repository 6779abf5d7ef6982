package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

var (
	portQuestions = []string{"spl.utility::getInputPortMetricValue", "spl.utility::getOutputPortMetricValue", "spl.utility::isControlInputPort"}
	// controlled operators have control ports after their first input.
	controlled = []string{"spl.utility::DynamicFilter", "spl.utility::Gate", "spl.utility::Switch", "spl.utility::Throttle"}
)

// declarePortCounts has what passes each port counted, but only if the operator's code asks about its ports.
func (op *Operator) declarePortCounts() {
	asks, seen := false, map[*code.Func]bool{}
	var visit func(e *code.Expr)
	visit = func(e *code.Expr) {
		asks = asks || e.Op == code.Builtin && slices.Contains(portQuestions, e.Name)
		if e.Op == code.Call && !seen[e.Func] {
			seen[e.Func] = true
			code.WalkExprs(e.Func.Body, visit)
		}
	}
	if op.Code(visit); !asks {
		return
	}
	controls := make([]js.Expr, len(op.inlets))
	for i := range controls {
		controls[i] = js.Bool(i > 0 && slices.Contains(controlled, op.Kind))
	}
	ports := op.Const("ports", js.F("@metrics.countPorts($0, $1, $2)", op.Record(), js.Array(controls...), len(op.outlets)))
	for i, in := range op.inlets {
		in.counts = portCounts(js.F("$0.input[$1]", ports, i))
	}
	for i, out := range op.outlets {
		out.counts = portCounts(js.F("$0.output[$1]", ports, i))
	}
}

// portCounts is the runtime's record of what has passed a port, or the zero Expr.
type portCounts js.Expr

func (counts portCounts) isKept() bool { return counts.Text != "" }

// add counts a marker, or a tuple for the zero Expr.
func (counts portCounts) add(b *Body, marker js.Expr) {
	switch {
	case !counts.isKept():
	case marker.Text == "":
		b.Line("$0.Tuple++", js.Expr(counts))
	default:
		b.Line("$0[$1]++", js.Expr(counts), marker)
	}
}
