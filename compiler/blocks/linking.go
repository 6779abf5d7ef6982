package blocks

import (
	"fmt"
	"strconv"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
)

// These operators link applications. Tuples and window markers cross; final markers do not.

func init() {
	register("spl.adapter::Export", exportStream)
	register("spl.adapter::Import", importStream)
	for _, name := range []string{"Publish", "PublishJava"} {
		register("com.ibm.streamsx.topology.topic::"+name, publish)
	}
	for _, name := range []string{"Subscribe", "SubscribeJava", "FilteredSubscribe"} {
		register("com.ibm.streamsx.topology.topic::"+name, subscribe)
	}
}

// linkOptions gives what both ends of a link must agree on, and those of the named parameters that are given.
func linkOptions(op *compiler.Operator, t *schema.Type, names ...string) []js.Field {
	scope := js.Quote("Default")
	if own := op.Param("applicationScope"); own != nil {
		scope = op.Setup.Expr(own)
	} else if configured := op.ApplicationConfig().Value("applicationScope"); configured != nil && configured.Op == code.Symbol {
		scope = js.Quote(configured.Name)
	} else if configured != nil {
		scope = op.Setup.Expr(configured)
	}
	fields := []js.Field{{Name: "scope", Value: scope}, {Name: "schema", Value: js.Quote(t.String())}}
	if shapes := op.Codec.Shapes(t); shapes != nil {
		fields = append(fields, js.Field{Name: "shapes", Value: js.Array(shapes...)})
	}
	for _, name := range names {
		if e := op.Param(name); e != nil {
			fields = append(fields, js.Field{Name: name, Value: op.Setup.Kept(e)})
		}
	}
	return fields
}

func neighbours(name string, ports []compiler.Port) js.Field {
	var pairs []js.Expr
	for _, port := range ports {
		pairs = append(pairs, js.Array(js.Quote(port.Node.Name), js.Integer(int64(port.Index))))
	}
	return js.Field{Name: name, Value: js.Array(pairs...)}
}

func sendOut(op *compiler.Operator, template string, options []js.Field) {
	send := op.Const("send", js.F(template, op.Record(), js.Object(options...)))
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { b.Do(b.Wait(js.Call(send, tuple))) })
	op.OnWindowMarker(0, func(b *compiler.Body) { b.Do(b.Wait(js.Call(send, compiler.WindowMarker))) })
}

func inbox(op *compiler.Operator) *compiler.Queue {
	op.Acknowledges(js.F("@holding.IMPORTS"))
	return op.Queue(compiler.QueueOptions{Capacity: bufferSize(op, "bufferCapacity"), Room: op.Signal("room")})
}

func exportStream(op *compiler.Operator) {
	options := append(linkOptions(op, op.Inputs[0].Type, "streamId", "allowFilter", "properties"), neighbours("producers", op.Producers(0)))
	if properties := op.Param("properties"); properties != nil {
		if op.Param("streamId") != nil {
			op.Errorf(properties.Pos, "bad-parameters", "`Export` takes `properties` or `streamId`, not both")
		}
		for _, attribute := range properties.Type.Attributes {
			if t := attribute.Type; !isPropertyType(t) && (t.Kind != schema.List || t.Bound > 0 || !isPropertyType(t.Elem)) {
				op.Errorf(properties.Pos, "type-mismatch", "a property must be int64, float64, rstring or a list of one of these, but `%s` is %s", attribute.Name, t)
			}
		}
		options = append(options, js.Field{Name: "types", Value: op.Codec.AttributeTypes(properties.Type)})
	}
	op.SetUpFirst()
	sendOut(op, "@linking.exportStream(app, $0, $1)", options)
}

func isPropertyType(t *schema.Type) bool {
	return t.Is(schema.Int64, schema.Float64, schema.Rstring) && t.Bound == 0
}

func importStream(op *compiler.Operator) {
	t := op.Outputs[0].Type
	switch byID := op.Param("streamId") != nil; {
	case byID && op.Param("subscription") != nil:
		op.Errorf(op.Pos, "bad-parameters", "`Import` takes `subscription` or `streamId`, not both")
	case !byID && op.Param("applicationName") != nil:
		op.Errorf(op.Pos, "bad-parameters", "`applicationName` goes with `streamId`")
	}
	options := append(linkOptions(op, t, "streamId", "applicationName"),
		js.Field{Name: "types", Value: op.Codec.AttributeTypes(t)}, neighbours("consumers", op.Consumers(0)))
	if e := op.Param("subscription"); e != nil {
		options = append(options, js.Field{Name: "subscription", Value: predicateText(op, e)})
	}
	if e := op.Param("filter"); e != nil {
		e.Walk(func(part *code.Expr) {
			if part.Op == code.Symbol && t.Index(part.Name) < 0 {
				op.Errorf(part.Pos, "undefined-name", "`%s` has no attribute `%s`", op.Outputs[0].Name, part.Name).Hint(diag.Suggest(part.Name, "attributes", t.Names()))
			}
		})
		options = append(options, js.Field{Name: "filter", Value: predicateText(op, e)})
	}
	op.SetUpFirst()
	op.Setup.Line("@linking.importStream(app, $0, $1, $2)", op.Record(), inbox(op).Intake(), js.Object(options...))
}

