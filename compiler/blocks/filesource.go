package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.adapter::FileSource", fileSource) }

type fileReader struct {
	*recordReader
	// file is the runtime's InputFile.
	file, ignoresErrors js.Expr
	hot, disposes       bool
}

func fileSource(op *compiler.Operator) {
	refuseTogether(op, "hotFile", "deleteFile")
	refuseTogether(op, "hotFile", "moveFileToDirectory")
	refuseTogether(op, "deleteFile", "moveFileToDirectory")
	if len(op.Outputs) > 1 {
		requireAttributes(op, op.Outputs[1].Name, op.Outputs[1].Type, schema.Rstring, schema.Int32)
	}
	delay, moveTo := op.Setting("initDelay"), op.Setting("moveFileToDirectory")
	f := &fileReader{
		recordReader: newRecordReader(op, false), ignoresErrors: op.Setting("ignoreOpenErrors"),
		hot: switchedOn(op, "hotFile", len(op.Inputs) == 0), disposes: compiler.Constant(op, "deleteFile", false) || moveTo.Text != "",
	}
	if f.hot {
		f.requireBlockSize()
	}
	f.file = op.Const("file", construct("@fileReading.InputFile", option("hot", js.Bool(f.hot)), option("moveTo", moveTo)))
	if len(op.Inputs) > 0 {
		f.readNamedFiles(delay)
		return
	}
	name := neededSetting(op, "file", "a FileSource without an input")
	if op.Rewinds(); op.Recovers() {
		f.bookmark = op.Const("bookmark", js.F("new @rewinding.Bookmark($0, $1)", f.input, js.Bool(op.InConsistentRegion())))
		op.Keep(f.bookmark)
	}
	op.Task("read", func(b *compiler.Body) {
		sleep(b, delay)
		f.read(b, name)
		b.FinishSource(f.endsWithFile() && !f.markers)
	})
}

func (f *fileReader) readNamedFiles(delay js.Expr) {
	op, input := f.op, f.op.Inputs[0]
	if !requireAttributes(op, input.Name, input.Type, schema.Rstring) {
		return
	}
	if op.Exclusive(); f.markers {
		op.Keep(f.input)
	}
	var started js.Expr
	if delay.Text != "" {
		started = op.State("started", js.Bool(false))
	}
	f.onTuple(func(b *compiler.Body, tuple js.Expr) {
		b.Line("if (app.stopping) return")
		if delay.Text != "" {
			b.If(js.F("!$0", started), func() { sleep(b, delay) })
			b.Line("$0 = true", started)
		}
		f.read(b, js.Property(tuple, input.Type.Attributes[0].Name))
	})
	f.onFinish(nil)
}

// read reads one file, and tells how that went.
func (f *fileReader) read(b *compiler.Body, name js.Expr) {
	if len(f.op.Outputs) == 1 && f.ignoresErrors.Text == "" {
		b.Line("$0.open($1)", f.file, name)
		f.readOpenFile(b, name)
		return
	}
	b.Open("if ($0.tryOpen($1))", f.file, name)
	f.readOpenFile(b, name)
	f.submitStatus(b)
	b.Next("else")
	f.submitStatus(b)
	if f.ignoresErrors.Text == "" {
		b.Line("$0.fail()", f.file)
	} else {
		b.Line("$0.fail($1)", f.file, f.ignoresErrors)
	}
	b.Close()
}

func (f *fileReader) readOpenFile(b *compiler.Body, name js.Expr) {
	functions := map[string]js.Expr{"FileName": name}
	if f.hot {
		b.Open("for (;;)")
		f.readAll(b, f.file, functions, true)
		b.Line("if (!($0)) break", f.goesOn(js.F("!app.stopping")))
		b.Comment("The file has been truncated.")
		b.Punctuate(0, compiler.WindowMarker)
		b.Line("$0.open($1)", f.file, name)
		b.Close()
	} else {
		f.readAll(b, f.file, functions, false)
	}
	b.Line("$0.close()", f.file)
	if f.endsWithFile() {
		return
	}
	f.returnIfSuspended(b)
	if f.disposes {
		b.Line("if (!app.stopping) $0.dispose()", f.file)
	}
	f.endStream(b)
}

// endsWithFile reports whether a checkpoint must find the source finished once the file's last record has gone.
func (f *fileReader) endsWithFile() bool {
	return f.op.Recovers() && len(f.op.Inputs) == 0 && len(f.op.Outputs) == 1 && !f.disposes && f.ignoresErrors.Text == ""
}

func (f *fileReader) submitStatus(b *compiler.Body) {
	if len(f.op.Outputs) > 1 {
		b.Submit(1, b.OutputTuple(1, func(attribute schema.Attribute) js.Expr {
			return js.Property(f.file, map[bool]string{true: "path", false: "errno"}[attribute.Type.IsString()])
		}))
	}
}
