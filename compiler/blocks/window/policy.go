package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// policy is an eviction or trigger policy.
type policy struct {
	kind string
	// size is the count, the seconds or the distance, and written is where it comes from.
	size    js.Expr
	written *code.Expr
	// attribute is what a delta policy measures.
	attribute *code.Expr
}

func (w *Window) readPolicy(role string, written *pipes.Property) policy {
	if written == nil {
		return policy{}
	}
	p := policy{kind: written.Name}
	if len(written.Values) == 0 {
		return p
	}
	p.written = written.Values[len(written.Values)-1]
	size := p.written
	switch p.kind {
	case "time":
		size = cast(size, schema.Of(schema.Float64))
	case "delta":
		p.attribute = written.Values[0]
		size = cast(size, p.attribute.Type)
	}
	p.size = w.op.Evaluated(w.hint(role, p.kind), size)
	return p
}

func cast(e *code.Expr, t *schema.Type) *code.Expr {
	if e.Type == t {
		return e
	}
	return &code.Expr{Op: code.Cast, Type: t, Pos: e.Pos, Args: []*code.Expr{e}}
}

func (p policy) is(kind string) bool { return p.kind == kind }

func (p policy) isLiteral(n int64) bool { return p.written.Value == n }

func (p policy) mayBeZero() bool {
	return p.is("count") && (p.written.Op != code.Literal || p.isLiteral(0))
}

// measure evaluates a delta policy's attribute for the current tuple.
func (p policy) measure(b *compiler.Body) js.Expr {
	if !p.is("delta") {
		return js.Expr{}
	}
	return b.Once("value", b.Expr(p.attribute))
}

// exceeded is the condition that a value is more than the distance above an older one.
func (p policy) exceeded(b *compiler.Body, value, older js.Expr) js.Expr {
	c, t := b.Program.Codec, p.attribute.Type
	difference := c.Binary("-", t, value, older)
	if t.IsIntegral() && t.Bits() < 32 {
		// C++ subtracts these as ints.
		difference = js.F("$0 - $1", value, older)
	}
	return js.F("$0 && $1", c.Compare(">=", t, value, older), c.Compare(">", t, difference, p.size))
}

func now() js.Expr { return js.F("app.host.clock.now()") }

// timed declares an entry for a timer. It does nothing once the port has ended.
func (w *Window) timed(verb string, write func(b *compiler.Body)) *js.Routine {
	if w.ended.Text == "" {
		w.ended = w.op.State(w.hint("ended"), js.Bool(false))
		w.op.OnFinalMarker(w.port, func(b *compiler.Body) { b.Line("$0 = true", w.ended) })
	}
	return w.op.Entry(w.named(verb), write)
}

// every runs code once in each period, from start-up until the port ends.
func (w *Window) every(period js.Expr, verb string, write func(b *compiler.Body)) {
	entry := w.timed(verb, func(b *compiler.Body) {
		b.Line("if ($0) return", w.ended)
		write(b)
	})
	w.op.Timer("tick", func(b *compiler.Body) {
		tick := b.Let("tick", now())
		b.Open("while (!$0)", w.ended)
		b.Line("$0 = $1", tick, b.Wait(js.F("@windowing.nextTick(app, $0, $1)", tick, period)))
		b.Do(b.Invoke(entry))
		b.Close()
	})
}

// TriggersOnEachTuple reports whether a sliding window has the trigger count(1).
func TriggersOnEachTuple(clause *pipes.Window) bool {
	return clause.Trigger.Name == "count" && clause.Trigger.Values[0].Value == int64(1)
}
