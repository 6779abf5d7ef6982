package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// document holds the flags that say what a Pipes graph is run on.
type document struct {
	Input       string   `group:"For a Pipes graph" placeholder:"FILE" predictor:"path" help:"The JSON document, or - for standard input."`
	URI         string   `group:"For a Pipes graph" name:"uri" help:"The document's URI (default: / and the file's name)."`
	Collections []string `group:"For a Pipes graph" name:"collection" placeholder:"NAME" sep:"none" help:"A collection that the document is in."`
}

func (d *document) isGiven() bool { return d.Input != "" || d.URI != "" || d.Collections != nil }

func (d *document) read(c console) (*diag.Source, error) {
	if d.Input != "-" {
		return readSource(d.Input)
	}
	text, err := io.ReadAll(c.in)
	return &diag.Source{Path: "standard input", Name: "input.json", Text: string(text)}, err
}

// call runs a graph on the document, and prints the result.
func (r *runCommand) call(app *application, graph *pipes.Graph, c console) error {
	switch {
	case !graph.Function:
		c.printf("spl2js: --input, --uri and --collection are for Pipes graphs, and %s is an SPL application\n", app.name)
		return wrongUsage
	case r.Input == "":
		c.printf("spl2js: a Pipes graph needs a document to run on; name it with --input\n")
		return wrongUsage
	case r.Values != nil || r.Args != nil || r.Data+r.KillPeriod+r.Bindings+r.LogLevel+r.TraceLevel+r.Threads != "":
		c.printf("spl2js: a Pipes graph takes only --input, --uri, --collection and --blocks\n")
		return wrongUsage
	}
	source, err := r.read(c)
	if err != nil {
		return err
	}
	result := ""
	if pipes.CheckDocument(source, &app.diags) {
		func() {
			defer survive(app.source, &app.diags)
			given := target.Document{JSON: source.Text, URI: cmp.Or(r.URI, "/"+source.Name), Collections: r.Collections}
			result = target.Call(graph, given, r.options, c.err, &app.diags)
		}()
	}
	if c.show(app.diags.Sorted()...); result == "" {
		return failed
	}
	_, err = fmt.Fprintln(c.out, result)
	return err
}
