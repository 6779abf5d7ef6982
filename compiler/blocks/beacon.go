package blocks

import (
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.utility::Beacon", beacon) }

func beacon(op *compiler.Operator) {
	iterations, period, delay := op.Setting("iterations"), op.Setting("period"), op.Setting("initDelay")
	if e := op.Param("iterations"); e != nil && e.Type.IsSigned() && (e.Op != code.Literal || e.Value.(int64) < 0) {
		iterations = js.F("$0 >>> 0", iterations)
	}
	count := op.State("iteration", js.Integer(0))
	output, once := op.Outputs[0], map[*code.Expr]js.Expr{}
	for i, e := range output.Assignments {
		if e != nil && !e.Constant && !e.Contains(variesByIteration) {
			once[e] = op.Evaluated(output.Type.Attributes[i].Name, e)
		}
	}
	op.Rewinds()
	op.Task("run", func(b *compiler.Body) {
		b.Substitute = func(e *code.Expr) (js.Expr, bool) {
			if e.Op == code.OutputFunction {
				return count, true
			}
			value, ok := once[e]
			return value, ok
		}
		sleep(b, delay)
		running, more := js.F("!app.stopping"), js.Expr{}
		if iterations.Text != "" {
			more = js.F("$0 < $1", count, iterations)
			running = js.F("$0 && $1", more, running)
		}
		b.Open("while ($0)", running)
		b.Submit(0, b.OutputTuple(0, nil))
		b.Line("$0++", count)
		b.BetweenTuples()
		if period.Text == "" {
			b.GiveWay()
		} else {
			b.If(more, func() { sleep(b, period) })
		}
		b.Close()
		if iterations.Text == "" || op.Recovers() {
			b.FinishSource(true)
		} else {
			// The markers follow the last tuple even if that one brings on a shutdown.
			b.FinishSourceUnless(more, true)
		}
	})
}

// variesByIteration reports whether a Beacon evaluates an assignment that holds e for each tuple, and not just once.
func variesByIteration(e *code.Expr) bool {
	return e.Op == code.OutputFunction || e.Var != nil || e.Op == code.Call && e.Func.Stateful ||
		e.Op == code.Builtin && strings.Contains(e.Overload.Signature, "stateful ")
}

// sleep waits for a number of seconds, unless that is the zero Expr.
func sleep(b *compiler.Body, seconds js.Expr) {
	if seconds.Text != "" {
		b.Do(b.Wait(js.F("app.sleep($0)", seconds)))
	}
}
