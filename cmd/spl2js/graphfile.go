package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/compiler/userblock"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// isGraphFile reports whether a path names a Pipes graph. Folders are not searched for them.
func isGraphFile(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".json") && !isFolder(path)
}

func readSource(path string) (*diag.Source, error) {
	text, err := os.ReadFile(path)
	return &diag.Source{Path: path, Name: filepath.Base(path), Text: string(text)}, err
}

// graphApplication is the application of a Pipes graph, or of an SPL one that was saved as such.
func graphApplication(source *diag.Source) *application {
	app := &application{name: stemOf(source.Path), source: source.Path}
	app.read = func(_ map[string]string, diags *diag.List) *pipes.Graph {
		graph := pipes.Read(source, diags)
		if graph != nil && !graph.Function {
			graph.Walk(func(node *pipes.Node) {
				if part := misfit(node); part != "" {
					app.damaged("%s does not fit %s", part, node)
				}
			})
		}
		return graph
	}
	// It is read at once, as the layout of the output depends on what it holds.
	graph := app.graph(nil)
	if graph != nil && !graph.Function {
		app.name = graph.Name
		app.findToolkits(graph)
	}
	app.read = func(map[string]string, *diag.List) *pipes.Graph { return graph }
	return app
}

// refuseDamaged, when deferred, reports a panic over a saved application as the file's fault.
// Reading checks its form, the types of its code and the operators' parameters, but not all that SPL's checker does.
func refuseDamaged(a *application) {
	if cause := recover(); cause != nil {
		a.damaged("its parts do not fit together (%.200v)", cause)
	}
}

func (a *application) damaged(format string, args ...any) {
	a.diags.Errorf(wholeFile(a.source), pipes.InvalidGraph, "the saved application is damaged: "+format, args...).Hint("save it again from its SPL")
}

// targetFlag holds the flag that says what applications become.
type targetFlag struct {
	Target string `enum:"node,module,hyperion,dhf" default:"node" help:"What to make: ${enum} (default: node)."`
}

// userBlocks holds the flag that names the user's blocks.
type userBlocks struct {
	Blocks string `placeholder:"FILE" predictor:"path" help:"A user.sjs with blocks of your own."`

	options target.Options
}

// loadBlocks prepares what every conversion of a command needs from outside.
func (u *userBlocks) loadBlocks(c console) error {
	u.options.Install = func(manifest []byte) (string, error) { return cached(map[string][]byte{"package.json": manifest}, c) }
	if u.Blocks == "" {
		return nil
	}
	source, err := readSource(u.Blocks)
	if err != nil {
		return err
	}
	var diags diag.List
	u.options.Blocks = userblock.Load(source, &diags)
	if c.show(diags.Sorted()...); u.options.Blocks == nil {
		return failed
	}
	return nil
}
