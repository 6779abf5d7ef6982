package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

// These operators decide when a tuple goes on. None changes, drops or reorders any.

func init() {
	register("spl.utility::Switch", switchOperator)
	register("spl.utility::Gate", gate)
	register("spl.utility::Throttle", throttle)
	register("spl.utility::Delay", delayOperator)
	register("spl.control::JobControlPlane", func(*compiler.Operator) {})
}

// steerable makes port 1 a control port. The output ends with port 0, which lets a loop through port 1 end.
func steerable(op *compiler.Operator) {
	op.Shared()
	op.Control(1)
	op.HoldFinal()
}

func switchOperator(op *compiler.Operator) {
	steerable(op)
	initial, status := op.Setting("initialStatus"), op.Param("status")
	if initial.Text == "" {
		initial = js.Bool(false)
	}
	on, changed := op.State("is on", initial), op.Signal("changed")
	hold := func(b *compiler.Body) { b.Await(js.F("!$0", on), changed) }
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		hold(b)
		b.Submit(0, tuple)
	})
	op.OnWindowMarker(0, func(b *compiler.Body) {
		hold(b)
		b.Punctuate(0, compiler.WindowMarker)
	})
	op.OnFinalMarker(0, func(b *compiler.Body) {
		hold(b)
		b.FinishEarly()
	})
	op.OnTuple(1, func(b *compiler.Body, _ js.Expr) {
		wasOn := b.Const("wasOn", on)
		b.Line("$0 = $1", on, b.Condition(status))
		// The held sender gets its turn before the controlling one can close the switch again.
		b.If(js.F("$0 && !$1", on, wasOn), func() {
			b.Line("$0.notify()", changed)
			sleep(b, js.Integer(0))
		})
	})
}

func gate(op *compiler.Operator) {
	steerable(op)
	limit, count := atLeastOne(op, "maxUnackedTupleCount"), op.Param("numTuplesToAck")
	unacked, acked := op.State("unacked", js.Integer(0)), op.Signal("acked")
	hold := func(b *compiler.Body) { b.Await(js.F("$0 >= $1", unacked, limit), acked) }
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		hold(b)
		b.Line("$0++", unacked)
		b.Submit(0, tuple)
	})
	op.OnWindowMarker(0, func(b *compiler.Body) {
		hold(b)
		b.Punctuate(0, compiler.WindowMarker)
	})
	op.OnFinalMarker(0, (*compiler.Body).FinishEarly)
	op.OnTuple(1, func(b *compiler.Body, _ js.Expr) {
		n := js.Integer(1)
		if count != nil {
			n = b.Expr(count)
		}
		b.Line("$0 = Math.max($0 - $1, 0)", unacked, n)
		b.Line("$0.notify()", acked)
	})
}

func throttle(op *compiler.Operator) {
	args := []js.Expr{op.Setting("rate")}
	if period := op.Setting("period"); period.Text != "" {
		args = append(args, period)
	}
	pace, due := op.Const("pace", js.F("@throttling.pace($0)", args)), op.State("due", js.Name("null"))
	hold := func(b *compiler.Body) {
		b.Line("$0 = @throttling.nextDue($1, $0, app.now())", due, pace)
		b.Do(b.Wait(js.F("app.sleepUntil($0)", due)))
	}
	op.ForwardMarkers(0)
	if compiler.Constant(op, "includePunctuations", false) {
		op.OnWindowMarker(0, hold)
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		hold(b)
		b.Submit(0, tuple)
	})
}

// defaultBufferSize is how many items a queue holds if no parameter says.
const defaultBufferSize = 1000

func delayOperator(op *compiler.Operator) {
	op.Shared()
	op.Queue(compiler.QueueOptions{Delay: op.Setting("delay"), Capacity: bufferSize(op, "bufferSize"), Room: op.Signal("room")}).Receive(op, 0)
}

func bufferSize(op *compiler.Operator, name string) js.Expr {
	if op.Param(name) == nil {
		return js.Integer(defaultBufferSize)
	}
	return atLeastOne(op, name)
}

// atLeastOne gives a parameter that is a limit, in which 0 means 1; or the zero Expr if there is none.
func atLeastOne(op *compiler.Operator, name string) js.Expr {
	switch e := op.Param(name); {
	case e == nil:
		return js.Expr{}
	case e.Op == code.Literal:
		return js.Integer(max(e.Value.(int64), 1))
	default:
		return op.Const(name, js.F("Math.max($0, 1)", op.Setup.Expr(e)))
	}
}
