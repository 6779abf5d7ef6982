package window

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// limit is a partition eviction policy.
type limit struct {
	// kind is partitionAge, partitionCount, tupleCount, or empty.
	kind          string
	size, ranking js.Expr
	evict         *js.Routine
}

func (w *Window) declareStore() {
	op := w.op
	if !w.Partitioned {
		w.store = op.State(w.hint("window"), w.blankPartition(op.Setup))
		return
	}
	w.store = op.State(w.hint("partitions"), js.F("new Map()"))
	for _, option := range w.Options {
		size := option.Values[0]
		if option.Name == "partitionAge" {
			size = cast(size, schema.Of(schema.Int64))
		}
		w.limit = limit{
			kind: option.Name, size: op.Evaluated(w.hint(option.Name), size),
			ranking: op.State(w.hint("ranking"), js.F("{ tuples: [], first: 0 }")),
			evict:   op.Func(w.named("evict", "partition"), nil, func(b *compiler.Body, _ []js.Expr) { w.evictStalest(b) }),
		}
	}
	if w.client.CountsAll || w.limit.kind == "tupleCount" {
		w.held = op.State(w.hint("held"), js.Integer(0))
	}
}

// isOrdered reports whether anything shows the order of the partitions.
func (w *Window) isOrdered() bool {
	flushesAll := w.Kind == "tumbling" && (w.eviction.is("punct") || w.eviction.is("time"))
	return w.Partitioned && (w.client.SeesOrder || flushesAll || w.trigger.is("time") || w.Kind == "timeInterval")
}

// fields are those of a new partition.
func (w *Window) fields(at Place) []js.Field {
	var fields []js.Field
	add := func(wanted bool, name string, value js.Expr) {
		if wanted {
			fields = append(fields, js.Field{Name: name, Value: value})
		}
	}
	zero, sliding, summary := js.Integer(0), w.Kind == "sliding", w.client.Summary
	add(w.Partitioned, "id", at.ID)
	add(w.isOrdered(), "hash", at.Hash)
	add(summary != nil, "count", zero)
	add(summary == nil, "tuples", js.Array())
	add(sliding, "first", zero)
	add(sliding && !w.eviction.is("count"), "marks", js.Array())
	add(sliding && w.flagsFull(), "full", js.Bool(false))
	add(sliding && w.triggerHasState() && !w.triggerOutlives(), w.triggerField(), w.triggerStart())
	add(w.Kind == "tumbling" && w.eviction.is("delta"), "oldest", js.Name("null"))
	add(w.Kind == "timeInterval", "fresh", js.Bool(true))
	add(w.limit.kind != "", "ranks", zero)
	add(w.limit.kind == "partitionAge", "touched", zero)
	if summary != nil {
		fields = append(fields, summary.Fields...)
	}
	return fields
}

// blankPartition is the empty state of a window that has no partitions.
func (w *Window) blankPartition(b *compiler.Body) js.Expr {
	if w.client.Summary == nil {
		return js.Object(w.fields(Place{})...)
	}
	if w.blank == nil {
		w.blank = w.op.Func(w.named("new", "window"), nil, func(b *compiler.Body, _ []js.Expr) {
			b.Line("return $0", js.Object(w.fields(Place{})...))
		})
	}
	return b.Invoke(w.blank)
}

// open finds the current tuple's partition, making it if need be.
func (w *Window) open(b *compiler.Body, at Place) Partition {
	if !w.Partitioned {
		return Partition{Expr: w.store}
	}
	p := Partition{Expr: b.Let("partition", js.F("$0.get($1)", w.store, at.ID))}
	w.ensure(b, w.store, p, at)
	return p
}

func (w *Window) ensure(b *compiler.Body, table js.Expr, p Partition, at Place) {
	b.Open("if ($0 === undefined)", p.Expr)
	b.Line("$0 = $1", p.Expr, js.Object(w.fields(at)...))
	if w.isOrdered() {
		b.Line("@windowing.add($0, $1)", table, p.Expr)
	} else {
		b.Line("$0.set($1, $2)", table, at.ID, p.Expr)
	}
	b.Close()
}

