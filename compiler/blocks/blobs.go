package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	register("spl.utility::Parse", parseBlobs)
	register("spl.utility::Format", formatBlobs)
	register("spl.utility::Compress", compress)
	register("spl.utility::Decompress", decompress)
}

// inputBlob gives the blob that a parameter names, or else the input's only attribute.
func inputBlob(op *compiler.Operator, param string) func(b *compiler.Body, tuple js.Expr) js.Expr {
	e, attributes := op.Param(param), op.Inputs[0].Type.Attributes
	if e == nil && (len(attributes) != 1 || attributes[0].Type.Kind != schema.Blob) {
		op.Errorf(op.Pos, "missing-parameter", "`%s` must say which blob to take, unless the input has one blob and nothing else", param)
	}
	return func(b *compiler.Body, tuple js.Expr) js.Expr {
		if e != nil {
			return b.Expr(e)
		}
		return js.Property(tuple, attributes[0].Name)
	}
}

func submitBlob(op *compiler.Operator, b *compiler.Body, blob js.Expr) {
	b.Submit(0, codec.Tuple(op.Outputs[0].Type, []js.Expr{blob}))
}

func parseBlobs(op *compiler.Operator) {
	r, blob := newRecordReader(op, false), inputBlob(op, "parseInput")
	r.requireBlockSize()
	for _, e := range op.Outputs[0].Assignments {
		if pos, found := tupleUse(op, e); found {
			op.Errorf(pos, "misplaced", "a record may span several input tuples, so the output clause of Parse cannot read one")
		}
	}
	op.Exclusive()
	op.Keep(r.input)
	op.Setup.Line("$0.start($1)", r.input, js.Quote(op.Name))
	submitRecords := op.Func(op.Named("submit records"), nil, func(b *compiler.Body, _ []js.Expr) { r.submitRecords(b, map[string]js.Expr{}) })
	r.onTuple(func(b *compiler.Body, tuple js.Expr) {
		b.Line("$0.push($1)", r.input, blob(b, tuple))
		b.Do(b.Invoke(submitRecords))
	})
	finish := func(b *compiler.Body) {
		b.Line("$0.finish()", r.input)
		b.Do(b.Invoke(submitRecords))
		r.endStream(b)
	}
	if r.markers {
		r.onFinish(finish)
	} else {
		op.OnFinishOrShutdown(finish)
	}
}

func formatBlobs(op *compiler.Operator) {
	w := newRecordWriter(op)
	w.output = op.Const("output", js.F("new @blobWriting.BlobOutput()"))
	submit := func(b *compiler.Body) {
		b.OutputFunctions(map[string]js.Expr{"Output": b.Const("bytes", js.F("$0.take()", w.output))})
		b.Submit(0, b.OutputTuple(0, nil))
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		w.writeTuple(b, tuple)
		submit(b)
	})
	if !w.markers {
		op.ForwardMarkers(0)
		return
	}
	for i, e := range op.Outputs[0].Assignments {
		if _, found := tupleUse(op, e); found {
			op.Errorf(op.Pos, "misplaced", "with `writePunctuations`, `%s` cannot come from the input, as a marker has no attributes", op.Outputs[0].Type.Attributes[i].Name)
			return
		}
	}
	w.onMarkers(func(b *compiler.Body, write func()) {
		write()
		submit(b)
	})
}

func compress(op *compiler.Operator) {
	blob, perWindow := inputBlob(op, "compressionInput"), compiler.Constant(op, "flushOnPunct", false)
	output := op.Const("output", js.F("new @blobWriting.BlobOutput((sink) => @compression.compressing(sink, $0))", js.Quote(op.Word("compression", ""))))
	if !requireAttributes(op, op.Outputs[0].Name, op.Outputs[0].Type, schema.Blob) {
		return
	}
	op.Exclusive()
	op.Keep(output)
	var open js.Expr
	if perWindow {
		open = op.State("open", js.Bool(true))
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		if b.Line("$0.write($1)", output, blob(b, tuple)); perWindow {
			b.Line("$0 = true", open)
		}
		packed := b.Const("packed", js.F("$0.take()", output))
		b.If(js.F(`$0 !== ""`, packed), func() { submitBlob(op, b, packed) })
	})
	end := func(b *compiler.Body, marks bool) {
		b.If(open, func() {
			if perWindow {
				b.Line("$0 = false", open)
			}
			submitBlob(op, b, b.Const("packed", js.F("$0.takeAll()", output)))
		})
		if marks {
			b.Punctuate(0, compiler.WindowMarker)
		}
	}
	if perWindow {
		op.OnWindowMarker(0, func(b *compiler.Body) { end(b, true) })
	}
	op.OnFinish(func(b *compiler.Body) { end(b, !perWindow) })
}

func decompress(op *compiler.Operator) {
	refuseTogether(op, "flushOnPunct", "flushPerTuple")
	blob, perWindow, perTuple := inputBlob(op, "decompressionInput"), compiler.Constant(op, "flushOnPunct", false), compiler.Constant(op, "flushPerTuple", false)
	stream := op.Const("stream", js.F("new @compression.BlobDecompressor($0, $1)", js.Quote(op.Word("compression", "")), js.Quote(op.Name)))
	if !requireAttributes(op, op.Outputs[0].Name, op.Outputs[0].Type, schema.Blob) {
		return
	}
	op.Exclusive()
	if perTuple {
		op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
			submitBlob(op, b, b.Const("unpacked", b.Wait(js.F("$0.whole($1)", stream, blob(b, tuple)))))
		})
		op.OnWindowMarker(0, func(b *compiler.Body) { b.Punctuate(0, compiler.WindowMarker) })
		return
	}
	op.CannotRecover("a stream that is partly decompressed cannot be saved")
	submitBlocks := op.Func(op.Named("submit blocks"), nil, func(b *compiler.Body, _ []js.Expr) {
		block := js.Name(b.Local("block"))
		b.Open("for (let $0; ($0 = $1); )", block, b.Wait(js.F("$0.block()", stream)))
		submitBlob(op, b, block)
		b.Close()
	})
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.Line("$0.write($1)", stream, blob(b, tuple))
		b.Do(b.Invoke(submitBlocks))
	})
	end := func(b *compiler.Body, marks bool) {
		b.Line("$0.end()", stream)
		if b.Do(b.Invoke(submitBlocks)); marks {
			b.Punctuate(0, compiler.WindowMarker)
		}
	}
	if perWindow {
		op.OnWindowMarker(0, func(b *compiler.Body) { b.If(js.Property(stream, "isOpen"), func() { end(b, true) }) })
	}
	op.OnFinish(func(b *compiler.Body) { end(b, !perWindow) })
}
