package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func (w *Window) declareTumbling() {
	flushAll := func(b *compiler.Body) { w.Each(b, func(p Partition) { w.flush(b, p) }) }
	switch w.eviction.kind {
	case "punct":
		w.op.OnWindowMarker(w.port, func(b *compiler.Body) {
			w.ifNone(b)
			w.evictAged(b)
			flushAll(b)
		})
	case "time":
		w.every(w.eviction.size, "flush", func(b *compiler.Body) {
			w.evictAged(b)
			w.ifNone(b)
			flushAll(b)
		})
	}
}

func (w *Window) flush(b *compiler.Body, p Partition) {
	w.Fire(b, p)
	w.discard(b, p)
}

func (w *Window) insertTumbling(b *compiler.Body, at Place, entry js.Expr) {
	b.If(w.HoldsSomething(), func() {
		w.evictAged(b)
		if w.eviction.is("delta") {
			w.put(b, w.openAfterDelta(b, at), entry)
			return
		}
		p := w.open(b, at)
		w.put(b, p, entry)
		if w.eviction.is("count") {
			b.If(both(js.F("$0 === $1", w.Size(p), w.eviction.size), w.survived(p)), func() { w.flush(b, p) })
		}
	})
}

// openAfterDelta is open, after flushing a partition whose oldest tuple is too far behind the new one.
func (w *Window) openAfterDelta(b *compiler.Body, at Place) Partition {
	value := w.eviction.measure(b)
	p := Partition{Expr: w.store}
	started := js.F("$0.oldest !== null", p.Expr)
	if w.Partitioned {
		p.Expr = b.Let("partition", js.F("$0.get($1)", w.store, at.ID))
		started = js.F("$0 !== undefined", p.Expr)
	}
	b.If(both(started, w.eviction.exceeded(b, value, js.F("$0.oldest", p.Expr))), func() {
		if w.flush(b, p); w.Partitioned {
			b.Line("$0 = undefined", p.Expr)
		}
	})
	if w.Partitioned {
		w.ensure(b, w.store, p, at)
	}
	b.Line("$0.oldest ??= $1", p.Expr, value)
	return p
}

// both joins two conditions, of which either may be the zero Expr.
func both(a, b js.Expr) js.Expr {
	switch {
	case a.Text == "":
		return b
	case b.Text == "":
		return a
	}
	return js.F("$0 && $1", a, b)
}
