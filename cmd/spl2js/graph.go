package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/view"
)

type graphCommand struct {
	Path string   `arg:"" predictor:"path" help:"A .spl file, a project or a Pipes graph."`
	Args []string `arg:"" optional:"" name:"name=value" help:"A compile-time value."`
	selection
	Format     string `enum:",html,svg,dot,mermaid,pipes" default:"" placeholder:"FORMAT" help:"What to write: html, svg, dot, mermaid or pipes (default: by the ending of -o, or else html)."`
	Physical   bool   `help:"Ignore the layout notes: show every operator, under its SPL name."`
	SourceRoot string `placeholder:"DIR" predictor:"path" help:"Where the Python or Java sources of a topology application are."`
	userBlocks
	Output string `short:"o" placeholder:"FILE" predictor:"path" help:"Where to write (default: standard output)."`
}

func (*graphCommand) Help() string {
	return `Examples:

	spl2js graph Main.spl --source-root src -o Main.html
	spl2js graph Main.spl --physical --format dot
	spl2js graph Main.spl --format pipes -o Main.json`
}

// Validate is called by the parser of the command line.
func (g *graphCommand) Validate() error {
	byEnding := map[string]string{"": "html", ".html": "html", ".htm": "html", ".svg": "svg", ".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".json": "pipes"}
	if g.Format = cmp.Or(g.Format, byEnding[strings.ToLower(filepath.Ext(g.Output))]); g.Format == "" {
		return fmt.Errorf("the name %s tells no format; give --format html, svg, dot, mermaid or pipes", g.Output)
	}
	return requireValues(g.Args)
}

func (g *graphCommand) Run(c console) error {
	app, err := g.one(g.Path, c)
	if err != nil {
		return err
	}
	_, values := splitValues(g.Args)
	text, err := g.render(app, values, c)
	if err != nil {
		return err
	}
	if g.Output == "" {
		_, err = c.out.Write(text)
		return err
	}
	if input, err := os.Stat(app.source); err == nil {
		if existing, err := os.Stat(g.Output); err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("%s is the input; choose another file with -o", g.Output)
		}
	}
	return output.WriteFile(g.Output, bytes.NewReader(text), 0o666)
}

func (g *graphCommand) render(app *application, values map[string]string, c console) (text []byte, err error) {
	var graph *pipes.Graph
	if g.Format == "pipes" {
		text = app.save(values, filepath.Dir(g.Output))
	} else {
		graph = app.graph(values)
	}
	if c.show(app.diags.Sorted()...); app.diags.Errors() > 0 {
		return nil, failed
	}
	if graph == nil {
		return text, nil
	}
	picture, err := view.New(graph, g.Physical)
	if err != nil {
		return nil, err
	}
	switch g.Format {
	case "dot":
		return picture.Dot(), nil
	case "mermaid":
		return picture.Mermaid(), nil
	case "svg":
		return picture.SVG()
	}
	root, err := source.Open(g.SourceRoot)
	if err != nil {
		return nil, err
	}
	if err := g.loadBlocks(c); err != nil {
		return nil, err
	}
	// What cannot be converted can still be drawn: the page gives the reason in place of the code.
	app.file = filepath.Base(app.file)
	app.bindingsURL = "./bindings.mjs"
	(&conversion{userBlocks: g.userBlocks, sources: root}).generate(app, graph)
	return picture.Page(app.texts(root))
}
