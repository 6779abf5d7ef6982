package target

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// The kinds that the ports of a main composite have in a module.
const (
	moduleInput  = "module::Input"
	moduleOutput = "module::Output"
)

// library makes a module that does nothing until its caller creates an instance, and its declarations.
func library(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	before := diags.Errors()
	inputs, outputs := portsOf(graph)
	var checks []js.Field
	opened := withNodes(graph, func(node *pipes.Node) *pipes.Node {
		if kind := map[string]string{pipes.GraphInput: moduleInput, pipes.GraphOutput: moduleOutput}[node.Kind]; kind != "" {
			node = new(*node)
			node.Kind = kind
		}
		return node
	})
	app := compileWith(opened, map[string]compiler.BlockFunc{
		moduleInput: func(op *compiler.Operator) {
			checks = append(checks, js.Field{Name: op.Name, Value: op.Codec.Func("import", op.Outputs[0].Type)})
			declareModuleInput(op)
		},
		moduleOutput: declareModuleOutput,
	}, options, diags)

	var names []js.Expr
	for _, output := range outputs {
		names = append(names, js.Quote(output.Name))
	}
	fields := []js.Field{
		{Name: "url", Value: js.Name("import.meta.url")}, {Name: "application", Value: js.Name("application")},
		{Name: "inputs", Value: js.Object(checks...)}, {Name: "outputs", Value: js.Array(names...)},
	}
	if needsNode(app) {
		fields = append(fields, js.Field{Name: "host", Value: js.F("@embeddingFiles.host")})
	}
	output := assemble(graph, app, before, file, options, diags, func(w *js.Writer) {
		library := js.Name(w.Module.Global("library"))
		w.Line("const $0 = $1", library, js.Object(fields...))
		exportAs(w, "create", []string{"options"}, func(params []js.Expr) { w.Line("return new @embedding.Instance($0, $1)", library, params) })
		if len(inputs) == 1 && len(outputs) == 1 {
			exportAs(w, "transform", []string{"options"}, func(params []js.Expr) { w.Line("return @embedding.transform($0, $1)", library, params) })
		}
	})
	if output != nil {
		output.Files[declarationsOf(file)] = []byte(declarations(graph))
	}
	return output
}

// nodeMarks are how a module of the runtime takes one of Node's, or opens a file.
var nodeMarks = []string{`} from "node:`, `= process.getBuiltinModule(`, "app.host.open"}

// needsNode reports whether an application opens a file, or uses a module that only Node can load.
func needsNode(app *compiler.Application) bool {
	w := app.Module.NewWriter()
	w.Include(app.Factory)
	w.Include(app.Definitions)
	printed := w.Print()
	closure, _ := runtime.Closure(slices.DeleteFunc(printed.Modules(), func(name string) bool { return runtime.Find(name) == nil }))
	return strings.Contains(printed.Text, "= app.openOutput(") || slices.ContainsFunc(closure, func(module *runtime.Module) bool {
		return slices.ContainsFunc(nodeMarks, func(mark string) bool { return strings.Contains(module.Text, mark) })
	})
}

func declareModuleInput(op *compiler.Operator) {
	port := op.Const("port", js.F("@ports.named(app, $0)", js.Quote(op.Name)))
	op.Task("read", func(b *compiler.Body) {
		eachArrival(b, port, "item", func(item js.Expr) {
			b.Open(`if (typeof $0 === "object")`, item)
			b.Submit(0, item)
			b.Next("else")
			b.Punctuate(0, compiler.WindowMarker)
			b.Close()
		})
		b.FinishSource(false)
	})
}

func declareModuleOutput(op *compiler.Operator) {
	op.CannotRecover("tuples that the caller has not yet read are not in checkpoints")
	port := op.Const("port", js.F("@ports.named(app, $0)", js.Quote(op.Name)))
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		put(b, port, op.Codec.Apply("export", op.Inputs[0].Type, tuple))
	})
	op.OnWindowMarker(0, func(b *compiler.Body) { put(b, port, compiler.WindowMarker) })
	op.OnFinalMarker(0, func(b *compiler.Body) { b.Line("$0.end()", port) })
}

// functionLibrary makes the module of a Pipes graph, and its declarations.
func functionLibrary(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	output := functionModule(graph, file, options, diags, func(w *js.Writer) {
		exportAs(w, "transform", nil, func([]js.Expr) {
			w.Open("return async function* (documents)")
			w.Line("for await (const document of documents) yield* @pipesResults.of($0)", callOn(js.Name("document")))
			w.CloseStatement()
		})
	})
	if output != nil {
		output.Files[declarationsOf(file)] = []byte(functionDeclarations)
	}
	return output
}

// callOn calls a Pipes graph on a document that comes from no database.
func callOn(document js.Expr) js.Expr {
	return js.F(`$0($1, "", [], { collections: [] })`, compiler.EntryPoint, document)
}
