package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("spl.utility::Split", split)
	register("spl.utility::ThreadedSplit", threadedSplit)
}

func split(op *compiler.Operator) {
	op.ForwardMarkers(0)
	switch index, file, key := op.Param("index"), op.Param("file"), op.Param("key"); {
	case index != nil && file == nil && key == nil:
		splitByIndex(op, index)
	case index == nil && file != nil && key != nil:
		splitByKey(op, key)
	default:
		op.Errorf(op.Pos, "bad-parameters", "`Split` needs either `index`, or both `file` and `key`")
	}
}

func splitByIndex(op *compiler.Operator, index *code.Expr) {
	t := index.Type
	if t.Kind == schema.List {
		t = t.Elem
	}
	if !t.IsIntegral() {
		op.Errorf(index.Pos, "type-mismatch", "`index` must be an integer or a list of integers, but this is %s", index.Type)
		return
	}
	send := func(b *compiler.Body, index, tuple js.Expr) {
		var isPort js.Expr
		if t.IsSigned() {
			index = b.Once("index", index)
			isPort = js.F("$0 >= 0", index)
		}
		remainder := "$0 % $1"
		if t.Is(schema.Int64, schema.Uint64) {
			remainder = "@int64.remainder($0, $1)"
		}
		b.If(isPort, func() { submitTo(op, b, js.F(remainder, index, len(op.Outputs)), tuple) })
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		if b.Pos = index.Pos; index.Type.Kind != schema.List {
			send(b, b.Expr(index), tuple)
			return
		}
		b.ForOf("index", b.Kept(index), func(each js.Expr) { send(b, each, tuple) })
	})
}

func splitByKey(op *compiler.Operator, key *code.Expr) {
	t, text := key.Type, schema.Of(schema.Rstring)
	parse := op.Func(op.Named("parse key"), []string{"text"}, func(b *compiler.Body, params []js.Expr) {
		value := op.Codec.Cast(text, t, params[0])
		if t.IsString() {
			quoted := js.F("@scanning.parse($0, $1, $2)", params[0], op.Codec.Func("read", t), js.Quote(t.String()))
			value = js.F(`$0.startsWith("\"") ? $1 : $2`, params[0], quoted, value)
		}
		b.Line("return $0", lookupKey(op, b, []*schema.Type{t}, []js.Expr{value}))
	})
	mapping := op.Const("mapping", js.F("@splitting.load(app, $0, $1, $2)", op.Setting("file"), len(op.Outputs), parse.Name))
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.Pos = key.Pos
		value := b.Once("key", b.Expr(key))
		ports := js.F("$0.ports.get($1) ?? $0.otherwise ?? @splitting.unknown($0, $2)",
			mapping, lookupKey(op, b, []*schema.Type{t}, []js.Expr{value}), op.Codec.Apply("text", t, value))
		b.ForOf("port", b.Const("ports", ports), func(port js.Expr) { submitTo(op, b, port, tuple) })
	})
}

// submitTo sends a tuple to a port whose number is known only at run time.
func submitTo(op *compiler.Operator, b *compiler.Body, port, tuple js.Expr) {
	switchOnPort(op, b, port, func(i int) { b.Submit(i, tuple) })
}

func switchOnPort(op *compiler.Operator, b *compiler.Body, port js.Expr, write func(i int)) {
	b.Open("switch ($0)", port)
	for i := range op.Outputs {
		b.Open("case $0:", i)
		write(i)
		b.Line("break")
		b.Close()
	}
	b.Close()
}

// threadedSplit deals tuples in turn, past the queues that are full.
func threadedSplit(op *compiler.Operator) {
	capacity, room := atLeastOne(op, "bufferSize"), op.Signal("room")
	var queues []*compiler.Queue
	var full []js.Expr
	for port := range op.Outputs {
		queue := op.Queue(compiler.QueueOptions{Port: port, Capacity: capacity, Room: room})
		queues, full = append(queues, queue), append(full, queue.IsFull())
	}
	turn := op.State("turn", js.Integer(0))
	op.HoldFinal()
	op.Branches(js.F("$0 * $1", capacity, len(queues)))
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.Await(js.Chain("&&", full...), room)
		b.Open("for (;;)")
		port := b.Const("port", turn)
		b.Line("$0 = ($0 + 1) % $1", turn, len(queues))
		switchOnPort(op, b, port, func(i int) {
			b.Line("if ($0) continue", full[i])
			queues[i].Put(b, tuple)
		})
		b.Line("return")
		b.Close()
	})
	toAll := func(marker js.Expr) func(*compiler.Body) {
		return func(b *compiler.Body) {
			for _, queue := range queues {
				queue.Put(b, marker)
			}
		}
	}
	op.OnWindowMarker(0, toAll(compiler.WindowMarker))
	op.OnFinalMarker(0, toAll(compiler.FinalMarker))
}
