package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.adapter::FileSource", fileSource) }

func fileSource(op *compiler.Operator) {
	file, delay, format := op.Setting("file"), op.Setting("initDelay"), op.Word("format", "csv")
	if file.Text == "" || len(op.Inputs) > 0 || len(op.Outputs) > 1 || format == "block" || format == "bin" {
		op.Errorf(op.Pos, "unsupported", "this form of FileSource cannot be converted yet")
		return
	}
	var read []schema.Attribute
	var names []js.Expr
	for i, attribute := range op.Outputs[0].Type.Attributes {
		if op.Outputs[0].Assignments[i] == nil {
			read, names = append(read, attribute), append(names, js.Quote(attribute.Name))
		}
	}
	options := []js.Field{{Name: "format", Value: js.Quote(format)}}
	if header := op.Setting("hasHeaderLine"); header.Text != "" {
		options = append(options, js.Field{Name: "headerLines", Value: header})
	}
	if format == "csv" {
		options = append(options, js.Field{Name: "separator", Value: js.QuoteBytes(compiler.Constant(op, "separator", ","))},
			js.Field{Name: "attributes", Value: js.Array(names...)})
	}
	if format == "line" && (len(read) != 1 || read[0].Type.Kind != schema.Rstring) {
		op.Errorf(op.Pos, "bad-schema", "the line format reads exactly one rstring attribute")
		return
	}
	reader := op.Func(js.Camel("parse", op.Codec.TypeName(op.Outputs[0].Type)), []string{"input"}, func(b *compiler.Body, params []js.Expr) {
		input := params[0]
		b.OutputFunctions(map[string]js.Expr{"FileName": file, "TupleNumber": js.Property(input, "count")})
		var record js.Expr
		if format == "txt" {
			record = b.Const("record", op.Codec.Apply("read", schema.TupleOf(read...), input))
		}
		b.Line("return $0", b.OutputTuple(0, func(attribute schema.Attribute) js.Expr {
			switch format {
			case "line":
				return js.F("$0.line()", input)
			case "txt":
				return js.Property(record, attribute.Name)
			}
			return op.Codec.ReadField(attribute.Type, input, op.Codec.Zero(attribute.Type))
		}))
	})
	op.Task("read", func(b *compiler.Body) {
		sleep(b, delay)
		input := b.Const("input", js.F("new @records.Reader(app.host.openInput($0), $1)", file, js.Object(options...)))
		b.Open("while (!app.stopping && $0)", b.Wait(js.F("$0.fill()", input)))
		tuple := js.Name(b.Local("tuple"))
		b.Open("for (let $0; ($0 = $1.next($2)); )", tuple, input, reader.Name)
		b.Submit(0, tuple)
		b.Close()
		b.Close()
		b.FinishSource(true)
	})
}
