package compiler

import "github.com/spl2js/spl2js/compiler/js"

// Queue holds tuples, markers and watermarks for an output port, which a task of its own submits in order.
// That task exists only while the queue is not empty, and empties it even during shutdown.
type Queue struct {
	items, capacity js.Expr
	put             *js.Routine
}

// QueueOptions describes a Queue. Each Expr may be zero.
type QueueOptions struct {
	Port int
	// Capacity is how many items it holds before the sender must wait for the signal Room.
	Capacity, Room js.Expr
	// Delay is how many seconds each item stays.
	Delay js.Expr
	// Backlog is a list of items that follow those which a checkpoint restores.
	Backlog js.Expr
}

// Signal declares something that tasks can wait for, with Body.Await.
func (op *Operator) Signal(hint string) js.Expr { return op.Const(hint, js.F("app.signal()")) }

// Queue declares a queue. The block must end the output through it, and so HoldFinal.
func (op *Operator) Queue(o QueueOptions) *Queue {
	word, hint := op.word(), "queue"
	if len(op.Outputs) > 1 {
		word, hint = op.Outputs[o.Port].Name, op.Outputs[o.Port].Name+" queue"
	}
	q := &Queue{items: op.State(hint, js.F("@fifo.create()")), capacity: o.Capacity}
	op.tasks++
	op.queues = true
	op.holds("@holding.passage", EveryPort, js.F("@fifo.toArray($0)", q.items))
	drain := op.Func(js.Camel("drain", word), nil, func(b *Body, _ []js.Expr) { q.writeDrain(b, o) })
	drain.MayWait()
	op.resumes = append(op.resumes, func(w *js.Writer) {
		if o.Backlog.Text != "" {
			w.Line("for (const item of $0) @fifo.push($1, item)", o.Backlog, q.items)
		}
		w.Line("if (@fifo.size($0) > 0) app.spawnWorker($1)", q.items, drain.Name)
	})
	q.put = op.Func(js.Camel("enqueue", word), []string{"item"}, func(b *Body, params []js.Expr) {
		item := params[0]
		b.Line("if (!app.accepts($0)) return", drain.Name)
		if o.Delay.Text != "" {
			item = js.Object(js.Field{Name: "due", Value: b.Const("due", js.F("app.now() + $0", o.Delay))}, js.Field{Name: "item", Value: item})
		}
		if o.Capacity.Text != "" {
			b.Await(q.IsFull(), o.Room)
		}
		b.Line("if (@fifo.push($0, $1) === 1) app.spawnWorker($2)", q.items, item, drain.Name)
	})
	others := op.relayWatermark
	op.relayWatermark = func(b *Body, watermark js.Expr) {
		if others != nil {
			others(b, watermark)
		}
		if op.outlets[o.Port].sendsWatermarks() {
			q.Put(b, watermark)
		}
	}
	return q
}

// writeDrain takes each item out only after submitting it, so that a queue is empty just when it has no task.
func (q *Queue) writeDrain(b *Body, o QueueOptions) {
	b.Open("for (;;)")
	b.GiveWay()
	item := js.F("@fifo.first($0)", q.items)
	if o.Delay.Text != "" {
		entry := b.Const("entry", item)
		b.Do(b.Wait(js.F("app.sleepUntil($0.due)", entry)))
		item = js.Property(entry, "item")
	}
	item = b.Once("item", item)
	b.InFlight(func() { b.op.outlets[o.Port].dispatch(b, item, func() { b.Submit(o.Port, item) }) })
	b.Line("@fifo.shift($0)", q.items)
	if o.Capacity.Text != "" {
		b.Line("$0.notify()", o.Room)
	}
	if b.op.Recovers() {
		b.Line("$0.offer()", b.op.Recovery())
	}
	b.Line("if (@fifo.size($0) === 0) return", q.items)
	b.Close()
}

// dispatch sends an item that is a tuple, a marker or a watermark.
func (out *outlet) dispatch(b *Body, item js.Expr, submit func()) {
	b.Open(`if (typeof $0 === "object")`, item)
	submit()
	if out.sendsWatermarks() {
		b.Next(`else if (typeof $0 !== "string")`, item)
		sendWatermark(b, []*outlet{out}, item)
	}
	if len(out.markerTargets()) > 0 {
		b.Next("else")
		if out.sendsWatermarks() && len(out.op.inlets) > 0 {
			b.If(js.F("$0 === $1", item, FinalMarker), func() { sendWatermark(b, []*outlet{out}, js.Name("Infinity")) })
		}
		out.punctuate(b, item)
	}
	b.Close()
}

// Put adds a tuple or a marker, waiting for room.
func (q *Queue) Put(b *Body, item js.Expr) { b.Do(b.Invoke(q.put, item)) }

// IsFull tests whether Put would wait.
func (q *Queue) IsFull() js.Expr { return js.F("@fifo.size($0) >= $1", q.items, q.capacity) }

// Receive puts all that comes to an input port into the queue.
func (q *Queue) Receive(op *Operator, port int) {
	op.HoldFinal()
	op.OnTuple(port, q.Put)
	op.OnWindowMarker(port, func(b *Body) { q.Put(b, WindowMarker) })
	op.OnFinalMarker(port, func(b *Body) { q.Put(b, FinalMarker) })
}

// Intake is the name of the generator that Put calls, for the runtime to call.
func (q *Queue) Intake() js.Expr {
	q.put.MayWait()
	return js.Name(q.put.Name)
}
