package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() { register("spl.utility::Beacon", beacon) }

func beacon(op *compiler.Operator) {
	iterations, period, delay := op.Setting("iterations"), op.Setting("period"), op.Setting("initDelay")
	count := op.State("iteration", js.Integer(0))
	op.Task("run", func(b *compiler.Body) {
		sleep(b, delay)
		running := js.F("!app.stopping")
		if iterations.Text != "" {
			running = js.F("$0 < $1 && $2", count, iterations, running)
		}
		b.Open("while ($0)", running)
		b.OutputFunctions(map[string]js.Expr{"IterationCount": count})
		b.Submit(0, b.OutputTuple(0, nil))
		b.Line("$0++", count)
		if sleep(b, period); period.Text == "" {
			b.GiveWay()
		}
		b.Close()
		b.FinishSource(true)
	})
}

// sleep waits for a number of seconds, unless that is the zero Expr.
func sleep(b *compiler.Body, seconds js.Expr) {
	if seconds.Text != "" {
		b.Do(b.Wait(js.F("app.sleep($0)", seconds)))
	}
}