// predicateText gives a subscription or a filter as the text that the runtime parses, as it does those that are set later.
func predicateText(op *compiler.Operator, e *code.Expr) js.Expr {
	if e.Type.Kind == schema.Rstring {
		return op.Setup.Expr(e)
	}
	if !mentionsSymbol(e) {
		op.Errorf(e.Pos, "bad-argument", "this must be an rstring, or a condition such as `kind == \"trade\" && price > 10.0`")
	}
	var parts []any
	var spell func(e *code.Expr, nested bool)
	spell = func(e *code.Expr, nested bool) {
		switch {
		case e.Op == code.Symbol:
			parts = append(parts, e.Name)
		case e.Op == code.Literal && plainLiteral(e) != "":
			parts = append(parts, plainLiteral(e))
		case !mentionsSymbol(e) && (e.Type.IsIntegral() || e.Type.Is(schema.Rstring, schema.Boolean)):
			parts = append(parts, op.Codec.Apply("text", e.Type, op.Setup.Expr(e)))
		case !mentionsSymbol(e) && e.Type.IsFloat():
			parts = append(parts, op.Setup.Expr(e))
		case e.Op == code.Unary:
			parts = append(parts, e.Name)
			spell(e.Args[0], true)
		case e.Op == code.Index:
			spell(e.Args[0], true)
			parts = append(parts, "[")
			spell(e.Args[1], false)
			parts = append(parts, "]")
		case e.Op == code.Binary && nested:
			parts = append(parts, "(")
			spell(e, false)
			parts = append(parts, ")")
		case e.Op == code.Binary:
			if logical := e.Name == "&&" || e.Name == "||"; !logical && mentionsSymbol(e.Args[1]) != (e.Name == "in") {
				op.Errorf(e.Pos, "bad-argument", "only a literal can follow `%s` here, and only a name can follow `in`", e.Name)
			}
			spell(e.Args[0], e.Args[0].Name != e.Name)
			parts = append(parts, " "+e.Name+" ")
			spell(e.Args[1], true)
		default:
			op.Errorf(e.Pos, "bad-argument", "a subscription or a filter can only compare names with numbers, rstrings and booleans")
		}
	}
	spell(e, false)
	return js.Interpolate(parts...)
}

// plainLiteral spells a literal that SPL and Go spell alike, and gives "" for the rest.
func plainLiteral(e *code.Expr) string {
	switch value := e.Value.(type) {
	case string:
		if quoted := `"` + value + `"`; e.Type.Kind == schema.Rstring && strconv.QuoteToASCII(value) == quoted {
			return quoted
		}
	case int64:
		if e.Type.IsSigned() || value >= 0 {
			return strconv.FormatInt(value, 10)
		}
	case float64, bool:
		return fmt.Sprint(value)
	}
	return ""
}

func mentionsSymbol(e *code.Expr) bool {
	return e.Contains(func(part *code.Expr) bool { return part.Op == code.Symbol })
}

func publish(op *compiler.Operator) {
	sendOut(op, "@topics.publish(app, $0, $1)", linkOptions(op, op.Inputs[0].Type, "topic", "allowFilter", "class"))
}

func subscribe(op *compiler.Operator) {
	output := op.Outputs[0]
	if given := op.Param("streamType"); given.Type != output.Type {
		op.Errorf(given.Pos, "type-mismatch", "`streamType` is %s, but `%s` carries %s", given.Type, output.Name, output.Type)
	}
	options, queue := linkOptions(op, output.Type, "topic", "class", "remoteFilter"), inbox(op)
	deliver := queue.Intake()
	if test := op.Param("localFilterFunction"); test != nil {
		// The checker has made the parameter an argument of the call.
		op.Param("localFilterParameter")
		options = append(options, js.Field{Name: "types", Value: op.Codec.AttributeTypes(output.Type)})
		filter := op.Func(op.Named("filter"), []string{"item"}, func(b *compiler.Body, params []js.Expr) {
			test.Walk(func(e *code.Expr) {
				if e.Var != nil && e.Var.Storage == code.Parameter {
					b.Bind(e.Var, params[0])
				}
			})
			b.If(js.F(`typeof $0 === "string" || $1`, params[0], b.Condition(test)), func() { queue.Put(b, params[0]) })
		})
		filter.MayWait()
		deliver = js.Name(filter.Name)
	}
	op.Setup.Line("@topics.subscribe(app, $0, $1, $2)", op.Record(), deliver, js.Object(options...))
}
