package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
	"github.com/spl2js/spl2js/cmd/spl2js/report"
	"github.com/spl2js/spl2js/compiler/runtime"
	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/project"
)

type buildCommand struct {
	Args []string `arg:"" optional:"" name:"path" predictor:"path" help:"A .spl file, a Pipes .json graph, or a folder of any number of projects (default: .); or name=value, a compile-time value."`
	selection
	Output string `short:"o" name:"output-directory" aliases:"output-dir" default:"output" placeholder:"DIR" predictor:"path" help:"Where to write (default: output)."`
	Data   string `name:"data-directory" aliases:"data-dir" placeholder:"DIR" predictor:"path" help:"The applications' default data directory."`
	conversion
	targetFlag
	Force     bool `help:"Replace files that were edited, or that spl2js did not write."`
	Watch     bool `help:"Build again whenever the input changes."`
	CleanOnly bool `short:"C" name:"clean-and-suppress" help:"Remove what earlier builds wrote, and build nothing."`
	Clean     bool `short:"c" help:"Remove what earlier builds wrote, then build."`
	scFlags
}

func (*buildCommand) Help() string {
	return `Examples:

	spl2js build estate/ -o converted
	spl2js build -M sample::Main -t ../toolkits --data-directory data
	spl2js build Main.spl --watch width=4

The flags of IBM's sc that steer only C++ (-T, -a, -j and so on) are accepted.`
}

func (b *buildCommand) Run(c console) error {
	var paths []string
	paths, b.compileTimeValues = splitValues(b.Args)
	if b.Clean || b.CleanOnly {
		if err := b.clean(c); err != nil || b.CleanOnly {
			return err
		}
	}
	b.ported = target.HasPorts(b.Target)
	found, err := b.find(paths)
	switch {
	case err != nil:
		return err
	case b.Watch:
		return b.watch(found, c)
	}
	return b.build(found, nil, c)
}

func (b *buildCommand) clean(c console) error {
	if !exists(filepath.Join(b.Output, project.OutputMarker)) {
		return nil
	}
	folder, err := output.Open(b.Output, b.Force)
	if err != nil {
		return err
	}
	for _, kept := range folder.Clean(b.Main) {
		d := b.writeError(kept)
		d.Severity = diag.Warning
		c.show(d)
	}
	return folder.Close()
}

// pass is one conversion of all that was found.
type pass struct {
	*buildCommand
	folder *output.Folder
	bundle *bundle
}

// build converts and writes. If said is not nil, it holds what earlier passes said of each
// application, and only those that have changed are mentioned.
func (b *buildCommand) build(found *findings, said map[string]string, c console) error {
	if len(found.apps) == 0 {
		c.show(found.Problems...)
		return b.notFound(found, c)
	}
	b.options.Target = b.Target
	if err := b.loadBlocks(c); err != nil {
		return err
	}
	present := ""
	if exists(b.bindingsFile()) {
		present = b.bindingsFile()
	}
	if err := b.readBindings(present, c); err != nil {
		return err
	}
	if b.Data != "" {
		if err := os.MkdirAll(b.Data, 0o777); err != nil {
			return err
		}
	}
	folder, err := output.Open(b.Output, b.Force)
	if err != nil {
		return err
	}
	p := &pass{b, folder, newBundle(found, b.Data)}
	entries := p.convertAll(found.apps, said, c)

	var unwritten diag.List
	advice := p.scaffold(found.apps, &unwritten)
	p.copyFiles(&unwritten)
	problems := slices.Concat(found.Problems, unwritten.Sorted(), p.writeShared())
	if b.Main == "" {
		var reported []*diag.Diagnostic
		for _, entry := range entries {
			reported = append(reported, entry.Diagnostics...)
		}
		problems = append(problems, found.syntaxErrors(reported...)...)
	}
	outcome := report.New(entries, problems)
	files, err := outcome.Files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := folder.Write(map[string][]byte{name: files[name]}); err != nil {
			problems = append(problems, b.writeError(err))
		}
	}
	c.show(problems...)
	b.summarize(outcome, c)
	c.printf("%s", advice)
	if err = errors.Join(err, folder.Close()); err == nil && (outcome.Summary.Failed > 0 || slices.ContainsFunc(problems, isError)) {
		return failed
	}
	return err
}

func isError(d *diag.Diagnostic) bool { return d.Severity == diag.Error }

