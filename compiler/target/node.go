package target

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// program makes a program for `node FILE`, where file is its path within the output folder.
// It returns nil if it reports an error.
func program(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	before := diags.Errors()
	if refusePorts(graph, diags) {
		return nil
	}
	return assemble(graph, compileWith(graph, nil, options, diags), before, file, options, diags, func(w *js.Writer) {
		w.Line("await @standalone.main(import.meta.url, application)")
	})
}

// assemble makes the module of a compiled application, whose last lines a target writes. It returns
// nil if there are more errors than before.
func assemble(graph *pipes.Graph, app *compiler.Application, before int, file string, options Options, diags *diag.List, ending func(w *js.Writer)) *Output {
	unbound := options.Bindings.File.Lacks(app.Module.Bindings())
	factory := app.Module.Global(js.Camel("create", graph.Name[strings.LastIndexByte(graph.Name, ':')+1:]))

	w := app.Module.NewWriter()
	w.Pos = graph.Pos
	w.Line("export const application = $0", describe(graph, factory, app))
	w.Blank()
	w.Comment(graph.Comments...)
	w.Open("function $0(app)", factory)
	w.Include(app.Factory)
	w.Close()
	w.Blank()
	w.Include(app.Definitions)
	w.Blank()
	ending(w)
	printed := w.Print()
	if requireRuntime(printed, diags); diags.Errors() > before {
		return nil
	}

	head := title(app.Module, graph)
	importRuntime(head, printed, file)
	bindings.Import(head, options.Bindings.Specifier)
	needs := slices.Clone(app.Needs)
	for _, binding := range unbound {
		if !binding.Optional {
			needs = append(needs, binding.Name)
		}
	}
	slices.Sort(needs)
	printed.Prepend(head.Print())
	return &Output{Files: withMap(file, printed), Main: file, Sections: printed.Sections, Modules: printed.Modules(), Needs: needs, Unbound: unbound}
}

// withMap gives the files of a module and of its source map.
func withMap(file string, printed *js.Printed) map[string][]byte {
	name := path.Base(file)
	return map[string][]byte{
		file:          []byte(printed.Text + "//# sourceMappingURL=" + url.PathEscape(name) + ".map\n"),
		file + ".map": printed.SourceMap(name),
	}
}

// describe gives the runtime's Definition of the application.
func describe(graph *pipes.Graph, factory string, app *compiler.Application) js.Expr {
	fields := []js.Field{{Name: "name", Value: js.Quote(graph.Name)}}
	var submissions, missing []js.Expr
	for _, value := range graph.Submissions {
		submissions = append(submissions, js.Object(
			js.Field{Name: "composite", Value: js.Quote(value.Composite)}, js.Field{Name: "name", Value: js.Quote(value.Name)},
			js.Field{Name: "required", Value: js.Bool(value.Default == nil)},
		))
	}
	for _, need := range app.Needs {
		missing = append(missing, js.Quote(need))
	}
	if submissions != nil {
		fields = append(fields, js.Field{Name: "submissions", Value: js.Array(submissions...)})
	}
	if len(graph.DataDirectories) > 0 {
		var folders []js.Expr
		for _, folder := range graph.DataDirectories {
			folders = append(folders, js.Quote(folder))
		}
		fields = append(fields, js.Field{Name: "dataDirectories", Value: js.Array(folders...)})
	}
	needs := bindings.Missing(app.Module)
	if missing != nil {
		if needs.Text != "" {
			missing = append(missing, js.F("...$0", needs))
		}
		needs = js.Array(missing...)
	}
	if needs.Text != "" {
		fields = append(fields, js.Field{Name: "needs", Value: needs})
	}
	return js.Object(append(fields, js.Field{Name: "create", Value: js.Name(factory)})...)
}

func importRuntime(head *js.Writer, printed *js.Printed, file string) {
	for _, module := range printed.Modules() {
		head.Line("import * as $0 from $1", head.Module.RuntimeName(module), js.Quote(toRoot(file)+runtimeFolder+runtime.Find(module).Path))
	}
}

// toRoot is the relative URL of the output folder from a file in it.
func toRoot(file string) string {
	if depth := strings.Count(file, "/"); depth > 0 {
		return strings.Repeat("../", depth)
	}
	return "./"
}

// requireRuntime refuses code that would call something that the runtime does not have.
func requireRuntime(printed *js.Printed, diags *diag.List) {
	for _, export := range slices.Sorted(maps.Keys(printed.Runtime)) {
		if module, name, _ := strings.Cut(export, "."); !runtime.Find(module).Exports(name) {
			diags.Errorf(printed.Runtime[export], "unsupported", "this cannot be converted, because the runtime has no %s", export)
		}
	}
}
