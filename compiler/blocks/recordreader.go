package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

// recordReader turns bytes into the tuples of output 0, wherever the bytes come from.
type recordReader struct {
	dataFormat
	// input is the runtime's Reader, and parse the function that takes one record from it.
	input js.Expr
	parse *js.Routine
	// markers says that the records include the markers, so that the operator adds none.
	markers bool
	// datagrams says that each stream of bytes is one record.
	datagrams             bool
	compression, encoding js.Expr
	// bookmark, if set, keeps the place in a file across a restart.
	bookmark js.Expr
}

func newRecordReader(op *compiler.Operator, datagrams bool) *recordReader {
	output := op.Outputs[0]
	var attributes []schema.Attribute
	for i, attribute := range output.Type.Attributes {
		if output.Assignments[i] == nil {
			attributes = append(attributes, attribute)
		}
	}
	r := &recordReader{dataFormat: newDataFormat(op, attributes), datagrams: datagrams}
	r.markers = switchedOn(op, "readPunctuations", r.name == "bin")
	r.compression, r.encoding = r.filters(!r.isBinary())
	r.input = op.Const("input", r.newInput())
	defaults := r.defaults()
	r.parse = op.Func(js.Camel("parse", op.Codec.TypeName(output.Type)), []string{"input"}, func(b *compiler.Body, params []js.Expr) {
		b.Line("return $0", r.record(params[0], defaults))
	})
	return r
}

func (r *recordReader) newInput() js.Expr {
	op := r.op
	common := []js.Field{option("permissive", js.Bool(op.Word("parsing", "strict") == "permissive")), option("delayed", js.Bool(r.delayed))}
	ignoreExtra := compiler.Constant(op, "ignoreExtraCSVValues", false)
	if ignoreExtra && r.name != "csv" {
		op.Warnf(op.Params.Get("ignoreExtraCSVValues").Pos, "unused-parameter", "`ignoreExtraCSVValues` has no effect on the %s format", r.name)
	}
	switch {
	case r.name == "csv":
		var names []js.Expr
		for _, attribute := range r.attributes {
			names = append(names, js.Quote(attribute.Name))
		}
		fields := []js.Field{option("attributes", js.Array(names...)), option("headerLines", op.Setting("hasHeaderLine")), option("ignoreExtra", js.Bool(ignoreExtra))}
		fields = append(fields, option("fast", js.Bool(op.Word("parsing", "") == "fast")))
		if separator := r.separator(); separator != "," {
			fields = append(fields, option("separator", js.QuoteBytes(separator)))
		}
		return construct("@csv.CsvReader", append(fields, common...)...)
	case r.name == "txt":
		return construct("@lines.TxtReader", common...)
	case r.name == "bin":
		return construct("@binary.BinaryReader", append(common, option("markers", js.Bool(r.markers)))...)
	case r.name == "block" || r.datagrams:
		return construct("@records.BlockReader", option("size", op.Setting("blockSize")))
	}
	var marker js.Expr
	if e := op.Param("eolMarker"); e != nil {
		text := e.Value.(string)
		if marker = js.QuoteBytes(text); len(text) != 1 && len(text) != 2 {
			op.Errorf(e.Pos, "bad-argument", "`eolMarker` must be one or two bytes")
		}
	}
	return construct("@lines.LineReader", option("marker", marker))
}

// requireBlockSize is for a stream that need not end, and so cannot be one block.
func (r *recordReader) requireBlockSize() {
	if r.name == "block" && r.op.Param("blockSize") == nil {
		r.op.Errorf(r.op.Pos, "missing-parameter", "the block format needs the parameter `blockSize` here")
	}
}

// defaults is the tuple whose values fill empty csv fields, or the zero Expr.
func (r *recordReader) defaults() js.Expr {
	if r.name != "csv" || r.op.Param("defaultTuple") == nil {
		return js.Expr{}
	}
	e := r.op.Param("defaultTuple")
	if len(e.Type.Attributes) == 0 {
		return js.Expr{}
	}
	for _, attribute := range r.attributes {
		if t := e.Type.Attribute(attribute.Name); t != attribute.Type && (t == nil || t.Kind != schema.Null && t != attribute.Type.Elem || attribute.Type.Kind != schema.Optional) {
			r.op.Errorf(e.Pos, "type-mismatch", "`defaultTuple` must have the attribute `%s %s`, as the output does", attribute.Type, attribute.Name)
		}
	}
	return r.op.Setting("defaultTuple")
}

