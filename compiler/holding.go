package compiler

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// A source that acknowledges its messages must know when their tuples have left the operators
// downstream. So each of those that holds tuples says where, and no other operator pays for it.

// EveryPort stands for all of an operator's inputs, and for what a source holds itself.
const EveryPort = -1

// holding is what a compilation knows of acknowledging sources.
type holding struct {
	sources []*Operator
	// names are those by which the runtime knows the sources.
	names map[*Operator]js.Expr
	// reaching lists, by port, the sources upstream of it.
	reaching map[Port][]js.Expr
	holders  map[*Operator]bool
}

// Acknowledges says that the operator tells someone when it has done with a tuple.
// It asks the runtime under the name given.
func (op *Operator) Acknowledges(name js.Expr) {
	h := &op.c.holding
	if h.names == nil {
		h.names, h.holders = map[*Operator]js.Expr{}, map[*Operator]bool{}
	}
	h.sources, h.names[op] = append(h.sources, op), name
}

// Holds says where the tuples of a port wait for others, as in a window. Contents gives an array
// of objects, each of which stays in it for as long as the tuples that it stands for.
func (op *Operator) Holds(port int, contents js.Expr) { op.holds("@holding.store", port, contents) }

func (op *Operator) holds(kind string, port int, contents js.Expr) {
	op.c.pending = append(op.c.pending, func() {
		if op.IsAcknowledged(port) {
			op.c.holding.holders[op] = true
			op.declareHolder(kind, port, contents)
		}
	})
}

func (op *Operator) declareHolder(kind string, port int, contents js.Expr) {
	op.Setup.Line(kind+"(app, $0, $1, () => $2)", js.Quote(op.Name), js.Array(op.c.holding.reaching[Port{op.Node, port}]...), contents)
}

// holdsUnderLock covers the tuples that a task has taken out of a holder, and waits to submit.
func (op *Operator) holdsUnderLock(lock js.Expr) {
	if op.c.holding.holders[op] && !op.queues {
		op.declareHolder("@holding.passage", EveryPort, js.F("$0.tenure", lock))
	}
}

// IsAcknowledged reports whether a port is downstream of a source that acknowledges. It is for
// hooks, which run when every operator has been declared.
func (op *Operator) IsAcknowledged(port int) bool {
	h := &op.c.holding
	if h.reaching == nil && len(h.sources) > 0 {
		h.trace(op.c.operators)
	}
	return len(h.reaching[Port{op.Node, port}]) > 0
}

func (h *holding) trace(operators []*Operator) {
	h.reaching = map[Port][]js.Expr{}
	byNode, byName := map[*pipes.Node]*Operator{}, map[js.Expr]map[Port]bool{}
	for _, op := range operators {
		byNode[op.Node] = op
	}
	for _, source := range h.sources {
		name := h.names[source]
		if byName[name] == nil {
			byName[name] = map[Port]bool{}
		}
		reach := func(port Port) bool {
			if byName[name][port] {
				return false
			}
			byName[name][port], h.reaching[port] = true, append(h.reaching[port], name)
			return true
		}
		for pending := []*Operator{source}; len(pending) > 0; pending = pending[1:] {
			op := pending[0]
			if !reach(Port{op.Node, EveryPort}) {
				continue
			}
			for output := range op.outlets {
				for _, port := range op.Consumers(output) {
					if next := byNode[port.Node]; !next.controls[port.Index] && reach(port) {
						pending = append(pending, next)
					}
				}
			}
		}
	}
}
