package main

import (
	"encoding/json"
	"slices"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/check"
	"github.com/spl2js/spl2js/spl/project"
)

type checkCommand struct {
	Args []string `arg:"" optional:"" name:"path" predictor:"path" help:"A .spl file, a Pipes .json graph, or a folder of any number of projects (default: .); or name=value, a compile-time value."`
	selection
	conversion
	targetFlag
	Syntax bool `help:"Check the syntax only."`
	JSON   bool `name:"json" help:"Print the diagnostics as JSON, on standard output."`
}

func (*checkCommand) Help() string {
	return `Examples:

	spl2js check estate/
	spl2js check Main.spl --json`
}

func (k *checkCommand) Run(c console) error {
	var paths []string
	paths, k.compileTimeValues = splitValues(k.Args)
	k.ported = target.HasPorts(k.Target)
	found, err := k.find(paths)
	if err != nil {
		return err
	}
	if len(found.apps) == 0 && (k.Main != "" || len(found.Files) == 0) {
		return k.notFound(found, c)
	}
	if err := k.readBindings(k.Bindings, c); err != nil {
		return err
	}
	k.options.Target = k.Target
	if err := k.loadBlocks(c); err != nil {
		return err
	}
	diags := &diag.List{}
	diags.Add(found.Problems...)
	if !k.Syntax {
		inParallel(found.apps, func(app *application) {
			if graph := app.graph(k.compileTimeValues); graph != nil {
				k.generate(app, graph)
			}
			app.output = nil
		}, func(app *application) { diags.Add(app.diags.Sorted()...) })
	} else {
		for _, app := range found.apps {
			if app.program == nil {
				app.graph(nil)
				diags.Add(app.diags.Sorted()...)
			}
		}
	}
	if k.Main == "" || k.Syntax {
		diags.Add(found.syntaxErrors()...)
	}
	if !k.Syntax && k.Main == "" {
		checkDefinitions(found, diags)
		k.checkUninvoked(found, diags)
	}
	if k.JSON {
		err = json.NewEncoder(c.out).Encode(map[string]any{"diagnostics": append([]*diag.Diagnostic{}, diags.Sorted()...)})
	} else {
		c.show(diags.Sorted()...)
	}
	if err == nil && diags.Errors() > 0 {
		return failed
	}
	return err
}

// checkDefinitions checks the types and functions that no application uses, as well as those that one does.
func checkDefinitions(found *findings, diags *diag.List) {
	type job struct {
		file  *project.File
		diags diag.List
	}
	var jobs []*job
	for _, file := range found.Files {
		jobs = append(jobs, &job{file: file})
	}
	inParallel(jobs, func(j *job) {
		defer survive(j.file.Source.Path, &j.diags)
		check.New(found.Program(j.file.Toolkit), &pipes.Graph{}, &j.diags).File(j.file)
	}, func(j *job) { diags.Add(j.diags.Sorted()...) })
}

// checkUninvoked checks the composites that no application reaches, as far as that can be done without an invocation.
func (k *checkCommand) checkUninvoked(found *findings, diags *diag.List) {
	isApplication := func(main project.Application) bool {
		return slices.ContainsFunc(found.apps, func(app *application) bool {
			return app.name == main.Qualified() && app.source == main.File.Source.Path
		})
	}
	standing, needy := found.Uninvoked()
	for _, main := range slices.DeleteFunc(needy, isApplication) {
		diags.Warnf(main.File.At(main.Composite.Name.Pos), "not-checked",
			"the body of `%s` is not checked: nothing here invokes it, and it needs an argument or the type of an input", main.Name)
	}
	type job struct {
		main project.Application
		app  *application
	}
	var jobs []*job
	for _, main := range slices.DeleteFunc(standing, isApplication) {
		jobs = append(jobs, &job{main, newApplication(found.Estate, main)})
	}
	inParallel(jobs, func(j *job) { j.app.graph(k.compileTimeValues) }, func(j *job) {
		for _, d := range j.app.diags.Sorted() {
			switch {
			// Whoever invokes it gives the compile-time values.
			case d.Code == "missing-value":
			case isError(d) && j.main.Composite.Formals != nil:
				d = new(*d)
				d.Severity, d.Notes = diag.Warning, slices.Clone(d.Notes)
				diags.Add(d.Hint("nothing here invokes `" + j.main.Name + "`, so it was checked with the defaults of its parameters"))
			default:
				diags.Add(d)
			}
		}
	})
}