// Find writes code for the partition with an id, which runs if there is one.
func (w *Window) Find(b *compiler.Body, id js.Expr, visit func(p Partition)) {
	p := b.Const("partition", js.F("$0.get($1)", w.store, id))
	b.If(js.F("$0 !== undefined", p), func() { visit(Partition{Expr: p}) })
}

// Each writes code for every partition of a tumbling or sliding window.
func (w *Window) Each(b *compiler.Body, visit func(p Partition)) {
	switch {
	case !w.Partitioned:
		visit(Partition{Expr: w.store})
	case w.isOrdered():
		EachOf(b, w.store, visit)
	default:
		b.ForOf("partition", js.F("$0.values()", w.store), func(p js.Expr) { visit(Partition{Expr: p}) })
	}
}

// EachOf writes a loop over one of the runtime's tables of partitions, in IBM's order.
func EachOf(b *compiler.Body, table js.Expr, visit func(p Partition)) {
	b.ForOf("partition", js.F("@windowing.ordered($0)", table), func(p js.Expr) { visit(Partition{Expr: p}) })
}

// discard removes a partition with all its tuples.
func (w *Window) discard(b *compiler.Body, p Partition) {
	if !w.Partitioned {
		b.Line("$0 = $1", w.store, w.blankPartition(b))
		return
	}
	if w.held.Text != "" {
		b.Line("$0 -= $1", w.held, w.Size(p))
	}
	if w.limit.kind != "" {
		b.Line("$0.ranks = 0", p.Expr)
	}
	if w.isOrdered() {
		b.Line("@windowing.remove($0, $1)", w.store, p.Expr)
	} else {
		b.Line("$0.delete($1.id)", w.store, p.Expr)
	}
}

// put adds an entry to a partition, and evicts the partitions for which that leaves no room.
func (w *Window) put(b *compiler.Body, p Partition, entry js.Expr) {
	if summary := w.client.Summary; summary != nil {
		summary.Add(b, p)
	} else {
		b.Line("$0.tuples.push($1)", p.Expr, entry)
	}
	if w.held.Text != "" {
		b.Line("$0++", w.held)
	}
	if w.client.Inserted != nil {
		w.client.Inserted(b, p)
	}
	if w.limit.kind == "" {
		return
	}
	b.Line("@windowing.touch($0, $1, $2.size)", w.limit.ranking, p.Expr, w.store)
	switch w.limit.kind {
	case "partitionAge":
		b.Line("$0.touched = Math.floor($1)", p.Expr, now())
	case "partitionCount":
		w.evictWhile(b, js.F("$0.size > $1", w.store, w.limit.size))
	default:
		w.evictWhile(b, js.F("$0 > $1", w.held, w.limit.size))
	}
}

// survived is the condition that put did not evict the very partition that it added to.
func (w *Window) survived(p Partition) js.Expr {
	if w.limit.kind == "" || w.limit.kind == "partitionAge" {
		return js.Expr{}
	}
	return js.F("$0.ranks > 0", p.Expr)
}

func (w *Window) evictWhile(b *compiler.Body, condition js.Expr) {
	b.Open("while ($0)", condition)
	b.Do(b.Invoke(w.limit.evict))
	b.Close()
}

// evictAged applies partitionAge. Once one partition is over the age, those that have just reached it go too.
func (w *Window) evictAged(b *compiler.Body) {
	if w.limit.kind != "partitionAge" {
		return
	}
	age := js.F("@windowing.greatestAge($0, $1)", w.limit.ranking, b.Const("now", now()))
	b.If(js.F("$0 > $1", age, w.limit.size), func() { w.evictWhile(b, js.F("$0 >= $1", age, w.limit.size)) })
}

func (w *Window) evictStalest(b *compiler.Body) {
	p := Partition{Expr: b.Const("partition", js.F("@windowing.stalest($0)", w.limit.ranking))}
	if w.client.Dropped != nil {
		w.client.Dropped(b, p)
	}
	if w.triggers.Text != "" {
		b.Line("$0.delete($1.id)", w.triggers, p.Expr)
	}
	w.discard(b, p)
}

// ifNone handles a flush or trigger that finds no partition.
func (w *Window) ifNone(b *compiler.Body) {
	if w.Partitioned && w.client.MarksEmpty && b.HearsMarkers(0) {
		b.If(js.F("$0.size === 0", w.store), func() { b.Punctuate(0, compiler.WindowMarker) })
	}
}
