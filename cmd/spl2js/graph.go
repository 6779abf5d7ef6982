package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/spl/project"
)

type graphCommand struct {
	Path string   `arg:"" predictor:"path" help:"A .spl file, a project or a Pipes graph."`
	Args []string `arg:"" optional:"" name:"name=value" help:"A compile-time value."`
	selection
	Format string `enum:"pipes" default:"pipes" help:"What to write: ${enum}."`
	Output string `short:"o" placeholder:"FILE" predictor:"path" help:"Where to write (default: standard output)."`
}

func (*graphCommand) Help() string {
	return `Examples:

	spl2js graph Main.spl --format pipes -o Main.json`
}

// Validate is called by the parser of the command line.
func (g *graphCommand) Validate() error { return requireValues(g.Args) }

func (g *graphCommand) Run(c console) error {
	app, err := g.one(g.Path, c)
	if err != nil {
		return err
	}
	_, values := splitValues(g.Args)
	graph := app.graph(values)
	if c.show(app.diags.Sorted()...); graph == nil {
		return failed
	}
	// A saved application has no project to copy files from, so it names them where they lie.
	if app.program != nil {
		if data := filepath.Join(app.program.Toolkits[0].Root, "data"); isFolder(data) {
			graph.DataDirectories = []string{project.FileURL(data)}
		}
	}
	text := pipes.Save(graph)
	if g.Output == "" {
		_, err = c.out.Write(text)
		return err
	}
	if source, err := os.Stat(app.source); err == nil {
		if existing, err := os.Stat(g.Output); err == nil && os.SameFile(source, existing) {
			return fmt.Errorf("%s is the input; choose another file with -o", g.Output)
		}
	}
	return output.WriteFile(g.Output, bytes.NewReader(text), 0o666)
}
