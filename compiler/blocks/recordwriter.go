package blocks

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// recordWriter turns the tuples of input 0 into bytes, wherever the bytes go.
type recordWriter struct {
	dataFormat
	// output is the runtime's Output, which the block sets.
	output js.Expr
	// markers says that markers are written too.
	markers            bool
	quoted             bool
	between, recordEnd string
	// lastTime is when the last delayed record was written.
	lastTime js.Expr
}

func newRecordWriter(op *compiler.Operator) *recordWriter {
	attributes := slices.DeleteFunc(slices.Clone(op.Inputs[0].Type.Attributes), func(a schema.Attribute) bool {
		return slices.ContainsFunc(op.ParamValues("suppress"), func(e *code.Expr) bool { return e.Name == a.Name })
	})
	w := &recordWriter{dataFormat: newDataFormat(op, attributes), recordEnd: "\n"}
	w.markers = switchedOn(op, "writePunctuations", w.name != "block")
	w.quoted = compiler.Constant(op, "quoteStrings", true) && w.name == "csv"
	switch w.name {
	case "csv":
		w.between = w.separator()
	case "line":
		w.recordEnd = compiler.Constant(op, "eolMarker", "\n")
	case "block", "bin":
		w.recordEnd = ""
	}
	if w.delayed {
		w.lastTime = op.State("last write", js.F("app.now()"))
	}
	return w
}

// filter is a function that puts the operator's compression and encoding before a ByteSink, or the zero Expr.
func (w *recordWriter) filter() js.Expr {
	// Unlike a source, a sink may recode the bytes of a binary format.
	compression, encoding := w.filters(true)
	if compression.Text == "" && encoding.Text == "" {
		return js.Expr{}
	}
	sink := js.Name("sink")
	if compression.Text != "" {
		sink = js.F("@compression.compressing($0, $1)", sink, compression)
	}
	if encoding.Text != "" {
		sink = js.F("@recoding.encoding(app, $0, $1)", sink, encoding)
	}
	return js.F("(sink) => $0", sink)
}

func (w *recordWriter) writeTuple(b *compiler.Body, tuple js.Expr) {
	c := w.op.Codec
	w.writeDelay(b)
	switch w.name {
	case "bin":
		if w.markers {
			w.writeBytes(b, "\x00")
		}
		c.WriteBinAttributes(b.Writer, w.attributes, w.output, tuple)
	case "txt":
		c.WriteText(b.Writer, schema.TupleOf(w.attributes...), w.output, tuple)
	default:
		for i, attribute := range w.attributes {
			if i > 0 {
				w.writeBytes(b, w.between)
			}
			switch value := js.Property(tuple, attribute.Name); {
			case w.name == "block":
				b.Line("$0.write($1)", w.output, value)
			case attribute.Type.IsString() && !w.quoted:
				b.Line("$0.write($1)", w.output, c.Cast(attribute.Type, schema.Of(schema.Rstring), value))
			default:
				c.WriteText(b.Writer, attribute.Type, w.output, value)
			}
		}
	}
	w.writeBytes(b, w.recordEnd)
}

// writeMarker writes "WindowMarker" or "FinalMarker".
func (w *recordWriter) writeMarker(b *compiler.Body, marker string) {
	if w.writeDelay(b); w.name == "bin" {
		w.writeBytes(b, map[string]string{"WindowMarker": "\x01", "FinalMarker": "\x02"}[marker])
	} else {
		w.writeBytes(b, "Punctuation received: "+marker+"\n")
	}
}

// onMarkers writes the markers, if they are asked for. Around calls write, and does what goes with that.
func (w *recordWriter) onMarkers(around func(b *compiler.Body, write func())) {
	if w.markers {
		w.op.OnWindowMarker(0, func(b *compiler.Body) { around(b, func() { w.writeMarker(b, "WindowMarker") }) })
		w.op.OnFinalMarker(0, func(b *compiler.Body) { around(b, func() { w.writeMarker(b, "FinalMarker") }) })
	}
}

func (w *recordWriter) writeBytes(b *compiler.Body, bytes string) {
	if len(bytes) == 1 {
		b.Line("$0.char($1)", w.output, js.QuoteBytes(bytes))
	} else if bytes != "" {
		b.Line("$0.write($1)", w.output, js.QuoteBytes(bytes))
	}
}

func (w *recordWriter) writeDelay(b *compiler.Body) {
	if !w.delayed {
		return
	}
	now := b.Const("now", js.F("app.now()"))
	if delay := js.F("$0 - $1", now, w.lastTime); w.name == "bin" {
		b.Line("@binary.writeFloat64($0, $1)", w.output, delay)
	} else {
		b.Line("$0.float64($1)", w.output, delay)
		w.writeBytes(b, ",")
	}
	b.Line("$0 = $1", w.lastTime, now)
}

// counter does something after every so many tuples. With a period of 0, it never does.
type counter struct{ period, count js.Expr }

func newCounter(op *compiler.Operator, hint string, period js.Expr) counter {
	if period.Text == "" || period.Text == "0" {
		return counter{}
	}
	if period.Text == "1" {
		return counter{period: period}
	}
	return counter{period, op.State(hint, js.Integer(0))}
}

func (c counter) tick(b *compiler.Body, due func()) {
	switch {
	case c.count.Text != "":
		b.If(js.F("++$0 === $1", c.count, c.period), func() {
			c.reset(b)
			due()
		})
	case c.period.Text != "":
		due()
	}
}

func (c counter) reset(b *compiler.Body) {
	if c.count.Text != "" {
		b.Line("$0 = 0", c.count)
	}
}
