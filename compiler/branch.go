package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/compiler/js"
)

// A branch of a ThreadedSplit is the operators that can move and that only one of its ports feeds. They are
// written inside a factory, as a channel is. A door is spliced into each link that crosses the factory's
// edge: the functions of its port stand on the sender's side, and its other functions on the consumer's.

// Branches says that what follows each output may run on a thread of its own. Burst is how many tuples
// may be submitted before every output has had some.
func (op *Operator) Branches(burst js.Expr) {
	op.burst = burst
	for pending := op.links(); len(pending) > 0; pending = pending[1:] {
		if next := pending[0].to.op; next.makeRestorable() {
			pending = append(pending, next.links()...)
		}
	}
}

// branchOf returns the operators of a branch, in the order in which they are declared.
func (c *compilation) branchOf(out *outlet) []*Operator {
	var members []*Operator
	fed := map[*Operator]int{}
	for pending := []*outlet{out}; len(pending) > 0; pending = pending[1:] {
		for _, in := range pending[0].consumers {
			streams := 0
			for _, port := range in.op.inlets {
				streams += len(port.sources)
			}
			if fed[in.op]++; fed[in.op] == streams && in.op.canMove() && !slices.ContainsFunc(in.op.outlets, (*outlet).lends) {
				members, pending = append(members, in.op), append(pending, in.op.outlets...)
			}
		}
	}
	slices.SortFunc(members, func(a, b *Operator) int { return a.ID - b.ID })
	return members
}

// planBranches makes lanes of the branches of a ThreadedSplit, if every port has one.
func (c *compilation) planBranches(op *Operator, reached []*Operator) {
	var branches [][]*Operator
	for _, out := range op.outlets {
		branch := c.branchOf(out)
		// A consumer outside the branch would get its tuples ahead of those that pass through it.
		if len(branch) == 0 || slices.ContainsFunc(out.consumers, func(in *inlet) bool { return !slices.Contains(branch, in.op) }) {
			return
		}
		branches = append(branches, branch)
	}
	l := c.newLanes(op, reached)
	var factories, made []js.Expr
	for _, out := range op.outlets {
		factories = append(factories, js.Name(c.Global(js.Camel(out.Name, "branch"))))
		made = append(made, js.Call(factories[len(factories)-1]))
	}
	op.lanes, l.all, l.factory = l, op.Const("branches", js.Array(made...)), js.Field{Name: "branches", Value: js.Array(factories...)}
	for port, members := range branches {
		l.writeBranch(port, factories[port], members)
	}
}

func (l *lanes) writeBranch(port int, factory js.Expr, members []*Operator) {
	c, out := l.owner.c, l.owner.outlets[port]
	maker, outside, inside := &laneMaker{members: members, ending: c.NewWriter()}, c.NewWriter(), l.owner.starts
	l.makers = append(l.makers, maker)
	inside.Blank()
	inside.Include(outside)
	inside.Open("function $0()", factory)
	for _, in := range slices.Clone(out.consumers) {
		door := l.entrance(link{out, in}, js.F("$0[$1]", l.all, port))
		maker.entrances = append(maker.entrances, door)
		outside.Include(door.handlers)
		inside.Include(door.routines)
	}
	includeSections(inside, members)
	inside.Blank()
	isMember := map[*Operator]bool{}
	for _, member := range members {
		isMember[member], member.inBranch = true, true
	}
	for _, member := range members {
		for _, crossing := range slices.DeleteFunc(member.links(), func(each link) bool { return isMember[each.to.op] }) {
			door := l.exit(crossing)
			inside.Include(door.handlers)
			outside.Include(door.routines)
		}
	}
	inside.Include(maker.ending)
	inside.Close()
}

func (l *lanes) entrance(crossing link, lane js.Expr) *Operator {
	door := l.owner.c.insert(crossing, "entrance")
	door.inlets[0].nameRoutines("deal")
	declareRegionInput(door)
	door.OnTuple(0, func(b *Body, tuple js.Expr) {
		l.count(b)
		callLane(b, lane, door.enterTuple, tuple)
	})
	door.carry = func(in *inlet) {
		enter := door.enterMarkers()
		in.onMarker = func(b *Body, marker js.Expr) { callLane(b, lane, enter, marker) }
	}
	return door
}

func (l *lanes) exit(crossing link) *Operator {
	door := l.owner.c.insert(crossing, "exit")
	door.inlets[0].nameRoutines("leave")
	door.OnTuple(0, door.leaveBy(l, door, "", func(b *Body, tuple, _ js.Expr) { b.Submit(0, tuple) }))
	door.carry = func(in *inlet) {
		in.onMarker = door.leaveBy(l, door, "punct", func(b *Body, marker, _ js.Expr) { b.Punctuate(0, marker) })
	}
	return door
}
