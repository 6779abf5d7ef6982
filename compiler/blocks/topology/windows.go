package topology

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/compiler/js"
)

// listed is a new array of a partition's entries, oldest first.
func listed(w *window.Window, p window.Partition) js.Expr {
	entries := w.Entries(p)
	if entries.From.Text == "" {
		return entries.Array
	}
	return js.F("$0.slice($1)", entries.Array, entries.From)
}

// keyed gives the place of the current tuple in a window whose key, if it has one, is a callable's result.
func (o *operator) keyed(b *compiler.Body, w *window.Window, key *callable, tuple js.Expr) window.Place {
	if key == nil {
		return window.Place{}
	}
	id := b.Const("key", key.invoke(b, "call", tuple))
	return window.Place{ID: id, Hash: w.Key.Hash(o.Codec, []js.Expr{id})}
}

func (o *operator) aggregate() {
	if o.isJava {
		o.javaAggregate()
		return
	}
	clause, input := o.Inputs[0].Window, o.Inputs[0].Type
	client := window.Client{PartitionBy: "pyPartitionByName"}
	attribute := compiler.Constant(o.Operator, "pyPartitionBy", "")
	var key *callable
	switch {
	case attribute != "" && input.Attribute(attribute) == nil:
		o.refuse("`%s` has no attribute `%s` to partition by", o.Inputs[0].Name, attribute)
		return
	case attribute != "":
		client.PartitionBy = "pyPartitionBy"
	case o.Param("pyPartitionByName") != nil:
		key = o.callable(keyRole)
	}
	c := o.callable(aggregateRole)
	var w *window.Window
	mark := func(b *compiler.Body) { b.Punctuate(0, compiler.WindowMarker) }
	onMarkers := clause.Kind == "tumbling" && clause.Eviction.Name == "punct"
	client.MarksEmpty = onMarkers
	client.Fire = func(b *compiler.Body, p window.Partition) {
		if onMarkers && w.MayFireEmpty() {
			b.If(js.F("$0 === 0", w.Size(p)), func() {
				mark(b)
				b.Line("return")
			})
		}
		result := c.unlessSkipped(b, "result", c.invoke(b, "call", listed(w, p)))
		if result = b.Once("result", result); o.style(o.Outputs[0].Type) == structured {
			b.Line("if (!$0) return", result)
			b.Submit(0, result)
		} else {
			submitAny(b, result)
		}
		mark(b)
	}
	if w = window.New(o.Operator, 0, client); w == nil {
		return
	}
	o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		at := o.keyed(b, w, key, tuple)
		if t := input.Attribute(attribute); t != nil {
			value := js.Property(tuple, attribute)
			at = window.Place{ID: b.Once("id", window.ID(o.Codec, t, value)), Hash: o.Codec.Apply("hash", t, value)}
		}
		if c.bridged && clause.Kind == "sliding" {
			// The bridge knows an entry by its identity, and a sender may submit one tuple twice.
			tuple = js.F("{ ...$0 }", tuple)
		}
		w.Insert(b, at, tuple)
	})
	if clause.Kind == "tumbling" {
		o.OnFinish(func(b *compiler.Body) {
			w.Each(b, func(p window.Partition) { b.If(js.F("$0 > 0", w.Size(p)), func() { w.Fire(b, p) }) })
		})
	}
}

// javaWindow declares the window of a Java operator, and the function that gives its key. It may give nil.
func (o *operator) javaWindow(client window.Client) (w *window.Window, key *callable) {
	if o.Inputs[0].Window.Kind != "sliding" {
		o.refuse("the window of a Java `%s` must be sliding", kindOf(o.Node))
		return nil, nil
	}
	if client.PartitionBy = "keyGetter"; o.Param("keyGetter") != nil {
		key = o.callable(keyRole)
	}
	return window.New(o.Operator, 0, client), key
}

// javaAggregate fires by its timer if it has one. Otherwise it fires on each insertion, and on each eviction by time.
func (o *operator) javaAggregate() {
	clause, c := o.Inputs[0].Window, o.callable(aggregateRole)
	var w *window.Window
	var client window.Client
	expires := clause.Kind == "sliding" && clause.Eviction.Name == "time" && clause.Trigger.Name != "time"
	// An evicted entry must tell which partition it left.
	tagged := expires && clause.Partitioned
	fire := func(b *compiler.Body, p window.Partition) {
		tuples := listed(w, p)
		if tagged {
			tuples = js.F("$0.map((entry) => entry.tuple)", tuples)
		}
		submitAny(b, c.invoke(b, "call", tuples))
	}
	if clause.Kind == "sliding" && clause.Trigger.Name == "time" {
		client.Fire = fire
	} else {
		client.Inserted = fire
	}
	if tagged {
		client.Evicted = func(b *compiler.Body, entry js.Expr) {
			w.Find(b, js.Property(entry, "key"), func(p window.Partition) { fire(b, p) })
		}
	} else if expires {
		client.Evicted = func(b *compiler.Body, _ js.Expr) { w.Each(b, func(p window.Partition) { fire(b, p) }) }
	}
	w, key := o.javaWindow(client)
	if w == nil || client.Fire == nil && w.HoldsNothing() {
		return
	}
	o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		at := o.keyed(b, w, key, tuple)
		if tagged {
			tuple = js.F("{ key: $0, tuple: $1 }", at.ID, tuple)
		}
		b.If(w.HoldsSomething(), func() { w.Insert(b, at, tuple) })
	})
}

func (o *operator) join() {
	if o.Inputs[0].Window.Partitioned != (o.Param("joinKeyGetter") != nil) {
		o.refuse("`joinKeyGetter` and a partitioned window go together")
		return
	}
	w, key := o.javaWindow(window.Client{})
	if w == nil {
		return
	}
	c := o.callable(joinRole)
	var joinKey *callable
	if key != nil {
		joinKey = o.callable(joinKeyRole)
	}
	if !w.HoldsNothing() {
		o.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
			b.If(w.HoldsSomething(), func() { w.Insert(b, o.keyed(b, w, key, tuple), tuple) })
		})
	}
	o.OnTuple(1, func(b *compiler.Body, tuple js.Expr) {
		values := b.Let("window", js.Array())
		read := func(p window.Partition) {
			b.Line("$0 = $1.map($2.read)", values, listed(w, p), o.form(o.Inputs[0].Type, false))
		}
		switch {
		case w.HoldsNothing():
		case key == nil:
			w.Each(b, read)
		default:
			w.Find(b, joinKey.invoke(b, "call", tuple), read)
		}
		submitAny(b, c.invoke(b, "join", tuple, values))
	})
}
