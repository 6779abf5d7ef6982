package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

// shortestSleep, in seconds, keeps a window of no duration from spinning.
const shortestSleep = 0.001

func (w *Window) declareSliding() {
	if w.eviction.is("delta") {
		w.ascending = w.op.State(w.hint("ascending"), js.Bool(true))
	}
	if w.triggerHasState() && w.triggerOutlives() {
		w.triggers = w.op.State(w.hint("triggers"), js.F("new Map()"))
	}
	if w.eviction.is("time") {
		expire := w.timed("expire", w.evictByTime)
		w.op.Timer(js.Camel("age", w.hint()), func(b *compiler.Body) {
			b.Open("while (!$0)", w.ended)
			due := b.Const("due", b.Invoke(expire))
			b.Do(b.Wait(js.F("app.sleep(Math.max($0 - $1, $2))", due, now(), js.Float(shortestSleep))))
			b.Close()
		})
	}
	if w.trigger.is("time") {
		w.every(w.trigger.size, "trigger", func(b *compiler.Body) {
			if w.evictAged(b); !w.client.AwaitsFull {
				w.ifNone(b)
			}
			w.Each(b, func(p Partition) { w.fireIfFull(b, p, js.Expr{}) })
		})
	}
}

func (w *Window) insertSliding(b *compiler.Body, at Place, entry js.Expr) {
	w.evictAged(b)
	p := w.open(b, at)
	if w.trigger.is("delta") {
		w.triggerByDelta(b, p)
	}
	// A client that never fires has no use for a window that holds nothing, and tests for that itself.
	var holds js.Expr
	if w.fire != nil {
		holds = w.HoldsSomething()
	}
	b.If(holds, func() {
		switch w.eviction.kind {
		case "count":
			b.If(js.F("$0 === $1", w.Size(p), w.eviction.size), func() { w.evict(b, js.F("@windowing.evictOldest($0)", p.Expr)) })
		case "delta":
			w.evictByDelta(b, p)
		default:
			b.Line("$0.marks.push($1)", p.Expr, now())
		}
		w.put(b, p, entry)
		if w.flagsFull() && w.eviction.is("count") {
			b.Line("$0.full = $1 === $2", p.Expr, w.Size(p), w.eviction.size)
		} else if w.flagsFull() && w.eviction.is("time") {
			b.Line("$0.full = true", p.Expr)
		}
	})
	if w.trigger.is("count") && w.fire != nil {
		w.triggerByCount(b, p)
	}
}

// evict writes a removal from a buffer, and has the client handle the entry that it gives.
func (w *Window) evict(b *compiler.Body, removal js.Expr) {
	if w.held.Text != "" {
		b.Line("$0--", w.held)
	}
	if w.client.Evicted == nil {
		b.Do(removal)
		return
	}
	w.client.Evicted(b, b.Const("evicted", removal))
}

// evictByDelta looks past the first tuple that stays only if values have ever come out of order.
func (w *Window) evictByDelta(b *compiler.Body, p Partition) {
	value := w.eviction.measure(b)
	descends := b.Program.Compare("<", w.eviction.attribute.Type, value, js.F("$0.marks.at(-1)", p.Expr))
	b.Line("if ($0 > 0 && $1) $2 = false", w.Size(p), descends, w.ascending)
	kept := js.Name(b.Local("kept"))
	b.Open("for (let $0 = 0; $0 < $1; )", kept, w.Size(p))
	b.Adopt(1)
	b.Open("if ($0)", w.eviction.exceeded(b, value, b.Const("held", js.F("$0.marks[$0.first + $1]", p.Expr, kept))))
	if w.flagsFull() {
		b.Line("$0.full = true", p.Expr)
	}
	w.evict(b, js.F("@windowing.evict($0, $1)", p.Expr, kept))
	b.Next("else if ($0)", w.ascending)
	b.Line("break")
	b.Next("else")
	b.Line("$0++", kept)
	b.Close()
	b.Close()
	b.Line("$0.marks.push($1)", p.Expr, value)
}

