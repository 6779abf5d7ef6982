package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/window"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() { register("spl.relational::Sort", sortTuples) }

func sortTuples(op *compiler.Operator) {
	clause, compare := op.Inputs[0].Window, sortOrder(op)
	var w *window.Window
	submitAll := func(b *compiler.Body, p window.Partition) {
		w.Entries(p).Each(b, js.Camel(op.Codec.TypeName(op.Inputs[0].Type)), func(tuple js.Expr) { b.Submit(0, tuple) })
	}
	client := window.Client{PartitionBy: "partitionBy"}
	switch {
	case clause.Kind != "sliding":
		client.MarksEmpty = true
		client.Fire = func(b *compiler.Body, p window.Partition) {
			b.Line("@list.sort($0, $1)", w.Entries(p).Array, compare)
			submitAll(b, p)
			b.Punctuate(0, compiler.WindowMarker)
		}
	case clause.Eviction.Name == "count" && window.TriggersOnEachTuple(clause):
		// The buffer is kept sorted, so the "oldest" tuple that it evicts is the least.
		client.SeesOrder = true
		client.Inserted = func(b *compiler.Body, p window.Partition) { b.Line("@windowing.settleNewest($0, $1)", p.Expr, compare) }
		client.Evicted = func(b *compiler.Body, tuple js.Expr) { b.Submit(0, tuple) }
	default:
		op.Errorf(clause.Pos, "bad-window", "a sliding window of `Sort` must evict by count, with no trigger other than `count(1)`")
		op.Abandon()
		return
	}
	if w = window.New(op, 0, client); w == nil || client.Fire == nil && w.HoldsNothing() {
		return
	}
	if client.Fire == nil {
		op.OnFinish(func(b *compiler.Body) { w.Each(b, func(p window.Partition) { submitAll(b, p) }) })
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		var holds js.Expr
		if client.Fire == nil {
			holds = w.HoldsSomething()
		}
		b.If(holds, func() { w.Insert(b, w.Locate(b), tuple) })
	})
}

// sortOrder declares the function that compares two tuples. Keys that have no order, such as NaN, tie.
func sortOrder(op *compiler.Operator) string {
	keys, orders := op.ParamValues("sortBy"), op.ParamValues("order")
	if len(orders) > 1 && len(orders) != len(keys) {
		op.Errorf(op.Params.Get("order").Pos, "bad-argument", "`order` takes one value, or one for each of the %d in `sortBy`", len(keys))
	}
	compare := op.Func(js.Camel("compare", op.Named()), []string{"a", "b"}, func(b *compiler.Body, tuples []js.Expr) {
		for i, key := range keys {
			var values [2]js.Expr
			for side, tuple := range tuples {
				b.Bind(op.Inputs[0].Tuple, tuple)
				values[side] = b.Once("key", b.Expr(key))
			}
			earlier, later := "<", ">"
			if len(orders) > 0 && orders[min(i, len(orders)-1)].Name == "descending" {
				earlier, later = later, earlier
			}
			b.Line("if ($0) return -1", op.Codec.Compare(earlier, key.Type, values[0], values[1]))
			b.Line("if ($0) return 1", op.Codec.Compare(later, key.Type, values[0], values[1]))
		}
		b.Line("return 0")
	})
	compare.OnWait(func() { op.Errorf(keys[0].Pos, "unsupported", "`sortBy` cannot call a function that waits") })
	return compare.Name
}
