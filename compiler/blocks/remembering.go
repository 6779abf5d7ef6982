package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// These operators filter by the keys that they remember.

func init() {
	register("spl.utility::DynamicFilter", dynamicFilter)
	register("spl.utility::DeDuplicate", deDuplicate)
}

// lookupKey gives one key of a native Map or Set for some values.
func lookupKey(op *compiler.Operator, b *compiler.Body, types []*schema.Type, values []js.Expr) js.Expr {
	for i, t := range types {
		if !codec.IsOwnKey(t) {
			values[i] = b.Once("part", values[i])
		}
	}
	if len(types) > 1 {
		return op.Codec.JoinKeys(types, values)
	}
	return op.Codec.Key(types[0], values[0])
}

func lookupKeyOf(op *compiler.Operator, b *compiler.Body, parts []*code.Expr) js.Expr {
	types, values := keyParts(b, parts)
	return lookupKey(op, b, types, values)
}

func keyParts(b *compiler.Body, parts []*code.Expr) (types []*schema.Type, values []js.Expr) {
	for _, part := range parts {
		types, values = append(types, part.Type), append(values, b.Expr(part))
	}
	return types, values
}

func requireAlikeKeys(op *compiler.Operator, model, key *pipes.Property) bool {
	alike := slices.EqualFunc(model.Values, key.Values, func(a, b *code.Expr) bool { return a.Type == b.Type })
	if !alike {
		op.Errorf(key.Pos, "type-mismatch", "`%s` must have as many values as `%s`, and of the same types", key.Name, model.Name)
	}
	return alike
}

func dynamicFilter(op *compiler.Operator) {
	keys := op.State("keys", js.F("new Set()"))
	op.ForwardMarkers(0)
	key := op.ParamValues("key")
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		sift(op, b, js.F("$0.has($1)", keys, lookupKeyOf(op, b, key)), tuple)
	})
	change := func(port int, name, template string) {
		switch parts := op.ParamValues(name); {
		case (parts != nil) != (port < len(op.Inputs)):
			op.Errorf(op.Pos, "bad-parameters", "`%s` and a third input port go together", name)
		case parts != nil && requireAlikeKeys(op, op.Params.Get("key"), op.Params.Get(name)):
			op.OnTuple(port, func(b *compiler.Body, _ js.Expr) { b.Line(template, keys, lookupKeyOf(op, b, parts)) })
		}
	}
	change(1, "addKey", "$0.add($1)")
	change(2, "removeKey", "$0.delete($1)")
}

// defaultTimeOut is how many seconds a DeDuplicate remembers a key if no parameter says.
const defaultTimeOut = 600

func deDuplicate(op *compiler.Operator) {
	input, key := op.Inputs[0], op.ParamValues("key")
	if key == nil {
		key = []*code.Expr{input.Tuple.Read()}
	}
	if len(op.Outputs) > 1 && !op.Outputs[1].Copies(input) {
		op.Errorf(op.Pos, "bad-schema", "the second output of `DeDuplicate` carries the duplicates as they came, so it has the input's type and no assignments")
	}
	now, isExpired := sightingClock(op)
	seen, reset := op.State("seen", js.F("@sightings.create()")), js.Bool(compiler.Constant(op, "resetOnDuplicate", true))
	op.ForwardMarkers(0)
	if compiler.Constant(op, "flushOnPunctuation", false) {
		op.OnWindowMarker(0, func(b *compiler.Body) { b.Line("$0 = @sightings.create()", seen) })
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		time := b.Const("now", now(b))
		types, values := keyParts(b, key)
		// A key that holds NaN equals no other, and is not remembered.
		var passes []js.Expr
		for i, t := range types {
			if t.Holds(schema.Float32, schema.Float64, schema.Decimal32, schema.Decimal64, schema.Decimal128, schema.Complex32, schema.Complex64) {
				values[i] = b.Once("part", values[i])
				passes = append(passes, op.Codec.Compare("!=", t, values[i], values[i]))
			}
		}
		passes = append(passes, js.F("@sightings.admit($0, $1, $2, $3, $4)", seen, lookupKey(op, b, types, values), time, isExpired, reset))
		b.Open("if ($0)", js.Chain("||", passes...))
		if op.Outputs[0].Copies(input) {
			b.Submit(0, tuple)
		} else {
			b.Submit(0, b.OutputTuple(0, nil))
		}
		if len(op.Outputs) > 1 {
			b.Next("else")
			b.Submit(1, tuple)
		}
		b.Close()
	})
}

// sightingClock gives the time of a tuple, and the function that says whether an earlier time is too long ago.
func sightingClock(op *compiler.Operator) (now func(*compiler.Body) js.Expr, isExpired js.Expr) {
	timeOut, count, attribute, delta := op.Param("timeOut"), op.Param("count"), op.Param("deltaAttribute"), op.Param("delta")
	t, limit := schema.Of(schema.Float64), js.Integer(defaultTimeOut)
	now = func(*compiler.Body) js.Expr { return js.F("app.now()") }
	switch {
	case timeOut != nil && count != nil || attribute != nil && (timeOut != nil || count != nil):
		op.Errorf(op.Pos, "bad-parameters", "`DeDuplicate` takes only one of `timeOut`, `count` and `deltaAttribute`")
	case (attribute == nil) != (delta == nil):
		op.Errorf(op.Pos, "bad-parameters", "`deltaAttribute` and `delta` go together")
	case attribute != nil && attribute.Type != delta.Type:
		op.Errorf(delta.Pos, "type-mismatch", "`delta` must be %s, as `deltaAttribute` is, but this is %s", attribute.Type, delta.Type)
	case attribute != nil:
		t, limit = attribute.Type, op.Setting("delta")
		now = func(b *compiler.Body) js.Expr { return b.Expr(attribute) }
	case count != nil:
		ordinal := op.State("ordinal", js.Integer(0))
		limit, now = op.Setting("count"), func(*compiler.Body) js.Expr { return js.F("$0++", ordinal) }
	case timeOut != nil:
		limit = op.Setting("timeOut")
	}
	expired := op.Func(op.Named("is expired"), []string{"now", "then"}, func(b *compiler.Body, times []js.Expr) {
		switch {
		case t.Kind == schema.Enum:
			b.Line("return $0.indexOf($1) - $0.indexOf($2) > $0.indexOf($3)", op.Codec.EnumValues(t), times[0], times[1], limit)
		case t.Is(schema.Int8, schema.Int16, schema.Uint8, schema.Uint16):
			// C++ subtracts these as ints.
			b.Line("return $0 - $1 > $2", times[0], times[1], limit)
		default:
			b.Line("return $0", op.Codec.Compare(">", t, op.Codec.Binary("-", t, times[0], times[1]), limit))
		}
	})
	return now, js.Name(expired.Name)
}
