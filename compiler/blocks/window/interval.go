package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func (w *Window) declarePanes() {
	op := w.op
	op.OnWatermark(w.port, func(b *compiler.Body, watermark js.Expr) {
		var completed js.Expr
		if w.Partitioned && w.client.AwaitsFull && w.Options.Get("discardAge") != nil {
			// IBM takes a partition to be full once any pane has completed with it. Until then its late tuples fire nothing.
			completed = op.State(w.hint("completed"), js.F("new Set()"))
		}
		b.ForOf("pane", js.F("@panes.firedBy($0, $1)", w.panes(), watermark), func(pane js.Expr) {
			EachOf(b, js.F("$0.partitions", pane), func(p Partition) {
				b.Line("if (!$0.fresh) continue", p.Expr)
				b.Line("$0.fresh = false", p.Expr)
				if completed.Text != "" {
					b.Line("if ($0.firings === 0) $1.add($2.id)", pane, completed, p.Expr)
					b.Line("if (!$0.has($1.id)) continue", completed, p.Expr)
				}
				w.Fire(b, Partition{p.Expr, pane})
			})
		})
	})
}

// panes declares the window's state at its first use, when the port's event time is known.
func (w *Window) panes() js.Expr {
	if w.store.Text == "" {
		var lengths []js.Field
		for _, option := range w.Options {
			lengths = append(lengths, js.Field{Name: option.Name, Value: w.op.Setup.Expr(cast(option.Values[0], schema.Of(schema.Float64)))})
		}
		time := w.op.EventTime(w.port)
		w.store = w.op.State(w.hint("panes"), js.F("@panes.create($0, $1, $2)", js.Object(lengths...), time.Tick, js.Bool(time.IsTimestamp())))
		w.declareHolder()
	}
	return w.store
}

func (w *Window) insertInPanes(b *compiler.Body, at Place, entry js.Expr) {
	time := w.op.EventTime(w.port)
	if time == nil {
		w.op.LacksEventTime(w.port, w.Pos, "a timeInterval window")
		return
	}
	if !w.Partitioned {
		at.ID = js.Integer(0)
	}
	ticks := time.Ticks(b.Expr(w.op.Inputs[w.port].Tuple.Read()))
	b.ForOf("pane", js.F("@panes.joinedAt($0, $1)", w.panes(), ticks), func(pane js.Expr) {
		table := js.F("$0.partitions", pane)
		p := Partition{b.Let("partition", js.F("$0.get($1)", table, at.ID)), pane}
		w.ensure(b, table, p, at)
		b.Line("$0.fresh = true", p.Expr)
		w.put(b, p, entry)
	})
}

// DescribePane gives intervalStart and its relatives their values, if a partition is in a pane.
func DescribePane(b *compiler.Body, p Partition) {
	if p.Pane.Text == "" {
		return
	}
	templates := map[string]string{
		"spl.eventtime::intervalStart": "$0.start",
		"spl.eventtime::intervalEnd":   "$0.end",
		"spl.eventtime::paneIndex":     "$0.firings",
		"spl.eventtime::paneTiming":    `$0.firings === 0 ? "paneOnComplete" : "paneLate"`,
	}
	b.Substitute = func(e *code.Expr) (js.Expr, bool) {
		if template, ok := templates[e.Name]; ok && e.Op == code.Builtin {
			return js.F(template, p.Pane), true
		}
		return js.Expr{}, false
	}
}
