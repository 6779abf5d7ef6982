package compiler

import (
	"cmp"
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
)

// A parallel region is written once, as a factory for one channel, and made width times at start-up.
// The region's own ports deal tuples out (dealWords) to the functions that the factory returns
// (enterWords). The channel's outputs (leaveCounts) call what is downstream of the region.

// regionParts is what an Operator has if it is a region, an edge of one, or a ThreadedSplit.
type regionParts struct {
	// channel is the parameter of the factory, and width the number of channels.
	factory, channel, width js.Expr
	// channels is the array of what the factory returns.
	channels js.Expr
	// preamble is the start of the factory.
	preamble *js.Writer
	maker    *laneMaker
	// entrances are the edges inside, one for each input.
	entrances []*Operator
	// sender, if another region deals out this one's tuples in turn, holds the channel that is submitting.
	sender js.Expr
	// lanes is set if the channels or branches may move to worker threads, and burst for a ThreadedSplit.
	lanes *lanes
	burst js.Expr
	// restorable says that the state of an operator in a lane can be replaced.
	restorable bool
	// inBranch says that its section has been put in the factory of a branch.
	inBranch bool

	// enters are the functions of an input edge, and enterTuple the one for tuples.
	enters     []*js.Routine
	enterTuple *js.Routine
	// followsRegion says that another region feeds an input edge directly.
	followsRegion bool
	// carry registers how markers cross at a port. It is called only if something beyond acts on them.
	carry func(in *inlet)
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
	op.maker, op.carry = &laneMaker{op.members, op.entrances, op.c.NewWriter()}, op.dealMarkers
	op.factory = js.Name(op.c.Global(op.Named("channel")))
	args := []js.Expr{js.Quote(op.Name), op.width, op.factory}
	if op.region != nil {
		args = append(args, op.region.channel)
	}
	op.channels = op.Const("channels", js.F("app.parallel($0)", args))

	for _, member := range op.members {
		member.makeRestorable()
	}
	for port, edge := range op.entrances {
		op.routeInput(port, edge)
	}
	op.c.pending = append(op.c.pending, func() {
		w := op.starts
		w.Open("function $0($1)", op.factory, op.channel)
		w.Include(op.preamble)
		includeSections(w, op.members)
		w.Include(op.maker.ending)
		w.Close()
	})
}

func (op *Operator) routeInput(port int, edge *Operator) {
	in, d := op.inlets[port], dealer{op, edge, op.channels}
	in.nameRoutines("deal")
	edge.followsRegion = slices.ContainsFunc(in.sources, func(source *outlet) bool { return source.op.Kind == pipes.Parallel })
	switch route := in.Route; {
	case route.Broadcast:
		op.OnTuple(port, func(b *Body, tuple js.Expr) {
			op.lanes.count(b)
			d.toAll(b, edge.enterTuple, tuple)
		})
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
		if heard[in] = true; in.op.carry != nil {
			in.op.carry(in)
		}
		for _, out := range in.sources {
			pending = append(pending, out.backward()...)
		}
	}
}

func (op *Operator) dealMarkers(in *inlet) {
	edge := op.entrances[in.index]
	enter := edge.enterMarkers()
	deal := func(b *Body, marker js.Expr) { dealer{op, edge, op.channels}.toAll(b, enter, marker) }
	// IBM drops the window markers on a port that another region feeds directly.
	if edge.followsRegion {
		op.OnFinalMarker(in.index, func(b *Body) { deal(b, FinalMarker) })
	} else {
		in.onMarker = deal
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

func callLane(b *Body, lane js.Expr, r *js.Routine, item js.Expr) {
	b.Do(b.InvokeAs(r, js.Property(lane, r.Name), item))
}

func (d dealer) toAll(b *Body, r *js.Routine, item js.Expr) {
	b.ForOf("each", d.channels, func(channel js.Expr) { callLane(b, channel, r, item) })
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
	d.region.lanes.count(b)
	callLane(b, js.F("$0[@hashing.bucket($1, $0.length)]", d.channels, hash), d.edge.enterTuple, tuple)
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
		d.region.lanes.count(b)
		callLane(b, js.F("$0[$1]", d.channels, next), d.edge.enterTuple, tuple)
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
	r := op.Func(js.Camel("enter", output.Name, kind), []string{itemName(op, output.Type, kind)}, func(b *Body, params []js.Expr) { write(b, params[0]) })
	op.entries, op.enters = append(op.entries, r), append(op.enters, r)
	return r
}

func (op *Operator) enterMarkers() *js.Routine {
	return op.enter("punct", func(b *Body, marker js.Expr) { b.Punctuate(0, marker) })
}

func itemName(op *Operator, t *schema.Type, kind string) string {
	return cmp.Or(kind, js.Camel(op.Codec.TypeName(t)))
}

func declareRegionOutput(op *Operator) {
	op.Shared()
	op.inlets[0].nameRoutines("leave")
	region, out := op.region, op.exit()
	// Only when code is written is it known whether the channels may move, and whether a region follows.
	op.OnTuple(0, func(b *Body, tuple js.Expr) {
		op.leaveBy(region.lanes, region, "", func(b *Body, tuple, channel js.Expr) {
			if region.sender.Text != "" {
				b.Line("$0 = $1", region.sender, channel)
			}
			out.submit(b, tuple)
		})(b, tuple)
	})
	// The window markers of every channel pass, and the final marker of the last.
	op.carry = func(in *inlet) {
		open := region.State("open channels", region.width)
		in.onMarker = op.leaveBy(region.lanes, region, "punct", func(b *Body, marker, _ js.Expr) {
			b.Line("if ($0 === $1 && --$2 > 0) return", marker, FinalMarker, open)
			out.punctuate(b, marker)
		})
	}
}
