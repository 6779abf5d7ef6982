package target

import (
	"maps"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/compiler/script"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// printFunction prints a compiled graph between the lines that a target puts around it. It
// returns nil if there are errors.
func printFunction(f *compiler.Function, before int, head string, tail func(w *js.Writer)) *js.Printed {
	if f.Diags.Errors() > before {
		return nil
	}
	w := f.NewWriter()
	w.Open(head+" $0($1)", compiler.EntryPoint, f.Params)
	w.Include(f.Body)
	w.Close()
	w.Include(f.Definitions)
	w.Blank()
	tail(w)
	printed := w.Print()
	requireRuntime(printed, f.Diags)
	if f.Diags.Errors() > before {
		return nil
	}
	return printed
}

func title(module *js.Module, graph *pipes.Graph) *js.Writer {
	w := module.NewWriter()
	w.Comment(graph.Name + ", converted from " + graph.Pos.Source.Name + " by spl2js.")
	return w
}

// functionModule makes an ES module that exports the graph as a function of parsed JSON.
func functionModule(graph *pipes.Graph, file string, options Options, diags *diag.List, ending func(w *js.Writer)) *Output {
	before := diags.Errors()
	f := compiler.CompileFunction(graph, options.blocks(), false, diags)
	printed := printFunction(f, before, "export function", func(w *js.Writer) {
		w.Line("export default $0", compiler.EntryPoint)
		ending(w)
	})
	if printed == nil {
		return nil
	}
	head := title(f.Module, graph)
	importRuntime(head, printed, file)
	printed.Prepend(head.Print())
	files := map[string][]byte{file: []byte(printed.Text)}
	if HasPorts(options.Target) {
		files = withMap(file, printed)
	}
	return &Output{Main: file, Sections: printed.Sections, Files: files, Modules: printed.Modules()}
}

// customStep makes one CommonJS module for Data Hub.
func customStep(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	before := diags.Errors()
	f := compiler.CompileFunction(graph, options.blocks(), true, diags)
	printed := printFunction(f, before, "function", func(w *js.Writer) {
		w.Open("function main(content, options)")
		w.Line("return @marklogic.runStep($0, content, options)", compiler.EntryPoint)
		w.Close()
		w.Blank()
		w.Line("module.exports = { main }")
	})
	if printed == nil || !embedRuntime(printed, title(f.Module, graph), options, diags) {
		return nil
	}
	file = strings.TrimSuffix(file, ".mjs") + ".sjs"
	return &Output{Main: file, Sections: printed.Sections, Files: map[string][]byte{file: []byte(printed.Text)}, Dependencies: f.Dependencies}
}

// embedRuntime makes code stand alone, by putting what it uses of the runtime at its end.
func embedRuntime(printed *js.Printed, head *js.Writer, options Options, diags *diag.List) bool {
	var folder, bundle string
	var err error
	if _, packages := runtime.Closure(printed.Modules()); len(packages) > 0 {
		folder, err = options.Install(manifest(packages))
	}
	if err == nil {
		bundle, err = script.Bundle(slices.Collect(maps.Keys(printed.Runtime)), folder)
	}
	if err != nil {
		diags.Errorf(diag.Pos{}, "LIBRARY_NOT_AVAILABLE", "the graph's date or phone blocks need an npm package: %v", err)
		return false
	}
	head.Line(`"use strict"`)
	head.Blank()
	head.Line("const { $0 } = loadRuntime()", strings.Join(printed.Modules(), ", "))
	printed.Prepend(head.Print())
	printed.Text += "\n// What follows is the part of the spl2js runtime that this graph uses.\nfunction loadRuntime() {\nreturn " + bundle + ";\n}\n"
	return true
}
