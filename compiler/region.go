package compiler

import (
	"cmp"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// A parallel region is written once, as a factory for one channel, and made width times at start-up.
// The region's own ports deal tuples out (dealWords) to the functions that the factory returns
// (enterWords). The channel's outputs (leaveCounts) call what is downstream of the region.

// regionParts is what an Operator has if it is a region.
type regionParts struct {
	// channel is the parameter of the factory, and width the number of channels.
	channel, width js.Expr
	// channels is the array of what the factory returns.
	channels js.Expr
	// preamble is the start of the factory.
	preamble *js.Writer
	// entrances are the edges inside, one for each input.
	entrances []*Operator
	// sender, if another region deals out this one's tuples in turn, holds the channel that is submitting.
	sender js.Expr
	// enterTuple and enterMarker are set for an input edge, the latter only if its markers are heard.
	enterTuple, enterMarker *js.Routine
	// followsRegion says that another region feeds an input edge directly.
	followsRegion bool
}

func structuralBlock(node *pipes.Node) Block {
	switch node.Kind {
	case pipes.Parallel:
		return BlockFunc(declareRegion)
	case pipes.GraphInput:
		return BlockFunc(declareRegionInput)
	case pipes.GraphOutput:
		return BlockFunc(declareRegionOutput)
	}
	return nil
}

// edges returns a region's nodes of one kind, in the order of its ports.
func (op *Operator) edges(kind string) []*Operator {
	return slices.DeleteFunc(slices.Clone(op.members), func(member *Operator) bool { return member.Kind != kind })
}

func declareRegion(op *Operator) {
	op.Shared()
	op.HoldFinal()
	op.channel = js.Name(op.c.Global("channel"))
	op.width = op.Setting("width")
	op.preamble, op.entrances = op.c.NewWriter(), op.edges(pipes.GraphInput)
	factory := js.Name(op.c.Global(op.Named("channel")))
	args := []js.Expr{js.Quote(op.Name), op.width, factory}
	if op.region != nil {
		args = append(args, op.region.channel)
	}
	op.channels = op.Const("channels", js.F("app.parallel($0)", args))

	for port, edge := range op.entrances {
		op.routeInput(port, edge)
	}
	op.c.pending = append(op.c.pending, func() {
		w := op.starts
		w.Open("function $0($1)", factory, op.channel)
		w.Include(op.preamble)
		includeSections(w, op.members)
		var inputs []js.Field
		for _, edge := range op.entrances {
			for _, r := range edge.entries {
				inputs = append(inputs, js.Field{Name: r.Name, Value: js.Name(r.Name)})
			}
		}
		w.Blank()
		w.Line("return $0", js.Object(inputs...))
		w.Close()
	})
}

func (op *Operator) routeInput(port int, edge *Operator) {
	in, d := op.inlets[port], dealer{op, edge, op.channels}
	in.nameRoutines("deal")
	edge.followsRegion = slices.ContainsFunc(in.sources, func(source *outlet) bool { return source.op.Kind == pipes.Parallel })
	switch route := in.Route; {
	case route.Broadcast:
		op.OnTuple(port, func(b *Body, tuple js.Expr) { d.toAll(b, edge.enterTuple, tuple) })
	case route.PartitionBy != nil:
		op.OnTuple(port, func(b *Body, tuple js.Expr) { d.byHash(b, in.Input, tuple) })
	case len(in.sources) == 1:
		op.OnTuple(port, d.inTurn(op, in.sources[0].op))
	}
}

// nameRoutines names the functions of a port that is not one of the user's.
func (in *inlet) nameRoutines(verb string) {
	in.tuples, in.markers = in.op.c.NewRoutine(js.Camel(verb, in.Name)), in.op.c.NewRoutine(js.Camel(verb, in.Name, "punct"))
	in.op.entries = append(in.op.entries, in.tuples, in.markers)
}

// carryMarkers has markers cross those edges of regions beyond which something acts on them.
func (c *compilation) carryMarkers() {
	var pending []*inlet
	for _, op := range c.operators {
		pending = append(pending, slices.DeleteFunc(slices.Clone(op.inlets), func(in *inlet) bool { return !in.actsOnMarkers() })...)
	}
	for heard := map[*inlet]bool{}; len(pending) > 0; pending = pending[1:] {
		in := pending[0]
		if heard[in] || in.op.unbound {
			continue
		}
		heard[in] = true
		switch in.op.Kind {
		case pipes.Parallel:
			in.op.dealMarkers(in.index)
		case pipes.GraphOutput:
			in.op.mergeMarkers()
		}
		for _, out := range in.sources {
			pending = append(pending, out.backward()...)
		}
	}
}

// passMarkers registers all that a port does with markers of either kind.
func (in *inlet) passMarkers(write func(b *Body, marker js.Expr)) {
	in.onWindow = func(b *Body) { write(b, WindowMarker) }
	in.onFinal = func(b *Body) { write(b, FinalMarker) }
}

func (op *Operator) dealMarkers(port int) {
	in, edge := op.inlets[port], op.entrances[port]
	edge.enterMarker = edge.enter("punct", func(b *Body, marker js.Expr) { b.Punctuate(0, marker) })
	deal := func(b *Body, marker js.Expr) { dealer{op, edge, op.channels}.toAll(b, edge.enterMarker, marker) }
	// IBM drops the window markers on a port that another region feeds directly.
	if edge.followsRegion {
		op.OnFinalMarker(port, func(b *Body) { deal(b, FinalMarker) })
	} else {
		in.passMarkers(deal)
	}
}

// dealStreamsApart gives each of several streams that are dealt in turn to one port a turn of its own.
func (op *Operator) dealStreamsApart() {
	for port, edge := range op.entrances {
		in := op.inlets[port]
		if len(in.sources) < 2 || in.onTuple != nil {
			continue
		}
		for _, source := range slices.Clone(in.sources) {
			op.c.splice(link{source, in}, "dealer", "It is dealt to the channels in turn.", func(own *Operator, _ link) {
				own.OnTuple(0, dealer{op, edge, op.channels}.inTurn(own, source.op))
				own.ForwardMarkers(0)
				own.relayWatermark = func(b *Body, watermark js.Expr) { sendWatermark(b, own.outlets, watermark) }
			})
		}
	}
}

// dealer writes the calls from one port of a region into its channels.
type dealer struct {
	region, edge *Operator
	channels     js.Expr
}

func (d dealer) call(b *Body, r *js.Routine, channel, item js.Expr) {
	b.Do(b.InvokeAs(r, js.Property(channel, r.Name), item))
}

func (d dealer) toAll(b *Body, r *js.Routine, item js.Expr) {
	channel := js.Name(b.Local("each"))
	b.Open("for (const $0 of $1)", channel, d.channels)
	b.Adopt(1)
	d.call(b, r, channel, item)
	b.Close()
}

func (d dealer) byHash(b *Body, input *pipes.Input, tuple js.Expr) {
	var hashes []js.Expr
	for _, name := range input.Route.PartitionBy {
		hashes = append(hashes, d.region.Codec.Apply("hash", input.Type.Attribute(name), js.Property(tuple, name)))
	}
	hash := hashes[0]
	if len(hashes) > 1 {
		hash = js.F("@hashing.combine($0)", js.Array(hashes...))
	}
	d.call(b, d.edge.enterTuple, js.F("$0[@hashing.bucket($1, $0.length)]", d.channels, hash), tuple)
}

// inTurn deals tuples in turn. A sender that is itself in a channel starts at that channel's number.
func (d dealer) inTurn(op, sender *Operator) func(*Body, js.Expr) {
	var turn js.Expr
	switch {
	case sender.Kind == pipes.Parallel:
		turn = js.F("$0[$1]", op.State("turns", js.Array()), sender.senderChannel())
	case sender.Kind == pipes.GraphInput:
		turn = op.State("turn", js.F("$0.localIndex % $1", op.region.channel, d.region.width))
	case op.region != nil:
		turn = op.State("turn", js.F("$0.index % $1", op.region.channel, d.region.width))
	default:
		turn = op.State("turn", js.Integer(0))
	}
	return func(b *Body, tuple js.Expr) {
		current := turn
		if sender.Kind == pipes.Parallel {
			current = js.F("$0 ?? $1 % $2.length", turn, sender.sender, d.channels)
		}
		next := b.Const("next", current)
		b.Line("$0 = ($1 + 1) % $2.length", turn, next, d.channels)
		d.call(b, d.edge.enterTuple, js.F("$0[$1]", d.channels, next), tuple)
	}
}

func (op *Operator) senderChannel() js.Expr {
	if op.sender.Text == "" {
		op.sender = js.Name(op.c.Global(op.Named("sender")))
		op.Setup.Line("let $0 = 0", op.sender)
	}
	return op.sender
}

// exit is the port of the region for which an output edge stands.
func (op *Operator) exit() *outlet {
	return op.region.outlets[slices.Index(op.region.edges(pipes.GraphOutput), op)]
}

func declareRegionInput(op *Operator) {
	op.Shared()
	op.enterTuple = op.enter("", func(b *Body, tuple js.Expr) { b.Submit(0, tuple) })
}

// enter declares a function of an input edge, which takes tuples or else the kind of item named.
func (op *Operator) enter(kind string, write func(b *Body, item js.Expr)) *js.Routine {
	output := op.Outputs[0]
	param := cmp.Or(kind, js.Camel(op.Codec.TypeName(output.Type)))
	r := op.Func(js.Camel("enter", output.Name, kind), []string{param}, func(b *Body, params []js.Expr) { write(b, params[0]) })
	op.entries = append(op.entries, r)
	return r
}

func declareRegionOutput(op *Operator) {
	op.Shared()
	op.inlets[0].nameRoutines("leave")
	region := op.region
	op.OnTuple(0, func(b *Body, tuple js.Expr) {
		if region.sender.Text != "" {
			b.Line("$0 = $1.index", region.sender, region.channel)
		}
		op.exit().submit(b, tuple)
	})
}

// mergeMarkers passes on the window markers of every channel, and the final marker of the last.
func (op *Operator) mergeMarkers() {
	out, open := op.exit(), op.region.State("open channels", op.region.width)
	op.OnWindowMarker(0, func(b *Body) { out.punctuate(b, WindowMarker) })
	op.OnFinalMarker(0, func(b *Body) { b.If(js.F("--$0 === 0", open), func() { out.punctuate(b, FinalMarker) }) })
}
