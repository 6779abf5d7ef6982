// Package join is the block for Join.
package join

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
)

type join struct {
	op    *compiler.Operator
	sides [2]*side
	match *code.Expr
	// emit submits the joined tuple for a left and a right one.
	emit *js.Routine
	// submitted holds, for each port's function, the flag that says that a window marker is due.
	submitted map[*js.Routine]js.Expr
}

// lookup says how the other side finds the tuples to try.
type lookup int

const (
	// scan tries the whole window.
	scan lookup = iota
	// byPartition serves where the equality key is the partitions' key.
	byPartition
	// byKey keeps an index, and byKeyAndPartition one in which each key has partitions of its own.
	byKey
	byKeyAndPartition
)

// side is one input with its window.
type side struct {
	*pipes.Input
	port int
	// suffix ends the names of its parameters.
	suffix   string
	equality window.Key
	window   *window.Window
	lookup   lookup
	index    js.Expr
	// outer says that its unmatched tuples are reported: on a port of their own, or else joined with the other side's filler.
	outer         bool
	unmatchedPort int
	filler        js.Expr
}

// Declare is the block.
func Declare(op *compiler.Operator) {
	algorithm := op.Word("algorithm", "inner")
	j := &join{op: op, match: op.Param("match"), submitted: map[*js.Routine]js.Expr{}}
	for port, suffix := range []string{"LHS", "RHS"} {
		j.sides[port] = &side{
			Input: op.Inputs[port], port: port, suffix: suffix, equality: op.ParamValues("equality" + suffix),
			outer: algorithm == "outer" || algorithm == []string{"leftOuter", "rightOuter"}[port],
		}
	}
	if !j.check(algorithm) {
		op.Abandon()
		return
	}
	for _, s := range j.sides {
		if !j.declareSide(s) {
			return
		}
	}
	j.emit = op.Func(js.Camel("emit", op.Named()), []string{"left", "right"}, func(b *compiler.Body, tuples []js.Expr) {
		b.Bind(j.sides[0].Tuple, tuples[0])
		b.Bind(j.sides[1].Tuple, tuples[1])
		b.Submit(0, b.OutputTuple(0, nil))
	})
	for _, s := range j.sides {
		op.OnTuple(s.port, func(b *compiler.Body, tuple js.Expr) { j.arrive(b, s, tuple) })
	}
}

func (j *join) other(s *side) *side { return j.sides[1-s.port] }

func (j *join) declareSide(s *side) bool {
	op := j.op
	partitionBy := window.Key(op.ParamValues("partitionBy" + s.suffix))
	switch {
	case len(s.equality) == 0:
	case s.equality.Equal(partitionBy):
		s.lookup = byPartition
	case s.equality.Determines(partitionBy):
		s.lookup = byKey
	default:
		s.lookup = byKeyAndPartition
	}
	client := window.Client{
		PartitionBy: "partitionBy" + s.suffix,
		SeesOrder:   s.lookup == scan || s.outer && s.Window.Eviction.Name == "time",
	}
	if s.outer || s.isIndexed() {
		client.Evicted = func(b *compiler.Body, entry js.Expr) {
			if s.unindex(b, entry); s.outer {
				b.If(js.F("!$0.matched", entry), func() { j.reportUnmatched(b, s, js.F("$0.tuple", entry)) })
			}
		}
	}
	if s.isIndexed() {
		client.Dropped = func(b *compiler.Body, p window.Partition) {
			s.window.Entries(p).Each(b, "entry", func(entry js.Expr) { s.unindex(b, entry) })
		}
	}
	if s.window = window.New(op, s.port, client); s.window == nil {
		return false
	}
	if s.isIndexed() && !s.window.HoldsNothing() {
		s.index = op.State(js.Camel(s.Name, "index"), js.F("new Map()"))
	}
	if j.other(s).outer && len(op.Outputs) == 1 {
		if s.filler = op.Setting("defaultTuple" + s.suffix); s.filler.Text == "" {
			s.filler = op.Const("defaultTuple"+s.suffix, op.Codec.Zero(s.Type))
		}
	}
	return true
}

func (s *side) isIndexed() bool { return s.lookup == byKey || s.lookup == byKeyAndPartition }

// isWrapped reports whether the window keeps more about a tuple than the tuple.
func (s *side) isWrapped() bool { return s.outer || s.isIndexed() }

func (s *side) unindex(b *compiler.Body, entry js.Expr) {
	switch s.lookup {
	case byKey:
		b.Line("@joining.leave($0, $1)", s.index, entry)
	case byKeyAndPartition:
		b.Line("@joining.leavePartition($0, $1)", s.index, entry)
	}
}

