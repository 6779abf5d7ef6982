package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.XML::XMLParse", xmlParse) }

func xmlParse(op *compiler.Operator) {
	triggers, input := op.ParamValues("trigger"), xmlInput(op)
	mapping, options := newXMLMapping(op), xmlOptions(op)
	if len(triggers) != len(op.Outputs) {
		op.Errorf(triggers[0].Pos, "bad-parameter", "`trigger` needs one path for each output port: it has %d for %d", len(triggers), len(op.Outputs))
		return
	}
	if input == nil {
		return
	}
	if input.Type.Kind == schema.Ustring {
		options = append(options, js.Field{Name: "encoding", Value: js.Quote("utf-8")})
	}
	args := []js.Expr{js.Array(mapping.triggers(triggers)...)}
	if len(options) > 0 {
		args = append(args, js.Object(options...))
	}
	parser := op.Const("parser", js.F("new @xmlParse.Parser($0)", args))
	state := op.State("progress", js.F("@xmlParse.newState()"))
	op.Setup.Line(`@metrics.create($0, "nInvalidTuples", 0)`, op.Record())
	discarded := op.State("discarded", js.Integer(0))

	op.OnTuple(0, func(b *compiler.Body, _ js.Expr) {
		chunk := b.Expr(input)
		if input.Type.Kind == schema.Ustring {
			chunk = js.F("@rstring.encode($0)", chunk)
		}
		b.Line("$0.input += $1", state, chunk)
		event := js.Name(b.Local("event"))
		b.Open("for (let $0; ($0 = $1.next($2)); )", event, parser, state)
		for port := range op.Outputs {
			b.If(js.F("$0.port === $1", event, port), func() { submitParsed(op, b, port, js.Property(event, "tuple")) })
		}
		b.If(js.Property(event, "ended"), func() { b.PunctuateAll(compiler.WindowMarker) })
		b.Line(`if ($0.fault) @logging.log(app, $1, "error", $0.fault)`, event, op.Record())
		b.Line(`if ($0.discarded) @metrics.set($1, "nInvalidTuples", ++$2)`, event, op.Record(), discarded)
		b.Close()
	})
	// Any marker ends a document that is unfinished.
	abandon := op.Func(op.Named("reset"), nil, func(b *compiler.Body, _ []js.Expr) {
		b.Open("if ($0.reset($1))", parser, state)
		b.Line(`@logging.log(app, $0, "error", "a punctuation cut an XML document short")`, op.Record())
		b.PunctuateAll(compiler.WindowMarker)
		b.Close()
	})
	reset := func(b *compiler.Body) { b.Do(b.Invoke(abandon)) }
	op.OnWindowMarker(0, reset)
	op.OnFinalMarker(0, reset)
}

// xmlInput is the attribute that holds the XML, or nil after an error.
func xmlInput(op *compiler.Operator) *code.Expr {
	port := op.Inputs[0]
	if input := op.Param("xmlInput"); input != nil {
		return input
	}
	if only := port.Type.Attributes[0]; len(port.Type.Attributes) == 1 && only.Type.Is(schema.Rstring, schema.Ustring, schema.Blob, schema.XML) {
		return port.Tuple.Read().Select(only.Name)
	}
	op.Errorf(op.Pos, "bad-schema", "the input must be one rstring, ustring, blob or xml attribute").Hint("or name the attribute in `xmlInput`")
	return nil
}

func xmlOptions(op *compiler.Operator) []js.Field {
	var options []js.Field
	add := func(name string, on bool) {
		if on {
			options = append(options, js.Field{Name: name, Value: js.Bool(true)})
		}
	}
	add("permissive", op.Word("parsing", "strict") == "permissive")
	add("ignoreCase", compiler.Constant(op, "ignorecase", false))
	add("ignoreNamespaces", compiler.Constant(op, "ignoreNamespaces", false))
	return options
}

// submitParsed gives a parsed tuple the attributes that do not come from the XML, and submits it.
func submitParsed(op *compiler.Operator, b *compiler.Body, port int, tuple js.Expr) {
	output := op.Outputs[port]
	for i, e := range output.Assignments {
		if e != nil && !readsXML(e) {
			b.Line("$0 = $1", js.Property(tuple, output.Type.Attributes[i].Name), b.Kept(e))
		}
	}
	b.Submit(port, tuple)
}