func (r *recordReader) record(input, defaults js.Expr) js.Expr {
	c, t := r.op.Codec, schema.TupleOf(r.attributes...)
	if r.name == "txt" || r.name == "bin" {
		return codec.Operations[map[string]string{"txt": "read", "bin": "readBin"}[r.name]].Write(c, t, []js.Expr{input})
	}
	values := make([]js.Expr, len(r.attributes))
	for i, attribute := range r.attributes {
		switch {
		case r.name != "csv":
			values[i] = codec.Truncate(attribute.Type, js.F("$0."+r.name+"()", input))
		case defaults.Text != "":
			values[i] = c.ReadField(attribute.Type, input, js.Property(defaults, attribute.Name))
		default:
			values[i] = c.ReadField(attribute.Type, input, c.Zero(attribute.Type))
		}
	}
	return codec.Tuple(t, values)
}

// readAll submits the records of a source of chunks. Functions gives the operator's own output
// functions. Counting goes on from the last source if asked.
func (r *recordReader) readAll(b *compiler.Body, source js.Expr, functions map[string]js.Expr, countsOn bool) {
	file := source
	if r.compression.Text != "" {
		source = js.F("@compression.decompressed($0, $1)", source, r.compression)
	}
	if r.encoding.Text != "" {
		source = js.F("@recoding.decoded(app, $0, $1)", source, r.encoding)
	}
	source = b.Once("source", source)
	if countsOn {
		b.Line("$0.start($1.name, $0.count)", r.input, source)
	} else {
		b.Line("$0.start($1.name)", r.input, source)
	}
	if r.bookmark.Text != "" {
		b.Do(b.Wait(js.F("$0.resume($1, $2)", r.bookmark, file, source)))
	}
	b.Open("while (!app.stopping && $0)", b.Wait(js.F("$0.fill($1)", r.input, source)))
	r.submitRecords(b, functions)
	b.Close()
}

// submitRecords submits the records that the reader holds whole.
func (r *recordReader) submitRecords(b *compiler.Body, functions map[string]js.Expr) {
	record := js.Name(b.Local("record"))
	b.Open("for (let $0; !app.stopping && ($0 = $1.next($2)); )", record, r.input, r.parse.Name)
	if r.op.Recovers() && len(r.op.Inputs) == 0 {
		b.InFlight(func() { r.submitRecord(b, record, functions) })
		b.BetweenTuples()
	} else {
		r.submitRecord(b, record, functions)
	}
	b.Close()
}

func (r *recordReader) submitRecord(b *compiler.Body, record js.Expr, functions map[string]js.Expr) {
	if r.delayed {
		b.Line("if ($0.delay > 0) $1", r.input, b.Wait(js.F("app.sleep($0.delay)", r.input)))
	}
	if r.markers {
		b.Open("if ($0 === $1)", record, compiler.WindowMarker)
		b.Punctuate(0, compiler.WindowMarker)
		b.Next("else")
	}
	tuple := record
	if len(r.attributes) < len(r.op.Outputs[0].Type.Attributes) {
		functions["TupleNumber"] = js.Property(r.input, "count")
		b.OutputFunctions(functions)
		tuple = b.OutputTuple(0, func(attribute schema.Attribute) js.Expr { return js.Property(record, attribute.Name) })
	}
	b.Submit(0, tuple)
	if r.markers {
		b.Close()
	}
	if r.datagrams {
		b.Line("$0.abandon()", r.input)
	}
}

// returnIfSuspended precedes endStream. A shutdown ends a stream with its window marker, unless another run may go on with it.
func (r *recordReader) returnIfSuspended(b *compiler.Body) {
	if r.op.Recovers() {
		b.Line("if (app.stopping) return")
	}
}

// endStream marks the end of a file or a connection.
func (r *recordReader) endStream(b *compiler.Body) {
	if !r.markers {
		b.Punctuate(0, compiler.WindowMarker)
	}
}

// goesOn adds to a condition that no final marker has been read.
func (r *recordReader) goesOn(condition js.Expr) js.Expr {
	if r.markers {
		return js.F("!$0.sawFinal && $1", r.input, condition)
	}
	return condition
}

// onTuple is for an operator with an input. A final marker among the records ends its outputs early.
func (r *recordReader) onTuple(write func(b *compiler.Body, tuple js.Expr)) {
	op := r.op
	if !r.markers {
		op.OnTuple(0, write)
		return
	}
	op.HoldFinal()
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.Line("if ($0.sawFinal) return", r.input)
		write(b, tuple)
		b.If(js.Property(r.input, "sawFinal"), b.Finish)
	})
}

// onFinish goes with onTuple. Write may be nil.
func (r *recordReader) onFinish(write func(b *compiler.Body)) {
	if write == nil && !r.markers {
		return
	}
	r.op.OnFinish(func(b *compiler.Body) {
		if r.markers {
			b.Line("if ($0.sawFinal) return", r.input)
		}
		if write != nil {
			write(b)
		}
		if r.markers {
			b.Finish()
		}
	})
}
