package blocks

import (
	"strconv"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

func init() {
	register("spl.utility::Union", union)
	register("spl.utility::Barrier", barrier)
	register("spl.utility::Pair", pair)
}

func union(op *compiler.Operator) {
	t := op.Outputs[0].Type
	for port, input := range op.Inputs {
		for _, attribute := range t.Attributes {
			if input.Type.Attribute(attribute.Name) != attribute.Type {
				op.Errorf(input.Tuple.Pos, "bad-schema", "every input of `Union` must have the output's attribute `%s %s`, but `%s` does not",
					attribute.Type, attribute.Name, input.Name)
				break
			}
		}
		op.OnTuple(port, func(b *compiler.Body, tuple js.Expr) {
			if input.Type != t {
				var values []js.Expr
				for _, name := range t.Names() {
					values = append(values, js.Property(tuple, name))
				}
				tuple = codec.Tuple(t, values)
			}
			b.Submit(0, tuple)
		})
	}
}

func barrier(op *compiler.Operator) {
	synchronize(op, func(b *compiler.Body, heads js.Expr) {
		for port, input := range op.Inputs {
			b.Bind(input.Tuple, b.Const(js.Camel(input.Name), js.F("$0[$1]", heads, port)))
		}
		b.Submit(0, b.OutputTuple(0, nil))
	})
}

func pair(op *compiler.Operator) {
	for _, input := range op.Inputs {
		if first := op.Inputs[0]; input.Type != first.Type {
			op.Errorf(input.Tuple.Pos, "type-mismatch", "the inputs of `Pair` must have one type, but `%s` is %s and `%s` is %s", first.Name, first.Type, input.Name, input.Type)
		}
	}
	op.Guard(synchronize(op, func(b *compiler.Body, heads js.Expr) {
		b.ForOf("head", heads, func(head js.Expr) { b.Submit(0, head) })
		b.Punctuate(0, compiler.WindowMarker)
	}))
}

// synchronize queues the tuples of each port, and returns the function that gets an array of one from each.
func synchronize(op *compiler.Operator, emit func(b *compiler.Body, heads js.Expr)) *js.Routine {
	op.Shared()
	keys, capacity := laneKeys(op), atLeastOne(op, "bufferSize")
	var lanes, room js.Expr
	if keys == nil {
		lanes = op.State("lanes", js.F("@lanes.create($0)", len(op.Inputs)))
	} else {
		lanes = op.State("partitions", js.F("new Map()"))
	}
	if capacity.Text != "" {
		room = op.Signal("room")
	}
	release := op.Func(op.Named("release"), []string{"heads"}, func(b *compiler.Body, params []js.Expr) {
		if capacity.Text != "" {
			b.Line("$0.notify()", room)
		}
		if !op.IsAcknowledged(compiler.EveryPort) {
			emit(b, params[0])
			return
		}
		// The task that releases the tuples may have to wait with them.
		leaving := op.Const("leaving", js.F("new Set()"))
		op.Holds(compiler.EveryPort, js.F("[...@lanes.tuples($0), ...$1].flat()", lanes, leaving))
		b.Line("$0.add($1)", leaving, params[0])
		b.Open("try")
		emit(b, params[0])
		b.Next("finally")
		b.Line("$0.delete($1)", leaving, params[0])
		b.Close()
	})
	for port := range op.Inputs {
		op.OnTuple(port, func(b *compiler.Body, tuple js.Expr) {
			own, add := lanes, js.F("@lanes.add($0, $1, $2)", lanes, port, tuple)
			if keys != nil {
				key := b.Const("key", lookupKeyOf(op, b, keys[port].Values))
				own, add = js.F("$0.get($1)", lanes, key), js.F("@lanes.addByKey($0, $1, $2, $3, $4)", lanes, key, len(op.Inputs), port, tuple)
			}
			if capacity.Text != "" {
				b.Await(js.F("@lanes.waiting($0, $1) >= $2", own, port, capacity), room)
			}
			heads := b.Const("heads", add)
			b.If(heads, func() { b.Do(b.Invoke(release, heads)) })
		})
	}
	return release
}

// laneKeys returns the partitionBy parameter of each port, or nil if there are none or they are wrong.
func laneKeys(op *compiler.Operator) []*pipes.Property {
	keys, given, valid := make([]*pipes.Property, len(op.Inputs)), false, true
	assign := func(port int, name string) {
		if op.ParamValues(name) == nil {
			return
		}
		param := op.Params.Get(name)
		if keys[port] != nil {
			op.Errorf(param.Pos, "bad-parameters", "`%s` and `%s` are both for the port `%s`", keys[port].Name, name, op.Inputs[port].Name)
		}
		keys[port], given = param, true
	}
	assign(0, "partitionByLHS")
	assign(len(keys)-1, "partitionByRHS")
	for port := range keys {
		assign(port, "partitionBy"+strconv.Itoa(port))
	}
	if !given {
		return nil
	}
	for port, key := range keys {
		if key == nil {
			op.Errorf(op.Pos, "missing-parameter", "if one port is partitioned all must be, but there is no `partitionBy%d`", port)
			return nil
		}
		valid = requireAlikeKeys(op, keys[0], key) && readsOnlyPort(op, key, op.Inputs[port]) && valid
	}
	if !valid {
		return nil
	}
	return keys
}

func readsOnlyPort(op *compiler.Operator, key *pipes.Property, input *pipes.Input) bool {
	for _, value := range key.Values {
		if value.ReadsInput(input.Tuple) {
			op.Errorf(value.Pos, "bad-argument", "`%s` can read only the tuple of `%s`", key.Name, input.Name)
			return false
		}
	}
	return true
}
