package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() { register("spl.utility::ReplayableStart", replayableStart) }

// replayableStart logs what comes to it between checkpoints. A restart puts the log in a queue,
// where it stays ahead of what comes next.
func replayableStart(op *compiler.Operator) {
	if !op.Recovers() {
		op.ForwardMarkers(0)
		op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { b.Submit(0, tuple) })
		return
	}
	op.Replays()
	op.Shared()
	log := op.Const("log", js.F("$0.log($1)", op.Recovery(), js.Quote(op.Name)))
	queue := op.Queue(compiler.QueueOptions{Capacity: js.Integer(defaultBufferSize), Room: op.Signal("room"), Backlog: js.F("$0.entries.splice(0)", log)})
	queue.Receive(op, 0)
	// A source that rewinds sends its tuples again by itself.
	put := func(b *compiler.Body, item js.Expr) {
		if some, _ := op.Unrewound(); some {
			b.Line("$0.append($1)", log, item)
		}
		queue.Put(b, item)
	}
	op.OnWindowMarker(0, func(b *compiler.Body) { put(b, compiler.WindowMarker) })
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		if some, others := op.Unrewound(); some && others {
			op.Errorf(op.Pos, "no-recovery", "some sources of `%s` go back to a checkpoint and others cannot, so a restart would repeat tuples", op.LocalName()).
				Hint("give those that cannot a ReplayableStart of their own")
		}
		put(b, tuple)
	})
}