// arrive handles a tuple: it probes the other window, and then enters its own.
func (j *join) arrive(b *compiler.Body, s *side, tuple js.Expr) {
	probes, punctuates := !j.other(s).window.HoldsNothing(), b.HearsMarkers(0)
	key := s.equality.Locate(b)
	// matched says whether the tuple has found a partner, and submitted whether anything has gone to port 0.
	matched := js.Bool(false)
	var submitted js.Expr
	if probes && (s.outer || punctuates) {
		matched = b.Let("matched", matched)
		submitted = matched
	}
	if probes {
		j.probe(b, s, tuple, key.ID, submitted)
	}
	if punctuates && s.outer && s.unmatchedPort == 0 && s.Window.Eviction.Name != "time" {
		submitted = b.Let("submitted", matched)
		j.submitted[b.Routine] = submitted
	}
	passBy := func() {
		var unmatched js.Expr
		if probes {
			unmatched = js.F("!$0", matched)
		}
		b.If(unmatched, func() { j.reportUnmatched(b, s, tuple) })
	}
	if holds := s.window.HoldsSomething(); !s.window.HoldsNothing() {
		b.If(holds, func() {
			if s.store(b, tuple, key, matched); s.outer && holds.Text != "" {
				b.Next("else")
				passBy()
			}
		})
	} else if s.outer {
		passBy()
	}
	if punctuates && submitted.Text != "" {
		b.If(submitted, func() { b.Punctuate(0, compiler.WindowMarker) })
	}
}

func (s *side) store(b *compiler.Body, tuple js.Expr, key window.Place, matched js.Expr) {
	at := key
	if s.lookup != byPartition {
		at = s.window.Locate(b)
	}
	if !s.isWrapped() {
		s.window.Insert(b, at, tuple)
		return
	}
	fields := []js.Field{{Name: "tuple", Value: tuple}}
	if s.outer {
		fields = append(fields, js.Field{Name: "matched", Value: matched})
	}
	if s.isIndexed() {
		fields = append(fields, js.Field{Name: "key", Value: key.ID})
	}
	if s.lookup == byKeyAndPartition {
		fields = append(fields, js.Field{Name: "partition", Value: at.ID})
	}
	entry := b.Const("entry", js.Object(fields...))
	switch s.lookup {
	case byKey:
		b.Line("@joining.enter($0, $1)", s.index, entry)
	case byKeyAndPartition:
		b.Line("@joining.enterPartition($0, $1, $2)", s.index, entry, at.Hash)
	}
	s.window.Insert(b, at, entry)
}

// candidates writes code for each run of a side's entries that could match a key.
func (s *side) candidates(b *compiler.Body, key js.Expr, visit func(window.Entries)) {
	partition := func(p window.Partition) { visit(window.Buffered(p.Expr)) }
	switch s.lookup {
	case scan:
		s.window.Each(b, partition)
	case byPartition:
		s.window.Find(b, key, partition)
	default:
		found := b.Const("found", js.F("$0.get($1)", s.index, key))
		b.If(js.F("$0 !== undefined", found), func() {
			if s.lookup == byKey {
				visit(window.Buffered(found))
			} else {
				window.EachOf(b, found, partition)
			}
		})
	}
}

func (j *join) probe(b *compiler.Body, s *side, tuple, key, matched js.Expr) {
	other := j.other(s)
	other.candidates(b, key, func(entries window.Entries) {
		entries.Each(b, "other", func(entry js.Expr) {
			held := entry
			if other.isWrapped() {
				held = js.F("$0.tuple", entry)
			}
			b.Bind(other.Tuple, held)
			b.If(b.Condition(j.match), func() {
				if matched.Text != "" {
					b.Line("$0 = true", matched)
				}
				if other.outer {
					b.Line("$0.matched = true", entry)
				}
				j.emitPair(b, s, tuple, held)
			})
		})
	})
}

func (j *join) emitPair(b *compiler.Body, s *side, own, other js.Expr) {
	if s.port == 1 {
		own, other = other, own
	}
	b.Do(b.Invoke(j.emit, own, other))
}

// reportUnmatched submits a tuple that leaves without a match. No window marker follows one that a timer evicts.
func (j *join) reportUnmatched(b *compiler.Body, s *side, tuple js.Expr) {
	if s.unmatchedPort > 0 {
		b.Submit(s.unmatchedPort, tuple)
		return
	}
	j.emitPair(b, s, tuple, j.other(s).filler)
	if submitted, ok := j.submitted[b.Routine]; ok {
		b.Line("$0 = true", submitted)
	}
}