// evictByTime evicts the tuples whose time is up, and returns when the next one's will be.
func (w *Window) evictByTime(b *compiler.Body) {
	present := b.Const("now", now())
	b.Line("if ($0) return $1", w.ended, present)
	due := b.Let("due", js.F("$0 + $1", present, w.eviction.size))
	w.Each(b, func(p Partition) {
		expiry := js.F("$0.marks[$0.first] + $1", p.Expr, w.eviction.size)
		b.Open("while ($0 > 0 && $1 <= $2)", w.Size(p), expiry, present)
		w.evict(b, js.F("@windowing.evictOldest($0)", p.Expr))
		b.Close()
		b.Open("if ($0 > 0)", w.Size(p))
		b.Line("$0 = Math.min($0, $1)", due, expiry)
		if w.Partitioned {
			b.Next("else")
			w.discard(b, p)
		}
		b.Close()
	})
	b.Line("return $0", due)
}

// flagsFull reports whether a partition must remember that it has been full. With a fixed count its
// size says so. With time eviction it is full from its first tuple, before which only a timer can find it.
func (w *Window) flagsFull() bool {
	if w.eviction.is("time") {
		return w.client.AwaitsFull && w.trigger.is("time") && !w.Partitioned
	}
	return w.client.AwaitsFull && (w.eviction.is("delta") || w.eviction.mayBeZero())
}

func (w *Window) fireIfFull(b *compiler.Body, p Partition, condition js.Expr) {
	if w.flagsFull() {
		condition = both(condition, js.F("$0.full", p.Expr))
	} else if w.client.AwaitsFull && w.eviction.is("count") {
		condition = both(condition, js.F("$0 === $1", w.Size(p), w.eviction.size))
	}
	b.If(condition, func() { w.Fire(b, p) })
}

func (w *Window) triggerHasState() bool {
	return w.trigger.is("delta") || w.trigger.is("count") && !w.trigger.isLiteral(1)
}

// triggerOutlives reports whether partitions are removed when they empty. Their triggers go on counting.
func (w *Window) triggerOutlives() bool { return w.Partitioned && w.eviction.is("time") }

func (w *Window) triggerField() string {
	if w.trigger.is("delta") {
		return "triggeredAt"
	}
	return "sinceTrigger"
}

func (w *Window) triggerStart() js.Expr {
	if w.trigger.is("delta") {
		return js.Name("null")
	}
	return js.Integer(0)
}

// withTriggerState gives write the place in which a partition's trigger keeps its state.
func (w *Window) withTriggerState(b *compiler.Body, p Partition, write func(state js.Expr)) {
	if !w.triggerOutlives() {
		write(js.Property(p.Expr, w.triggerField()))
		return
	}
	state := b.Let(w.triggerField(), js.F("$0.get($1.id) ?? $2", w.triggers, p.Expr, w.triggerStart()))
	write(state)
	b.Line("$0.set($1.id, $2)", w.triggers, p.Expr, state)
}

func (w *Window) triggerByCount(b *compiler.Body, p Partition) {
	if !w.triggerHasState() {
		w.fireIfFull(b, p, w.survived(p))
		return
	}
	w.withTriggerState(b, p, func(count js.Expr) {
		b.If(js.F("++$0 === $1", count, w.trigger.size), func() {
			b.Line("$0 = 0", count)
			w.fireIfFull(b, p, w.survived(p))
		})
	})
}

func (w *Window) triggerByDelta(b *compiler.Body, p Partition) {
	value := w.trigger.measure(b)
	w.withTriggerState(b, p, func(last js.Expr) {
		b.Line("$0 ??= $1", last, value)
		b.If(w.trigger.exceeded(b, value, last), func() {
			b.Line("$0 = $1", last, value)
			w.fireIfFull(b, p, js.Expr{})
		})
	})
}
