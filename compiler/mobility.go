package compiler

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// Lanes on worker threads give the same tuples in the same order as on the main thread, but later: what is
// downstream lags behind the rest of the application. So they may move only if their operators need nothing
// but their tuples and their state, and if no result can show that lag.

// mostMobile is how many regions and splits are considered. Each costs a pass over the graph.
const mostMobile = 64

// movableKinds keep only what a checkpoint can hold, and use no clock unless a window or a parameter says so.
var movableKinds = []string{
	pipes.GraphInput, pipes.GraphOutput,
	"spl.relational::Aggregate", "spl.relational::Filter", "spl.relational::Functor", "spl.relational::Join",
	"spl.relational::Punctor", "spl.relational::Sort",
	"spl.utility::Barrier", "spl.utility::Custom", "spl.utility::DeDuplicate", "spl.utility::DynamicFilter",
	"spl.utility::Format", "spl.utility::Pair", "spl.utility::Parse", "spl.utility::Split", "spl.utility::Union",
	"spl.XML::XMLParse", "com.ibm.streamsx.json::JSONToTuple", "com.ibm.streamsx.json::TupleToJSON",
}

// makeRestorable prepares an operator that may be in a lane, and reports whether it did. It must precede the declaring.
func (op *Operator) makeRestorable() bool {
	if op.restorable || !op.section.IsEmpty() || !slices.Contains(movableKinds, op.Kind) {
		return false
	}
	for _, v := range op.stateVariables() {
		op.c.Replaceable(v)
	}
	op.restorable = true
	return true
}

func (op *Operator) canMove() bool {
	switch {
	case !op.restorable || op.tasks > 0 || op.Params.Get("file") != nil || op.Params.Get("hasDelayField") != nil:
		return false
	case op.Kind == "spl.utility::DeDuplicate" && op.Params.Get("count") == nil && op.Params.Get("deltaAttribute") == nil:
		return false
	case slices.ContainsFunc(op.inlets, func(in *inlet) bool { return in.takesWatermarks() || usesClock(in.Window) }):
		return false
	}
	return op.runningEffects()&needsMainThread == 0 && op.setupEffects() == 0
}

func usesClock(w *pipes.Window) bool {
	isTime := func(policy *pipes.Property) bool { return policy != nil && policy.Name == "time" }
	return w != nil && (isTime(w.Eviction) || isTime(w.Trigger) || w.Options.Get("partitionAge") != nil)
}

func (out *outlet) lends() bool { return len(out.loans) > 0 }

// planLanes finds the regions and splits whose lanes may move, as far as is known before code is written.
func (c *compilation) planLanes() {
	owners := slices.DeleteFunc(slices.Clone(c.operators), func(op *Operator) bool {
		return op.region != nil || op.Kind != pipes.Parallel && op.burst.Text == ""
	})
	if len(owners) == 0 || !c.isWhole() || len(c.Bindings()) > 0 || c.recovery != nil {
		return
	}
	running := map[*Operator]effects{}
	for _, op := range c.operators {
		// Code that is set up first would run on worker threads too. The blobs of functional operators hold live objects.
		if op.early && op.region == nil || strings.HasPrefix(op.Kind, "com.ibm.streamsx.topology.functional.") {
			return
		}
		running[op] = op.runningEffects() | op.setupEffects()&seedsRandom
	}
	for _, op := range owners[:min(len(owners), mostMobile)] {
		switch reached := c.laggards(op, running); {
		case reached == nil:
		case slices.ContainsFunc(reached, func(each *Operator) bool { return each.IsAcknowledged(EveryPort) }):
			// A source that acknowledges its messages cannot see what other threads hold.
		case op.Kind != pipes.Parallel:
			c.planBranches(op, reached)
		case op.channelsCanMove():
			op.lanes = c.newLanes(op, reached)
			op.lanes.all, op.lanes.factory = op.channels, js.Field{Name: "channel", Value: op.factory}
		}
	}
}

func (op *Operator) channelsCanMove() bool {
	for _, in := range op.inlets {
		if in.takesWatermarks() || slices.ContainsFunc(in.sources, (*outlet).lends) {
			return false
		}
	}
	return len(op.inlets) > 0 && !slices.ContainsFunc(op.members, func(member *Operator) bool {
		return !member.canMove() || member.Kind == pipes.GraphOutput && slices.ContainsFunc(member.inlets[0].sources, (*outlet).lends)
	})
}

// laggards returns the operators that would lag if the lanes of owner moved, or nil if a result could show that.
func (c *compilation) laggards(owner *Operator, running map[*Operator]effects) []*Operator {
	var reached []*Operator
	lags := map[*Operator]bool{}
	reach := func(ops ...*Operator) {
		for _, op := range ops {
			if !lags[op] {
				lags[op], reached = true, append(reached, op)
			}
		}
	}
	follow := func(op *Operator) {
		for _, l := range op.links() {
			reach(l.to.op, l.target())
		}
	}
	reach(owner.members...)
	follow(owner)
	for i := 0; i < len(reached); i++ {
		follow(reached[i])
	}
	var late, others effects
	feeds := spread([]*Operator{owner}, (*Operator).senders)
	for _, op := range c.operators {
		if !lags[op] {
			// One that is told which file to read may be told of one that a laggard writes.
			if others |= running[op]; op.Kind == "spl.adapter::FileSource" && len(op.inlets) > 0 && !feeds[op] {
				others |= readsFile
			}
			continue
		}
		late |= running[op]
		// A queue is emptied when its turn comes, and a stream from elsewhere does not lag.
		if op == owner || op.queues || slices.ContainsFunc(op.senders(), func(sender *Operator) bool { return !lags[sender] && sender != owner }) {
			return nil
		}
	}
	if late.clashes(others) {
		return nil
	}
	return reached
}

func (op *Operator) senders() []*Operator {
	var senders []*Operator
	for _, in := range op.inlets {
		for _, out := range in.sources {
			senders = append(senders, out.op)
		}
	}
	return senders
}

// neverWaits reports whether every call into the lanes runs to its end, downstream included.
func (l *lanes) neverWaits() bool {
	return !slices.ContainsFunc(l.reached, func(op *Operator) bool { return slices.ContainsFunc(op.entries, (*js.Routine).Waits) })
}
