package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// defaultMinimumGap is in seconds.
const defaultMinimumGap = 0.1

// watermarkSource is an @eventTime operator, whose outputs share one watermark.
type watermarkSource struct {
	annotation *pipes.Annotation
	state      js.Expr
}

// watermarkReceiver takes the watermarks of an operator, which follows the least of its streams'.
// A parallel region has one for each input.
type watermarkReceiver struct {
	routine *js.Routine
	streams []watermarkStream
}

type watermarkStream struct {
	from *outlet
	to   *inlet
}

// OnWatermark registers what the operator does when its watermark rises, before it passes that on.
func (op *Operator) OnWatermark(port int, write func(b *Body, watermark js.Expr)) {
	op.inlets[port].onWatermark = write
	for pending := slices.Clone(op.inlets); len(pending) > 0; pending = pending[1:] {
		in := pending[0]
		if in.wantsWatermarks {
			continue
		}
		in.wantsWatermarks = true
		for _, out := range in.sources {
			pending = append(pending, out.backward()...)
		}
	}
}

func (in *inlet) takesWatermarks() bool {
	return in.time != nil && in.wantsWatermarks && !in.op.unbound
}

func (out *outlet) sendsWatermarks() bool {
	return out.time != nil && slices.ContainsFunc(out.consumers, (*inlet).takesWatermarks)
}

func (op *Operator) sendsWatermarks() bool {
	return slices.ContainsFunc(op.outlets, (*outlet).sendsWatermarks)
}

// generatesWatermarks reports whether each tuple on the port may be followed by a watermark.
func (out *outlet) generatesWatermarks() bool { return out.source != nil && out.op.sendsWatermarks() }

func (out *outlet) generateWatermark(b *Body, time js.Expr) {
	op, source := out.op, out.source
	if source.state.Text == "" {
		seconds := func(name string, fallback float64) js.Expr {
			if e := source.annotation.Params.Value(name); e != nil {
				return op.Setup.Expr(e)
			}
			return js.Float(fallback)
		}
		source.state = op.State("watermark", js.F("@watermarks.generator($0, $1)", seconds("lag", 0), seconds("minimumGap", defaultMinimumGap)))
	}
	if out.time.Tick != 1 {
		time = js.F("@int64.multiply($0, $1)", time, out.time.Tick)
	}
	watermark := b.Const("watermark", js.F("@watermarks.after($0, $1)", source.state, time))
	b.If(js.F("$0 !== undefined", watermark), func() { sendWatermark(b, op.outlets, watermark) })
}

// endWatermarks sends the watermark that fires all panes. As on IBM Streams, a source sends none.
func (op *Operator) endWatermarks(b *Body) {
	if op.Kind != pipes.Parallel && op.relayWatermark == nil {
		sendWatermark(b, op.outlets, js.Name("Infinity"))
	}
}

func sendWatermark(b *Body, outlets []*outlet, watermark js.Expr) {
	for _, out := range outlets {
		if !out.sendsWatermarks() {
			continue
		}
		var open js.Expr
		if out.closed.Text != "" {
			open = js.F("!$0", out.closed)
		}
		b.If(open, func() {
			for i, in := range out.consumers {
				if in.takesWatermarks() && slices.Index(out.consumers, in) == i {
					in.watermarkReceiver().call(b, watermarkStream{out, in}, watermark)
				}
			}
		})
	}
}

func (r *watermarkReceiver) call(b *Body, stream watermarkStream, watermark js.Expr) {
	args := []js.Expr{watermark}
	if len(r.streams) > 1 {
		args = append(args, js.Integer(int64(slices.Index(r.streams, stream))))
	}
	b.Do(b.Invoke(r.routine, args...))
}

func (in *inlet) watermarkReceiver() *watermarkReceiver {
	if in.receiver != nil {
		return in.receiver
	}
	op, r, ports := in.op, &watermarkReceiver{}, in.op.inlets
	if op.Kind == pipes.Parallel {
		ports = []*inlet{in}
	}
	for _, port := range ports {
		port.receiver = r
		for _, out := range port.sources {
			if stream := (watermarkStream{out, port}); out.time != nil && !slices.Contains(r.streams, stream) {
				r.streams = append(r.streams, stream)
			}
		}
	}
	params := []string{"watermark", "stream"}[:min(len(r.streams), 2)]
	name := js.Camel("on", op.word())
	if op.Kind == pipes.Parallel || op.Kind == pipes.GraphOutput {
		name = in.tuples.Name
	}
	r.routine = op.Func(js.Camel(name, "watermark"), params, func(b *Body, params []js.Expr) {
		watermark := params[0]
		if len(params) > 1 {
			watermark = leastWatermark(b, op, js.Integer(int64(len(r.streams))), params[1], watermark)
		}
		for _, port := range ports {
			if port.onWatermark != nil && port.time != nil {
				port.onWatermark(b, watermark)
			}
		}
		in.passWatermark(b, watermark)
	})
	op.entries = append(op.entries, r.routine)
	if op.Kind == pipes.Parallel {
		in.channelEntry = in.enterChannel()
	}
	return r
}

// leastWatermark notes the watermark of one of several streams, and returns unless the least has risen.
func leastWatermark(b *Body, keeper *Operator, streams, stream, watermark js.Expr) js.Expr {
	state := keeper.State("watermarks", js.F("@watermarks.receiver($0)", streams))
	b.Line("if (!@watermarks.rises($0, $1, $2)) return", state, stream, watermark)
	return js.F("$0.least", state)
}

// enterChannel declares the function by which a region's input gives a channel its watermarks.
func (in *inlet) enterChannel() *js.Routine {
	edge := in.onward()[0].op
	return edge.enter("watermark", func(b *Body, watermark js.Expr) { sendWatermark(b, edge.outlets, watermark) })
}

func (in *inlet) passWatermark(b *Body, watermark js.Expr) {
	switch op := in.op; op.Kind {
	case pipes.Parallel:
		b.ForOf("each", op.channels, func(channel js.Expr) {
			b.Do(b.InvokeAs(in.channelEntry, js.Property(channel, in.channelEntry.Name), watermark))
		})
	case pipes.GraphOutput:
		sendWatermark(b, in.onward(), leastWatermark(b, op.region, op.region.width, js.F("$0.localIndex", op.region.channel), watermark))
	default:
		if op.relayWatermark != nil {
			op.relayWatermark(b, watermark)
		} else {
			sendWatermark(b, op.outlets, watermark)
		}
	}
}
