package compiler

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
)

// inlet is an input port being compiled.
type inlet struct {
	*pipes.Input
	op      *Operator
	index   int
	sources []*outlet

	onTuple           func(*Body, js.Expr)
	onWindow, onFinal func(*Body)
	forwards          bool
	// onMarker, if set, is all that the port does with markers of either kind.
	onMarker func(*Body, js.Expr)
	// leadsToListener, once surveyed, says that this port or one downstream acts on markers.
	surveyed, leadsToListener bool
	// streams overrides the number of final markers that the port waits for.
	streams js.Expr
	history js.Expr
	counts  portCounts

	tuples, markers *js.Routine

	// time is set if the port's streams have event time. Watermarks come only if it also wants them.
	time            *EventTime
	wantsWatermarks bool
	onWatermark     func(*Body, js.Expr)
	receiver        *watermarkReceiver
	// channelEntry, for an input of a parallel region, takes the watermarks inside each channel.
	channelEntry *js.Routine
}

func (in *inlet) routine(suffix string) *js.Routine {
	words := []string{"on", in.op.word()}
	if len(in.op.inlets) > 1 {
		words = append(words, in.Name)
	}
	r := in.op.c.NewRoutine(js.Camel(append(words, suffix)...))
	in.op.entries = append(in.op.entries, r)
	return r
}

// tupleRoutine is the function that takes the port's tuples.
func (in *inlet) tupleRoutine() *js.Routine {
	if in.tuples == nil {
		in.tuples = in.routine("")
	}
	return in.tuples
}

// markerRoutine is the function that takes the port's markers.
func (in *inlet) markerRoutine() *js.Routine {
	if in.markers == nil {
		in.markers = in.routine("punct")
	}
	return in.markers
}

// ownedLevels is how much of a tuple the port changes, and so must be given as its own.
func (in *inlet) ownedLevels() int {
	if in.Tuple == nil {
		return 0
	}
	return in.op.c.Depth(in.Tuple)
}

// actsOnMarkers reports whether the port does more with markers than pass them on.
func (in *inlet) actsOnMarkers() bool {
	op := in.op
	return !op.unbound && (in.OnPunct != nil || in.counts.isKept() || in.onMarker != nil || in.onWindow != nil || in.onFinal != nil ||
		op.onFinish != nil || op.sendsWatermarks())
}

// ignoresMarkers reports whether markers need not be sent to the port at all.
func (in *inlet) ignoresMarkers() bool {
	if !in.surveyed {
		in.op.c.findMarkerListeners()
	}
	return !in.leadsToListener
}

// findMarkerListeners marks the ports that act on markers, and all those upstream of them.
func (c *compilation) findMarkerListeners() {
	var pending []*inlet
	for _, op := range c.operators {
		for _, in := range op.inlets {
			if in.surveyed = true; in.actsOnMarkers() {
				pending = append(pending, in)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if in := pending[0]; !in.leadsToListener && !in.op.unbound {
			in.leadsToListener = true
			for _, out := range in.sources {
				pending = append(pending, out.op.inlets...)
			}
		}
	}
}

// isTransparent reports whether markers may skip the operator and go straight to its consumers.
func (in *inlet) isTransparent() bool {
	op := in.op
	if !in.forwards || in.actsOnMarkers() || len(in.sources) != 1 || len(op.inlets) != 1 || op.holdsFinal || op.unbound {
		return false
	}
	return !op.outlets[0].isGuarded()
}

func (in *inlet) write() {
	op := in.op
	op.handlers.Define(in.tupleRoutine())
	if op.unbound {
		return
	}
	op.resolveEventTimes()
	in.writeTuples()
	if !in.ignoresMarkers() && !in.isTransparent() {
		op.handlers.Define(in.markerRoutine())
		in.writeMarkers()
	}
}

func (in *inlet) writeTuples() {
	r := in.tuples
	b := in.op.newBody(r.Body)
	tuple := r.Param(js.Camel(in.op.Codec.TypeName(in.Type)))
	if in.Tuple != nil {
		b.Bind(in.Tuple, tuple)
	}
	in.counts.add(b, js.Expr{})
	in.remember(b, tuple)
	in.catching(b, tuple, func() {
		in.clause(b, in.OnTuple, in.onTuple != nil, tuple, func(inner *Body, param js.Expr) { inner.Bind(in.Tuple, param) })
		if in.onTuple != nil {
			in.onTuple(b, tuple)
		}
	})
}

// clause writes a logic clause. One with a return gets a function of its own if more code follows.
func (in *inlet) clause(b *Body, stmts []*code.Stmt, followed bool, arg js.Expr, bind func(*Body, js.Expr)) {
	if !followed || !code.Returns(stmts) {
		b.Stmts(stmts)
		return
	}
	b.Do(b.Invoke(in.op.Func(b.Routine.Name+"Logic", []string{arg.Text}, func(inner *Body, params []js.Expr) {
		bind(inner, params[0])
		inner.Stmts(stmts)
	}), arg))
}

func (in *inlet) writeMarkers() {
	op := in.op
	b := op.newBody(in.markers.Body)
	b.Punct = in.markers.Param("punct")
	in.counts.add(b, b.Punct)
	isFinal := js.F("$0 === $1", b.Punct, FinalMarker)
	if in.streams.Text == "" && len(in.sources) > 1 {
		in.streams = js.Integer(int64(len(in.sources)))
	}
	if in.streams.Text != "" {
		b.Line("if ($0 && --$1 > 0) return", isFinal, op.State("open streams", in.streams))
	}
	if in.onMarker != nil {
		in.onMarker(b, b.Punct)
		return
	}
	ends := len(op.outlets) > 0 && !op.holdsFinal && op.outputsHearMarkers()
	onWindow, onFinal := in.onWindow != nil || in.forwards && op.outputsHearMarkers(), in.onFinal != nil || op.onFinish != nil || ends || op.sendsWatermarks()
	in.clause(b, in.OnPunct, onWindow || onFinal, b.Punct, func(inner *Body, param js.Expr) { inner.Punct = param })
	switch {
	case in.forwards && in.onWindow == nil && in.onFinal == nil && op.onFinish == nil && ends && len(op.inlets) == 1 && !op.sendsWatermarks():
		b.PunctuateAll(b.Punct)
		return
	case onWindow:
		b.Open("if ($0 === $1)", b.Punct, WindowMarker)
		if in.onWindow != nil {
			in.onWindow(b)
		}
		if in.forwards {
			b.PunctuateAll(WindowMarker)
		}
		if onFinal {
			b.Next("else")
		}
	case onFinal:
		b.Open("if ($0)", isFinal)
	default:
		return
	}
	in.writeFinal(b, ends)
	b.Close()
}

func (in *inlet) writeFinal(b *Body, ends bool) {
	op := in.op
	if in.onFinal != nil {
		in.onFinal(b)
	}
	if op.onFinish == nil && !ends && !op.sendsWatermarks() {
		return
	}
	var last js.Expr
	if len(op.inlets) > 1 {
		if op.openPorts.Text == "" {
			op.openPorts = op.State("open ports", js.Integer(int64(len(op.inlets))))
		}
		last = js.F("--$0 === 0", op.openPorts)
	}
	b.If(last, func() {
		if op.onFinish != nil {
			op.onFinish(b)
		}
		if op.endWatermarks(b); ends {
			b.Finish()
		}
	})
}

func (op *Operator) outputsHearMarkers() bool {
	for _, out := range op.outlets {
		if len(out.markerTargets()) > 0 {
			return true
		}
	}
	return false
}
