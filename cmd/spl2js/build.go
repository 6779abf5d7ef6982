package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes/diag"
)

type buildCommand struct {
	Args []string `arg:"" optional:"" name:"path" help:"A .spl file or a folder; or name=value, a compile-time value."`
	selection
	Output string `short:"o" name:"output-directory" default:"output" placeholder:"DIR" help:"Where to write."`
}

// reportEntry is one application in report.json.
type reportEntry struct {
	Main        string             `json:"main"`
	Source      string             `json:"source"`
	Output      string             `json:"output"`
	Status      string             `json:"status"`
	Needs       []string           `json:"needs"`
	Diagnostics []*diag.Diagnostic `json:"diagnostics"`
}

func (a *application) entry() reportEntry {
	entry := reportEntry{
		Main: a.main.Qualified(), Source: a.main.File.Source.Path, Status: "failed",
		Needs: []string{}, Diagnostics: append([]*diag.Diagnostic{}, a.diags.Sorted()...),
	}
	if a.output != nil {
		entry.Output, entry.Status, entry.Needs = a.file, "converted", append(entry.Needs, a.output.Needs...)
	}
	if len(entry.Needs) > 0 {
		entry.Status = "needs-bindings"
	}
	return entry
}

func (b *buildCommand) Run(c console) error {
	paths, values := splitValues(b.Args)
	apps, roots, err := b.find(paths)
	if err != nil {
		return err
	}
	if len(apps) == 0 {
		return b.notFound(roots, c)
	}
	files := map[string][]byte{}
	var modules []string
	var entries []reportEntry
	var outcome error
	for _, app := range apps {
		app.convert(values)
		c.show(&app.diags)
		entry := app.entry()
		entries = append(entries, entry)
		if app.output == nil {
			c.printf("%s: failed\n", entry.Main)
			outcome = failed
			continue
		}
		c.printf("%s: %s %s\n", entry.Main, strings.TrimSpace(entry.Status+" "+strings.Join(entry.Needs, ", ")), filepath.Join(b.Output, app.file))
		maps.Copy(files, app.output.Files)
		modules = append(modules, app.output.Modules...)
	}
	maps.Copy(files, target.Support(modules))
	report, _ := json.MarshalIndent(map[string]any{"apps": entries}, "", "  ")
	files["report.json"] = append(report, '\n')
	if err := writeFiles(b.Output, files); err != nil {
		return err
	}
	return outcome
}

func writeFiles(folder string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		staged := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(staged, content, 0o666)); err != nil {
			return err
		}
		if err := os.Rename(staged, path); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
