package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() { register("spl.adapter::DirectoryScan", directoryScan) }

func directoryScan(op *compiler.Operator) {
	for i, attribute := range op.Outputs[0].Type.Attributes {
		if op.Outputs[0].Assignments[i] == nil && attribute.Type != schema.Of(schema.Rstring) {
			op.Errorf(op.Pos, "bad-schema", "`%s` gets the file's path, and so must be an rstring", attribute.Name).Hint("assign it in an output clause")
		}
	}
	var matches js.Expr
	if pattern := op.Setting("pattern"); pattern.Text != "" {
		matches = js.F("(fileName) => @regexPosix.match(fileName, $0).length > 0", pattern)
	}
	directory := construct("@directories.Directory",
		option("directory", op.Setting("directory")), option("matches", matches), option("ignoreDotFiles", op.Setting("ignoreDotFiles")),
		option("byName", js.Bool(op.Word("sortBy", "date") == "name")), option("descending", js.Bool(op.Word("order", "") == "descending")),
		option("moveTo", op.Setting("moveToDirectory")))
	delay, period, ignoresExisting := op.Setting("initDelay"), op.Setting("sleepTime"), op.Setting("ignoreExistingFilesAtStartup")
	if period.Text == "" {
		period = js.Integer(5)
	}
	directory, seen := op.Const("directory", directory), op.State("seen", js.F("new Map()"))
	if ignoresExisting.Text != "" {
		op.Setup.If(ignoresExisting, func() { op.Setup.Line("$0.ignoreExisting($1)", directory, seen) })
	}
	op.Keep(directory)
	op.Rewinds()
	op.Task("scan", func(b *compiler.Body) {
		sleep(b, delay)
		b.Open("while (!app.stopping)")
		started, file := b.Const("started", js.F("app.now()")), js.Name(b.Local("file"))
		b.Open("for (const $0 of $1.scan($2))", file, directory, seen)
		b.Substitute = func(e *code.Expr) (js.Expr, bool) {
			return js.Property(file, js.Camel(e.Name)), e.Op == code.OutputFunction
		}
		b.Submit(0, b.OutputTuple(0, func(schema.Attribute) js.Expr { return js.Property(file, "path") }))
		b.BetweenTuples()
		b.GiveWay()
		b.Line("if (app.stopping) return")
		b.Close()
		sleep(b, js.F("$0 + $1 - app.now()", started, period))
		b.Close()
	})
}
