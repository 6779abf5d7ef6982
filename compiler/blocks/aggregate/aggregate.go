// Package aggregate is the block for Aggregate.
//
// It has two forms, as IBM's has. A tumbling window keeps only running results, and adds each tuple as
// it comes. Any other keeps its tuples, and works the results out afresh in one loop each time that it
// fires. Both run the same steps (functions.go), on the fields of an object or on local variables.
package aggregate

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

type aggregate struct {
	op      *compiler.Operator
	window  *window.Window
	groupBy window.Key
	// calls has an output function for each attribute.
	calls []*code.Expr
	// running says that results are kept in place of tuples.
	running bool
	plan
	// projected lists the expressions whose values are kept in place of the whole tuple, if any are.
	projected []projection
}

// Declare is the block.
func Declare(op *compiler.Operator) {
	a := &aggregate{op: op, groupBy: op.ParamValues("groupBy")}
	clause := op.Inputs[0].Window
	incomplete := compiler.Constant(op, "aggregateIncompleteWindows", false)
	evicted := compiler.Constant(op, "aggregateEvictedPartitions", false)
	tumbling := clause.Kind == "tumbling"
	if incomplete && tumbling {
		op.Errorf(op.Params.Get("aggregateIncompleteWindows").Pos, "bad-argument", "`aggregateIncompleteWindows` cannot be true with a tumbling window")
	}
	if evicted && (!tumbling || !clause.Partitioned) {
		op.Errorf(op.Params.Get("aggregateEvictedPartitions").Pos, "bad-argument", "`aggregateEvictedPartitions` needs a tumbling window that is partitioned")
	}
	if !a.readCalls() {
		op.Abandon()
		return
	}
	a.running = tumbling && (!a.uses("Custom") || len(a.groupBy) == 0 && !clause.Partitioned)
	a.makePlan()
	if clause.Kind == "sliding" && !a.uses("Custom") {
		a.project()
	}
	client := window.Client{
		PartitionBy: "partitionBy", Fire: a.fire, AwaitsFull: !tumbling && !incomplete, MarksEmpty: true,
		CountsAll: !a.running && (a.uses("CountAll") || a.uses("CountByGroup") && len(a.groupBy) == 0),
	}
	if a.running {
		client.Summary = a.summary()
	}
	if evicted {
		client.Dropped = func(b *compiler.Body, p window.Partition) { a.window.Fire(b, p) }
	}
	if a.window = window.New(op, 0, client); a.window != nil {
		op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { a.window.Insert(b, a.window.Locate(b), a.entry(b, tuple)) })
	}
}

func isOutputFunction(e *code.Expr) bool { return e.Op == code.OutputFunction }

// readCalls finds each attribute's output function. An expression that has none means Last.
func (a *aggregate) readCalls() bool {
	valid := true
	for _, e := range a.op.Outputs[0].Assignments {
		call := e
		if e.Op == code.Cast && isOutputFunction(e.Args[0]) {
			call = e.Args[0]
		} else if !isOutputFunction(e) {
			call = &code.Expr{Op: code.OutputFunction, Name: "Last", Type: e.Type, Pos: e.Pos, Args: []*code.Expr{e}}
		}
		a.calls = append(a.calls, call)
		switch {
		case slices.ContainsFunc(call.Args, func(arg *code.Expr) bool { return arg.Contains(isOutputFunction) }):
			a.op.Errorf(e.Pos, "misplaced", "an output function must be the whole of an attribute's value").
				Hint("compute with its result in a Functor downstream")
			valid = false
		case call.Name == "Custom" && (call.Args[0].ReadsInput() || call.Args[2].ReadsInput()):
			a.op.Errorf(e.Pos, "bad-argument", "only the second argument of `Custom` can read the input tuple")
			valid = false
		case call.Name == "MinCount" || call.Name == "MaxCount":
			counted := map[string]string{"MinCount": "largest", "MaxCount": "smallest"}[call.Name]
			a.op.Warnf(call.Pos, "ibm-slip", "`%s` counts the %s value, as it does on IBM Streams", call.Name, counted)
		}
	}
	return valid
}

func (a *aggregate) uses(function string) bool {
	return slices.ContainsFunc(a.calls, func(call *code.Expr) bool { return call.Name == function })
}

func (a *aggregate) summary() *window.Summary {
	if len(a.groupBy) == 0 {
		return &window.Summary{Fields: a.cells, Add: func(b *compiler.Body, p window.Partition) { a.addTo(b, p.Expr) }}
	}
	return &window.Summary{
		Fields: []js.Field{{Name: "groups", Value: js.Array()}, {Name: "index", Value: js.F("new Map()")}},
		Add: func(b *compiler.Body, p window.Partition) {
			b.Line("$0.count++", p.Expr)
			fields := append([]js.Field{{Name: "count", Value: js.Integer(0)}}, a.cells...)
			a.addTo(b, a.findGroup(a.newTally(b, js.Expr{}), js.F("$0.groups", p.Expr), js.F("$0.index", p.Expr), fields))
		},
	}
}