// convertAll returns the report's entries. A diagnostic that several applications share is printed once.
func (p *pass) convertAll(apps []*application, said map[string]string, c console) (entries []report.App) {
	shown := map[string]bool{}
	bar := c.progressBar(len(apps))
	inParallel(apps, p.convert, func(app *application) {
		entry := app.entry()
		entries = append(entries, entry)
		var text strings.Builder
		for _, d := range entry.Diagnostics {
			if rendered := d.String(); !shown[rendered] {
				shown[rendered] = true
				text.WriteString(rendered)
			}
		}
		if bar == nil || said != nil || entry.Status == report.Failed {
			text.WriteString(p.describe(entry))
		}
		if text.Len() > 0 && (said == nil || app.changed || said[app.file] != text.String()) {
			if bar != nil {
				_ = bar.Clear()
			}
			c.printf("%s", &text)
		}
		if said != nil {
			said[app.file] = text.String()
		}
		if bar != nil {
			_ = bar.Add(1) // As with printf, there is nowhere to report that this failed.
		}
	})
	return entries
}

func (p *pass) describe(entry report.App) string {
	line := entry.Main + ": " + string(entry.Status) + " "
	switch entry.Status {
	case report.Failed:
		return line + entry.Source + "\n"
	case report.NeedsBindings:
		return line + filepath.Join(p.Output, entry.Output) + " (" + strings.Join(entry.Needs, ", ") + ")\n"
	}
	return line + filepath.Join(p.Output, entry.Output) + "\n"
}

// convert converts one application and writes its own files.
func (p *pass) convert(app *application) {
	app.relocate = func(place project.Place) string { return p.bundle.relocate(app, place) }
	app.urlOf = func(path string) string { return p.urlOf(app, path) }
	app.bindingsURL = app.urlOf(p.bindingsFile())
	graph := app.graph(p.compileTimeValues)
	if graph == nil {
		return
	}
	graph.DataDirectories = p.bundle.dataDirectories(app)
	if p.generate(app, graph); app.output == nil {
		return
	}
	app.addPage(graph, p.sources)
	var err error
	if app.changed, err = p.folder.Write(app.output.Files); err != nil {
		app.diags.Add(p.writeError(err))
		app.output = nil
		return
	}
	p.folder.Remember(app.file, output.App{Main: app.name, Files: slices.Sorted(maps.Keys(app.output.Files)), Modules: app.output.Modules})
	// A large estate's code need not stay in memory.
	app.output.Files = nil
}

// writeShared writes what all applications in the folder import.
func (p *pass) writeShared() (problems []*diag.Diagnostic) {
	// An earlier version of spl2js may have had other modules.
	support := target.Support(slices.DeleteFunc(p.folder.Modules(), func(name string) bool { return runtime.Find(name) == nil }))
	maps.Copy(support, pageSupport())
	if own, err := os.ReadFile(filepath.Join(p.Output, "package.json")); err == nil && !p.Force && extends(own, support["package.json"]) {
		delete(support, "package.json")
	}
	for _, name := range slices.Sorted(maps.Keys(support)) {
		if _, err := p.folder.Write(map[string][]byte{name: support[name]}); err != nil {
			problems = append(problems, p.writeError(err))
		}
	}
	return problems
}

// extends reports whether the user's package.json has all our packages, and others, as bindings may need.
func extends(own, ours []byte) bool {
	has, wanted := gjson.GetBytes(own, "dependencies").Map(), gjson.GetBytes(ours, "dependencies").Map()
	for name, version := range wanted {
		if has[name].Str != version.Str {
			return false
		}
	}
	return len(has) > len(wanted)
}

func (b *buildCommand) writeError(err error) *diag.Diagnostic {
	if conflict, ok := errors.AsType[*output.Conflict](err); ok {
		return new(diag.List).Errorf(wholeFile(conflict.Path), "not-overwritten", "%v", conflict).
			Hint("move it away, choose another folder with -o, or add --force to discard it")
	}
	return new(diag.List).Errorf(wholeFile(b.Output), "unwritable", "%v", err)
}

func (b *buildCommand) summarize(r *report.Report, c console) {
	c.printf("%s: %d converted, %d waiting for bindings, %d failed. See %s\n", report.Count(len(r.Apps), "application"),
		r.Summary.Converted, r.Summary.NeedsBindings, r.Summary.Failed, filepath.Join(b.Output, "report.html"))
	if len(r.Apps) > 1 && len(r.Missing) > 0 && r.Missing[0].Unlocks > 0 {
		c.printf("A binding for %s would unlock %s.\n", r.Missing[0].Name, report.Count(r.Missing[0].Unlocks, "application"))
	}
	if exists(filepath.Join(b.Output, "package.json")) && !exists(filepath.Join(b.Output, "node_modules")) {
		c.printf("Run `npm install` in %s for the packages that are needed.\n", b.Output)
	}
}
