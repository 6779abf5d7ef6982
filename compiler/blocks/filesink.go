package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.adapter::FileSink", fileSink) }

func fileSink(op *compiler.Operator) {
	t, format := op.Inputs[0].Type, op.Word("format", "csv")
	if len(op.Outputs) > 0 || format == "block" || format == "bin" {
		op.Errorf(op.Pos, "unsupported", "this form of FileSink cannot be converted yet")
		return
	}
	if format == "line" && (len(t.Attributes) != 1 || t.Attributes[0].Type.Kind != schema.Rstring) {
		op.Errorf(op.Pos, "bad-schema", "the line format writes exactly one rstring attribute")
		return
	}
	args := []js.Expr{op.Setting("file")}
	if appends := op.Setting("append"); appends.Text != "" {
		args = append(args, appends)
	}
	file := op.Const("file", js.F("app.openOutput($0)", args))
	separator, quoted := compiler.Constant(op, "separator", ","), compiler.Constant(op, "quoteStrings", true) && format == "csv"
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		if format == "txt" {
			op.Codec.WriteText(b.Writer, t, file, tuple)
		}
		for i, attribute := range t.Attributes {
			if format == "txt" {
				break
			}
			if i > 0 {
				b.Line("$0.char($1)", file, js.QuoteBytes(separator))
			}
			if value := js.Property(tuple, attribute.Name); attribute.Type.IsString() && !quoted {
				b.Line("$0.write($1)", file, op.Codec.Cast(attribute.Type, schema.Of(schema.Rstring), value))
			} else {
				op.Codec.WriteText(b.Writer, attribute.Type, file, value)
			}
		}
		b.Line(`$0.char("\n")`, file)
	})
	if compiler.Constant(op, "writePunctuations", false) {
		op.OnWindowMarker(0, func(b *compiler.Body) { b.Line(`$0.write("Punctuation received: WindowMarker\n")`, file) })
		op.OnFinalMarker(0, func(b *compiler.Body) { b.Line(`$0.write("Punctuation received: FinalMarker\n")`, file) })
	}
}