// findGroup finds the group of a tally's tuple, or makes it with these fields.
func (a *aggregate) findGroup(t *tally, groups, index js.Expr, fields []js.Field) js.Expr {
	b, c := t.Body, a.op.Codec
	var values []js.Expr
	var id js.Expr
	for i, e := range a.groupBy {
		if i > 0 {
			index = js.F("@aggregating.branch($0, $1)", index, id)
		}
		values = append(values, t.argument(e))
		id = b.Once("id", c.Key(e.Type, values[i]))
	}
	index = b.Once("index", index)
	group := b.Let("group", js.F("$0.get($1)", index, id))
	b.Open("if ($0 === undefined)", group)
	b.Line("$0 = $1", group, js.Object(append([]js.Field{{Name: "hash", Value: a.groupBy.Hash(c, values)}}, fields...)...))
	b.Line("$0.set($1, $2)", index, id, group)
	b.Line("$0.push($1)", groups, group)
	b.Close()
	return group
}

// addTo adds the current tuple to the running results that an object holds.
func (a *aggregate) addTo(b *compiler.Body, holder js.Expr) {
	t := a.newTally(b, holder)
	if a.stepsCount() {
		t.count = b.Const("count", js.F("++$0.count", holder))
	} else {
		b.Line("$0.count++", holder)
	}
	if len(a.starts) > 0 {
		b.If(t.isFirst(), func() { t.run(a.starts) })
	}
	t.run(a.steps)
}

func (a *aggregate) fire(b *compiler.Body, p window.Partition) {
	window.DescribePane(b, p)
	var filled js.Expr
	if a.window.MayFireEmpty() {
		filled = js.F("$0 > 0", a.window.Size(p))
	}
	b.If(filled, func() {
		if len(a.groupBy) == 0 {
			a.submit(b, p, p.Expr, a.window.Entries(p), js.Expr{})
			return
		}
		groups := b.Const("groups", js.F("@aggregating.inTableOrder($0)", a.groupsOf(b, p)))
		window.Entries{Array: groups}.Each(b, "group", func(group js.Expr) {
			a.submit(b, p, group, window.Entries{Array: js.F("$0.tuples", group)}, groups)
		})
	})
	b.Punctuate(0, compiler.WindowMarker)
}

// groupsOf gives a partition's groups, in the order of their first tuples.
func (a *aggregate) groupsOf(b *compiler.Body, p window.Partition) js.Expr {
	if a.running {
		return js.F("$0.groups", p.Expr)
	}
	groups, index := b.Const("found", js.Array()), b.Const("byKey", js.F("new Map()"))
	a.window.Entries(p).Each(b, a.entryName(), func(entry js.Expr) {
		t := a.newTally(b, js.Expr{})
		t.read(entry)
		b.Line("$0.tuples.push($1)", a.findGroup(t, groups, index, []js.Field{{Name: "tuples", Value: js.Array()}}), entry)
	})
	return groups
}

// submit sends the result for one group, or for a partition that has no groups.
func (a *aggregate) submit(b *compiler.Body, p window.Partition, holder js.Expr, entries window.Entries, groups js.Expr) {
	t := a.newTally(b, holder)
	t.partition, t.groups, t.entries = p, groups, entries
	if a.running {
		t.count = js.F("$0.count", holder)
	} else {
		a.recompute(t)
	}
	output := a.op.Outputs[0]
	values := make([]js.Expr, len(a.calls))
	for i, call := range a.calls {
		b.Pos = call.Pos
		values[i] = a.results[i](t)
		if want := output.Type.Attributes[i].Type; want != call.Type {
			values[i] = a.op.Codec.Cast(call.Type, want, values[i])
		}
	}
	b.Pos = a.op.Pos
	b.Submit(0, codec.Tuple(output.Type, values))
}

// recompute runs the steps over the tally's entries, in local variables.
func (a *aggregate) recompute(t *tally) {
	t.locals = map[string]js.Expr{}
	t.count = t.entries.Count()
	t.run(a.starts)
	if len(a.steps) == 0 {
		return
	}
	if a.stepsCount() {
		t.count = t.Let("count", js.Integer(0))
	}
	for _, cell := range a.cells {
		if slices.Contains(a.collections, cell.Name) {
			t.locals[cell.Name] = t.Const(cell.Name, cell.Value)
		} else {
			t.locals[cell.Name] = t.Let(cell.Name, cell.Value)
		}
	}
	t.entries.Each(t.Body, a.entryName(), func(entry js.Expr) {
		if t.read(entry); a.stepsCount() {
			t.Line("$0++", t.count)
		}
		t.run(a.steps)
	})
}
