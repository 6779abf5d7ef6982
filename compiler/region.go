package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// A parallel region is written once, as a factory for one channel, and made width times at start-up.
// The factory returns the functions of the channel's inputs, and the region's own ports deal tuples
// out to them. The channel's outputs call what is downstream of the region.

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
	factory := js.Name(op.c.Global(op.Named("channel")))
	args := []js.Expr{js.Quote(op.Name), op.width, factory}
	if op.region != nil {
		args = append(args, op.region.channel)
	}
	channels := op.Const("channels", js.F("app.parallel($0)", args))

	for port, edge := range op.edges(pipes.GraphInput) {
		op.routeInput(port, edge, channels)
	}
	op.c.pending = append(op.c.pending, func() {
		w := op.starts
		w.Open("function $0($1)", factory, op.channel)
		includeSections(w, op.members)
		var inputs []js.Field
		for _, edge := range op.edges(pipes.GraphInput) {
			for _, r := range edge.entries {
				inputs = append(inputs, js.Field{Name: r.Name, Value: js.Name(r.Name)})
			}
		}
		w.Blank()
		w.Line("return $0", js.Object(inputs...))
		w.Close()
	})
}

func (op *Operator) routeInput(port int, edge *Operator, channels js.Expr) {
	input := op.Inputs[port]
	// The edge's entries are its function for tuples and its function for markers.
	call := func(b *Body, entry int, channel, item js.Expr) {
		b.Do(b.InvokeAs(edge.entries[entry], js.Property(channel, edge.entries[entry].Name), item))
	}
	toAll := func(b *Body, entry int, item js.Expr) {
		channel := js.Name(b.Local("each"))
		b.Open("for (const $0 of $1)", channel, channels)
		b.Adopt(1)
		call(b, entry, channel, item)
		b.Close()
	}
	op.OnWindowMarker(port, func(b *Body) { toAll(b, 1, WindowMarker) })
	op.OnFinalMarker(port, func(b *Body) { toAll(b, 1, FinalMarker) })
	switch {
	case input.Route.Broadcast:
		op.OnTuple(port, func(b *Body, tuple js.Expr) { toAll(b, 0, tuple) })
	case input.Route.PartitionBy != nil:
		op.OnTuple(port, func(b *Body, tuple js.Expr) {
			var hashes []js.Expr
			for _, name := range input.Route.PartitionBy {
				hashes = append(hashes, op.Codec.Apply("hash", input.Type.Attribute(name), js.Property(tuple, name)))
			}
			hash := hashes[0]
			if len(hashes) > 1 {
				hash = js.F("@hashing.combine($0)", js.Array(hashes...))
			}
			call(b, 0, js.F("$0[@hashing.bucket($1, $0.length)]", channels, hash), tuple)
		})
	default:
		turn := op.State("turn", js.Integer(0))
		op.OnTuple(port, func(b *Body, tuple js.Expr) {
			channel := b.Const("next", js.F("$0[$1]", channels, turn))
			b.Line("$0 = ($0 + 1) % $1.length", turn, channels)
			call(b, 0, channel, tuple)
		})
	}
}

func declareRegionInput(op *Operator) {
	op.Shared()
	op.entries = []*js.Routine{
		op.Func(js.Camel("on", op.Name), []string{js.Camel(op.Codec.TypeName(op.Outputs[0].Type))}, func(b *Body, params []js.Expr) { b.Submit(0, params[0]) }),
		op.Func(js.Camel("on", op.Name, "punct"), []string{"punct"}, func(b *Body, params []js.Expr) { b.Punctuate(0, params[0]) }),
	}
}

func declareRegionOutput(op *Operator) {
	op.Shared()
	region := op.region
	out := region.outlets[slices.Index(region.edges(pipes.GraphOutput), op)]
	open := region.State("open channels", region.width)
	op.OnTuple(0, out.submit)
	op.OnWindowMarker(0, func(b *Body) { out.punctuate(b, WindowMarker) })
	op.OnFinalMarker(0, func(b *Body) { b.If(js.F("--$0 === 0", open), func() { out.punctuate(b, FinalMarker) }) })
}
