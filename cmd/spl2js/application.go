package main

import (
	"runtime/debug"
	"strings"

	"github.com/spl2js/spl2js/cmd/spl2js/report"
	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/expand"
	"github.com/spl2js/spl2js/spl/project"
)

// application is one thing to convert, and what became of it.
type application struct {
	// name is qualified, and source is the file as the user would open it.
	name, source string
	// program is nil unless the source is SPL.
	program *project.Program
	// toolkits start with its project. Of SPL, the others are added only when it is saved.
	toolkits []*project.Toolkit
	// saved is what a saved application says of its toolkits.
	saved []pipes.Toolkit
	// relocate gives the URL of a place's copy. If it is nil, the original is used.
	relocate func(project.Place) string
	// read builds the graph, which is whole only if it reports no error.
	read func(compileTimeValues map[string]string, diags *diag.List) *pipes.Graph
	// file is the path of its module within the output folder.
	file string
	// page is the path there of the page that draws it, if it has one.
	page string
	// alias is set if another application of the build has its name.
	alias string
	// bindingsURL is what its module imports the user's bindings from, if anything.
	bindingsURL string
	// urlOf leads from its module to a file. If it is nil, the module has no fixed place, and URLs are absolute.
	urlOf func(path string) string

	output  *target.Output
	unbound []*js.Binding
	diags   diag.List
	// changed says that the output differs from what an earlier build wrote.
	changed bool
}

// conversion holds what applies to every application of a command.
type conversion struct {
	Bindings   string `placeholder:"FILE" predictor:"path" help:"Your JavaScript for the operators and functions that are not built in (default for build: bindings.mjs in the output)."`
	Python     bool   `help:"Run the Python callables that have no binding yet with this machine's Python."`
	SourceRoot string `placeholder:"DIR" help:"Where the Python or Java sources of a topology application are."`
	userBlocks

	compileTimeValues map[string]string
	bound             *bindings.File
	sources           *source.Root
}

func newApplication(estate *project.Estate, main project.Application) *application {
	program := estate.Program(main.File.Toolkit)
	read := func(compileTimeValues map[string]string, diags *diag.List) *pipes.Graph {
		if main.Definition == nil {
			diags.Add(main.File.Errors...)
			return nil
		}
		graph := expand.Application(program, main.Def, compileTimeValues, diags)
		diags.Add(program.Conflicts()...)
		return graph
	}
	app := &application{name: main.Qualified(), source: main.File.Source.Path, program: program, toolkits: []*project.Toolkit{main.File.Toolkit}, read: read}
	program.URL = app.locate
	return app
}

// graph returns the application's graph, or nil after it has reported an error.
func (a *application) graph(compileTimeValues map[string]string) (graph *pipes.Graph) {
	defer survive(a.source, &a.diags)
	if read := a.read(compileTimeValues, &a.diags); a.diags.Errors() == 0 {
		graph = read
	}
	return graph
}

// generate sets the application's output, unless it reports an error.
func (v *conversion) generate(a *application, graph *pipes.Graph) {
	defer survive(a.source, &a.diags)
	if !graph.Function && isGraphFile(a.source) {
		defer refuseDamaged(a)
		graph.ResolvePlaces(func(toolkit int, path string) string {
			return a.locate(project.Place{Toolkit: a.toolkits[toolkit], Path: path})
		})
	}
	options := v.options
	options.Bindings = target.Bindings{Specifier: a.bindingsURL, File: v.bound}
	options.Topology = v.topology(a)
	if a.output = target.Generate(graph, a.file, options, &a.diags); a.output != nil {
		a.file, a.unbound = a.output.Main, a.output.Unbound
	}
}

// survive, when deferred, turns a panic into an error in a file, so that it stops nothing else.
func survive(path string, diags *diag.List) {
	cause := recover()
	if cause == nil {
		return
	}
	d := diags.Errorf(wholeFile(path), "internal", "spl2js failed on this file, which is a bug of ours: %v", cause)
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	for line := range strings.Lines(stack) {
		if function, ours := strings.CutPrefix(line, "github.com/spl2js/spl2js/"); ours && len(d.Notes) < 3 {
			d.Hint("it was in " + function[:max(strings.LastIndexByte(function, '('), 0)])
		}
	}
}

func wholeFile(path string) diag.Pos { return diag.Pos{Source: &diag.Source{Path: path}} }

func (a *application) entry() report.App {
	entry := report.App{
		Main: a.name, Source: a.source, Status: report.Failed,
		Needs: []string{}, Diagnostics: append([]*diag.Diagnostic{}, a.diags.Sorted()...),
	}
	if a.output != nil {
		entry.Output, entry.Graph, entry.Status, entry.Needs = a.file, a.page, report.Converted, append(entry.Needs, a.output.Needs...)
	}
	if len(entry.Needs) > 0 {
		entry.Status = report.NeedsBindings
	}
	if a.program != nil {
		for _, toolkit := range a.program.Used() {
			entry.Toolkits = append(entry.Toolkits, report.Toolkit{Name: toolkit.Title(), Version: toolkit.Version, Folder: toolkit.Root})
		}
	}
	return entry
}
