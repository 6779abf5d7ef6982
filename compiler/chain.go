package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// Submitting is a call, so a long chain of operators or a loop could overflow the stack, and a loop could
// enter a logic clause that is halfway through a tuple. A small operator is spliced into such links:
// a detour, which makes the same call on an empty stack, or a queue.

// longestChain is the most operators that call one another on one stack.
const longestChain = 256

// link is one consumer of an output port.
type link struct {
	from *outlet
	to   *inlet
}

// target is the operator that a link leads to, past the edge of a region.
func (l link) target() *Operator {
	if l.to.op.Kind == pipes.Parallel {
		return l.to.op.entrances[l.to.index]
	}
	return l.to.op
}

// links returns the links along which the operator's code sends.
func (op *Operator) links() []link {
	outlets := op.outlets
	switch {
	case op.unbound || op.Kind == pipes.Parallel:
		return nil
	case op.Kind == pipes.GraphOutput:
		outlets = []*outlet{op.exit()}
	}
	var links []link
	for _, out := range outlets {
		for _, in := range out.consumers {
			links = append(links, link{out, in})
		}
	}
	return links
}

// dataLinks leaves out the links that end in a control port.
func (op *Operator) dataLinks() []link {
	return slices.DeleteFunc(op.links(), func(l link) bool { return l.to.op.controls[l.to.index] })
}

// calls returns the links along which a tuple that comes to the operator goes on within the same call.
func (op *Operator) calls() []link {
	if op.queues {
		return nil
	}
	return op.dataLinks()
}

func (c *compilation) breakChains() {
	for _, op := range c.operators {
		op.dealStreamsApart()
	}
	warned := map[*Operator]bool{}
	for _, l := range search(c.operators, (*Operator).dataLinks).loops {
		if op := l.to.op; !warned[op] && op.Pos.Source != nil {
			warned[op] = true
			op.Warnf(op.Pos, "feedback-loop", "`%s` is fed back into `%s`, but not into a control port", l.from.Name, op.LocalName()).
				Hint("no final marker can pass the loop; it ends when its sources have ended and no tuple is left in it")
		}
	}

	found := search(c.operators, (*Operator).calls)
	hasLogic, closesLoop := map[*Operator]bool{}, map[link]bool{}
	for _, op := range c.operators {
		hasLogic[found.component[op]] = hasLogic[found.component[op]] || op.hasLogic()
	}
	for _, l := range found.loops {
		closesLoop[l] = true
	}
	depths := map[*Operator]int{}
	for _, op := range slices.Backward(found.finished) {
		for _, l := range op.calls() {
			switch {
			case closesLoop[l] && hasLogic[found.component[op]]:
				c.splice(l, "feedback", "It waits here until the tuple that caused it has been dealt with.", declareFeedback)
			case closesLoop[l] || depths[op] >= longestChain:
				c.splice(l, "relay", "It is passed on at once, but on an empty stack.", declareDetour)
			default:
				depths[l.target()] = max(depths[l.target()], depths[op]+1)
			}
		}
	}
}

// insert puts a new operator into a link.
func (c *compilation) insert(l link, word string) *Operator {
	consumer, t := l.to.op, l.from.Type
	op := c.newOperator(&pipes.Node{
		Name: js.Camel(l.from.Name, word), Pos: consumer.Pos,
		Inputs: []*pipes.Input{{Name: l.from.Name, Type: t}}, Outputs: []*pipes.Output{{Name: l.from.Name, Type: t}},
	}, consumer.region)
	in, out := op.inlets[0], op.outlets[0]
	l.from.consumers[slices.Index(l.from.consumers, l.to)], in.sources = in, []*outlet{l.from}
	l.to.sources[slices.Index(l.to.sources, l.from)], out.consumers = out, []*inlet{l.to}
	in.time, out.time, in.wantsWatermarks = l.from.time, l.from.time, l.to.wantsWatermarks
	c.operators = append(c.operators, op)
	op.Shared()
	return op
}

// splice inserts an operator whose code follows the consumer's.
func (c *compilation) splice(l link, word, why string, declare func(op *Operator, l link)) {
	op, consumer := c.insert(l, word), l.to.op
	op.section.Blank()
	op.section.Comment(l.from.Name + " on its way to " + consumer.LocalName() + ". " + why)
	declare(op, l)
	op.layOut()
	consumer.starts.Include(op.section)
}

func declareFeedback(op *Operator, l link) {
	queue := op.Queue(QueueOptions{})
	queue.Receive(op, 0)
	if len(l.from.loans) > 0 {
		op.OnTuple(0, func(b *Body, tuple js.Expr) { queue.Put(b, op.Codec.Copy(l.from.Type, tuple, l.from.Type.Height())) })
	}
}

func declareDetour(op *Operator, l link) {
	// The sender copies or lends for the detour just as it would for the consumer.
	op.Inputs[0].Tuple = l.to.Tuple
	pass := op.Func(op.Named("pass"), []string{"item"}, func(b *Body, params []js.Expr) {
		op.outlets[0].dispatch(b, params[0], func() { b.Do(b.Invoke(l.to.tupleRoutine(), params[0])) })
	})
	pass.MayWait()
	detour := func(b *Body, item js.Expr) { b.Do(b.Wait(js.F("app.detour($0($1))", pass.Name, item))) }
	op.HoldFinal()
	op.OnTuple(0, detour)
	op.relayWatermark = detour
	op.OnWindowMarker(0, func(b *Body) { detour(b, WindowMarker) })
	op.OnFinalMarker(0, func(b *Body) { detour(b, FinalMarker) })
}

// traversal is what a depth-first search finds, by Tarjan's algorithm.
type traversal struct {
	// finished has each operator after all that it leads to, but for those that it reaches by loops.
	finished []*Operator
	// loops are the links that close a cycle.
	loops []link
	// component gives the same operator for all that are on a cycle with one another.
	component map[*Operator]*Operator
}

func search(operators []*Operator, links func(*Operator) []link) *traversal {
	t := &traversal{component: map[*Operator]*Operator{}}
	number, onPath := map[*Operator]int{}, map[*Operator]bool{}
	var open []*Operator
	var visit func(op *Operator) (lowest int)
	visit = func(op *Operator) int {
		lowest, mark := len(number)+1, len(open)
		number[op], onPath[op], open = lowest, true, append(open, op)
		for _, l := range links(op) {
			switch next := l.target(); {
			case number[next] == 0:
				lowest = min(lowest, visit(next))
			case t.component[next] == nil:
				if lowest = min(lowest, number[next]); onPath[next] {
					t.loops = append(t.loops, l)
				}
			}
		}
		onPath[op], t.finished = false, append(t.finished, op)
		if lowest == number[op] {
			for _, member := range open[mark:] {
				t.component[member] = op
			}
			open = open[:mark]
		}
		return lowest
	}
	// Starting from the sources makes a loop close at the link that its author thinks of as the feedback.
	for _, sourcesOnly := range []bool{true, false} {
		for _, op := range operators {
			if number[op] == 0 && (!sourcesOnly || len(op.inlets) == 0 && op.Kind != pipes.GraphInput) {
				visit(op)
			}
		}
	}
	return t
}
