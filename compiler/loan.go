package compiler

import "github.com/spl2js/spl2js/pipes/code"

// findLoans finds the one place where SPL's tuples are not values. When a Custom submits a mutable
// local variable or its own input, and the last consumer changes its input, that consumer changes
// the sender's variable. A sender that lends its input then changes it in turn.
func (c *compilation) findLoans() {
	var changing []*inlet
	seen := map[*inlet]bool{}
	consider := func(op *Operator) {
		for _, in := range op.inlets {
			if !seen[in] && in.ownedLevels() > 0 {
				changing, seen[in] = append(changing, in), true
			}
		}
	}
	for _, op := range c.operators {
		consider(op)
	}
	for i := 0; i < len(changing); i++ {
		in := changing[i]
		for _, out := range in.sources {
			if out.consumers[len(out.consumers)-1] == in {
				out.lendTo(in)
				consider(out.op)
			}
		}
	}
}

func (out *outlet) lendTo(in *inlet) {
	out.loans = map[*code.Expr]bool{}
	out.op.eachCode(code.Submit, func(e *code.Expr) {
		root, _ := e.Args[0].Root()
		port, fixed := e.Args[1].Value.(int64)
		if fixed && out.op.outlets[port] == out && e.Args[0].Type == out.Type &&
			root.Op == code.Variable && root.Var.Mutable && root.Var.Storage != code.State {
			out.loans[e.Args[0]] = true
			out.op.c.Lend(root.Var, in.Tuple)
		}
	})
}
