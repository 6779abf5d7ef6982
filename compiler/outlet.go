package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// outlet is an output port being compiled. With one consumer, submitting is a call of that
// consumer's function. Otherwise the port has functions of its own, which serve each in turn.
type outlet struct {
	*pipes.Output
	op        *Operator
	consumers []*inlet
	// closed is set for a port that the logic may end early. It then drops all that follows.
	closed js.Expr
	counts portCounts
	// loans are the arguments of submit that the last consumer gets without a copy.
	loans map[*code.Expr]bool
	// time is set if the stream has event time, and source if this operator is where that starts.
	time   *EventTime
	source *watermarkSource

	targets                  []*inlet
	resolved                 bool
	tuples, markers, lending *js.Routine
}

// isGuarded reports whether anything must be done around the calls of the consumers.
func (out *outlet) isGuarded() bool {
	return out.closed.Text != "" || out.counts.isKept() || out.op.catches() || out.generatesWatermarks()
}

func (op *Operator) declareEarlyFinals() {
	op.eachCode(code.Submit, func(e *code.Expr) {
		if item := e.Args[0]; item.Type != schema.Punctuation || item.Value == "WindowMarker" {
			return
		}
		for i, out := range op.outlets {
			if port, fixed := e.Args[1].Value.(int64); out.closed.Text == "" && (!fixed || int(port) == i) {
				out.closed = op.State(out.Name+" closed", js.Bool(false))
			}
		}
	})
}

func (out *outlet) submit(b *Body, tuple js.Expr) {
	if len(out.consumers) == 1 && !out.isGuarded() {
		out.serve(b, tuple, false)
		return
	}
	b.Do(b.Invoke(out.server(&out.tuples, "submit", false), tuple))
}

// lend submits a tuple that belongs to a variable of the sender.
func (out *outlet) lend(b *Body, tuple js.Expr) {
	if len(out.consumers) == 1 && !out.isGuarded() {
		out.serve(b, tuple, true)
		return
	}
	b.Do(b.Invoke(out.server(&out.lending, "lend", true), tuple))
}

func (out *outlet) server(r **js.Routine, verb string, lent bool) *js.Routine {
	if *r == nil {
		*r = out.op.Func(js.Camel(verb, out.Name), []string{js.Camel(out.op.Codec.TypeName(out.Type))}, func(b *Body, params []js.Expr) {
			out.guard(b, js.Expr{}, func() { out.serve(b, params[0], lent) })
		})
	}
	return *r
}

func (out *outlet) serve(b *Body, tuple js.Expr, lent bool) {
	if out.generatesWatermarks() {
		// The time is read first, since a consumer may change the tuple.
		defer out.generateWatermark(b, b.Const("time", out.time.Ticks(tuple)))
	}
	for i, in := range out.consumers {
		levels := in.ownedLevels()
		if lent {
			if levels = out.Type.Height(); i == len(out.consumers)-1 {
				levels = 0
			}
		}
		b.Do(b.Invoke(in.tupleRoutine(), out.op.Codec.Copy(out.Type, tuple, levels)))
	}
}

func (out *outlet) guard(b *Body, marker js.Expr, serve func()) {
	if out.closed.Text != "" {
		if b.Line("if ($0) return", out.closed); marker.Text != "" {
			b.Line("$0 = $1 === $2", out.closed, marker, FinalMarker)
		}
	}
	out.counts.add(b, marker)
	out.op.uncatchable(b, serve)
}

// HearsMarkers reports whether anything downstream of an output acts on its markers.
func (b *Body) HearsMarkers(port int) bool { return len(b.op.outlets[port].markerTargets()) > 0 }

// markerTargets returns the ports that get this one's markers, past all that would only pass them on.
func (out *outlet) markerTargets() []*inlet {
	if !out.resolved {
		out.resolved = true
		for _, in := range out.consumers {
			switch {
			case in.ignoresMarkers():
			case in.isTransparent():
				for _, next := range in.op.outlets {
					out.targets = slices.Concat(out.targets, next.markerTargets())
				}
			default:
				out.targets = append(out.targets, in)
			}
		}
	}
	return out.targets
}

func (out *outlet) punctuate(b *Body, marker js.Expr) {
	serve := func(b *Body, marker js.Expr) {
		for _, in := range out.markerTargets() {
			b.Do(b.Invoke(in.markerRoutine(), marker))
		}
	}
	if len(out.markerTargets()) <= 1 && !out.isGuarded() {
		serve(b, marker)
		return
	}
	if out.markers == nil {
		out.markers = out.op.Func(js.Camel("punctuate", out.Name), []string{"punct"}, func(b *Body, params []js.Expr) {
			out.guard(b, params[0], func() { serve(b, params[0]) })
		})
	}
	b.Do(b.Invoke(out.markers, marker))
}
