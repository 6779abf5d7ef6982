package blocks

import (
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.adapter::FileSink", fileSink) }

type fileWriter struct {
	*recordWriter
	closeMode string
	pattern   *code.Expr
	// perTuple says that the name depends on the tuple.
	perTuple bool
	// id is the number of the next name, if the pattern may ask for it.
	id js.Expr
	// plain says that the output is one file that stays open, and so needs no OutputFile.
	plain bool
	// opened tells the timer of closeMode: time that there is a file.
	opened          js.Expr
	flushes, tuples counter
	maxBytes        js.Expr
}

func fileSink(op *compiler.Operator) {
	if len(op.Outputs) > 0 && !requireAttributes(op, op.Outputs[0].Name, op.Outputs[0].Type, schema.Rstring) {
		return
	}
	if compiler.Constant(op, "writeStateHandlerCallbacks", false) {
		op.Warnf(op.Params.Get("writeStateHandlerCallbacks").Pos, "unsupported", "the comments about drains and checkpoints are not written to the file")
	}
	f := &fileWriter{recordWriter: newRecordWriter(op), closeMode: op.Word("closeMode", "never"), pattern: op.Param("file")}
	_, f.perTuple = tupleUse(op, f.pattern)
	f.declareFile()
	f.flushes = newCounter(op, "unflushed", op.Setting("flush"))
	switch by := "`closeMode: " + f.closeMode + "`"; f.closeMode {
	case "count":
		f.tuples = newCounter(op, "tuples in file", neededSetting(op, "tuplesPerFile", by))
	case "size":
		f.maxBytes = neededSetting(op, "bytesPerFile", by)
	case "time":
		f.declareTimer(neededSetting(op, "timePerFile", by))
	}
	op.OnTuple(0, f.onTuple)
	f.declareMarkers()
}

func (f *fileWriter) declareFile() {
	op := f.op
	var onFailure js.Expr
	if action := op.Word("writeFailureAction", "terminate"); action != "terminate" {
		onFailure = js.Quote(action)
	}
	var moveTo js.Expr
	if e := op.Param("moveFileToDirectory"); e != nil && f.closeMode == "never" && len(op.Outputs) == 0 {
		op.Warnf(e.Pos, "ibm-slip", "without a `closeMode` or an output, the file is never moved, here as on IBM Streams")
	} else {
		moveTo = op.Setting("moveFileToDirectory")
	}
	appends := op.Setting("append")
	features := []js.Field{option("moveTo", moveTo), option("filter", f.filter()), option("onFailure", onFailure)}
	f.plain = f.closeMode == "never" && !f.perTuple && len(op.Outputs) == 0 && optionsOf(append([]js.Field{}, features...)...) == nil
	if f.id = js.Integer(0); f.closeMode != "never" && !f.isPlainName() {
		f.id = js.F("$0++", op.State("file number", js.Integer(0)))
	}
	if f.plain {
		args := []js.Expr{f.fileName(op.Setup)}
		if appends.Text != "" {
			args = append(args, appends)
		}
		open := js.F("app.openOutput($0)", args)
		if op.Recovers() {
			open = js.F("$0.openOutput($1, $2)", op.Recovery(), js.Quote(op.Name), args)
		}
		f.output = op.Const("file", open)
		return
	}
	op.Exclusive()
	f.output = op.Const("file", construct("@fileWriting.OutputFile", append(features, option("append", appends))...))
	op.Keep(f.output)
	if !f.perTuple && f.closeMode != "dynamic" {
		var isFirstRun js.Expr
		if op.Recovers() {
			isFirstRun = js.F("$0.sequence === 0", op.Recovery())
		}
		op.Setup.If(isFirstRun, func() { f.open(op.Setup, f.fileName(op.Setup)) })
	}
}

func (f *fileWriter) isPlainName() bool {
	name, _ := f.pattern.Value.(string)
	return f.pattern.Op == code.Literal && name != "" && !strings.Contains(name, "{")
}

func (f *fileWriter) fileName(b *compiler.Body) js.Expr {
	if f.isPlainName() {
		return b.Expr(f.pattern)
	}
	return js.F("@fileNames.expand(app, $0, $1)", b.Expr(f.pattern), f.id)
}

func (f *fileWriter) open(b *compiler.Body, name js.Expr) {
	if b.Line("$0.open($1)", f.output, name); f.opened.Text != "" {
		b.Line("$0.notify()", f.opened)
	}
}

func (f *fileWriter) close(b *compiler.Body) {
	if path := js.F("$0.release()", f.output); len(f.op.Outputs) == 0 {
		b.Do(path)
	} else {
		b.Submit(0, b.Const("closed", codec.Tuple(f.op.Outputs[0].Type, []js.Expr{path})))
	}
}

// ifOpen is the condition under which there is a file to write a marker to.
func (f *fileWriter) ifOpen() js.Expr {
	if f.closeMode == "never" && !f.perTuple {
		return js.Expr{}
	}
	return js.Property(f.output, "isOpen")
}

func (f *fileWriter) flush(b *compiler.Body) {
	b.Line(map[bool]string{true: "$0.settle()", false: "$0.flush()"}[f.closeMode == "size"], f.output)
}

func (f *fileWriter) declareTimer(period js.Expr) {
	op := f.op
	f.opened = op.Const("opened", js.F("new @scheduler.Signal()"))
	expire := op.Entry(op.Named("expire"), func(b *compiler.Body) { b.If(f.ifOpen(), func() { f.close(b) }) })
	op.Timer("time", func(b *compiler.Body) {
		b.Open("while (!app.stopping)")
		b.Line("while (!$0.isOpen) yield $1", f.output, f.opened)
		sleep(b, period)
		b.Do(b.Invoke(expire))
		b.Close()
	})
}

func (f *fileWriter) onTuple(b *compiler.Body, tuple js.Expr) {
	if f.closeMode == "dynamic" {
		name := b.Once("name", f.fileName(b))
		b.If(js.F("$0 !== $1.name", name, f.output), func() {
			b.If(f.ifOpen(), func() { f.close(b) })
			f.open(b, name)
		})
	} else if f.ifOpen().Text != "" {
		b.If(js.F("!$0", f.ifOpen()), func() { f.open(b, f.fileName(b)) })
	}
	f.writeTuple(b, tuple)
	f.flushes.tick(b, func() { f.flush(b) })
	f.tuples.tick(b, func() { f.close(b) })
	if f.maxBytes.Text != "" {
		b.If(js.F("$0.size >= $1", f.output, f.maxBytes), func() { f.close(b) })
	}
}

func (f *fileWriter) declareMarkers() {
	op := f.op
	// Files are flushed whenever the application pauses, so by default a window marker need not.
	flushes := compiler.Constant(op, "flushOnPunctuation", f.closeMode == "size")
	handler := func(marker string, flushes, closes bool) func(*compiler.Body) {
		return func(b *compiler.Body) {
			if f.markers && f.closeMode == "dynamic" && !f.perTuple {
				b.If(js.F("!$0", f.ifOpen()), func() { f.open(b, f.fileName(b)) })
			}
			b.If(f.ifOpen(), func() {
				if f.markers {
					f.writeMarker(b, marker)
				}
				if closes {
					f.close(b)
				} else if flushes {
					f.flush(b)
				}
			})
			if marker == "WindowMarker" {
				f.flushes.reset(b)
			}
		}
	}
	if f.markers || flushes || f.closeMode == "punct" {
		op.OnWindowMarker(0, handler("WindowMarker", flushes, f.closeMode == "punct"))
	}
	if f.markers || flushes || !f.plain {
		op.OnFinalMarker(0, handler("FinalMarker", flushes, !f.plain))
	}
}
