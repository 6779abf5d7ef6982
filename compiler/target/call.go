package target

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/script"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// Document is what a graph is called with.
type Document struct {
	// JSON is its text, which must be valid.
	JSON, URI   string
	Collections []string
}

// Call compiles a graph as for Node, runs that code in goja, and returns the result as JSON.
// Log gets the lines of the graph's Log blocks. The result is empty if it reports an error.
func Call(graph *pipes.Graph, document Document, options Options, log io.Writer, diags *diag.List) string {
	const file = "graph.js"
	before := diags.Errors()
	f := compiler.CompileFunction(graph, options.blocks(), false, diags)
	var collections []js.Expr
	for _, collection := range document.Collections {
		collections = append(collections, js.Quote(collection))
	}
	printed := printFunction(f, before, "function", func(w *js.Writer) {
		w.Line("@pipesNodes.serialize($0(JSON.parse(documentText), $1, $2, { collections: $2 }))", compiler.EntryPoint, js.Quote(document.URI), js.Array(collections...))
	})
	if printed == nil || !embedRuntime(printed, title(f.Module, graph), options, diags) {
		return ""
	}
	engine := script.NewEngine()
	for name, value := range map[string]any{
		"documentText": document.JSON,
		"crypto":       map[string]any{"randomUUID": randomUUID},
		"process":      map[string]any{"env": map[string]any{"PIPES_TRACE": os.Getenv("PIPES_TRACE")}},
		"console":      consoleFor(log),
	} {
		_ = engine.Set(name, value) // The names are free in a new engine.
	}
	var result goja.Value
	program, err := script.Compile(file, printed.Text)
	if err == nil {
		result, err = engine.RunProgram(program)
	}
	if err == nil {
		return result.String()
	}
	message, stack := script.Thrown(err)
	var blocks []string
	for _, frame := range stack {
		if name := sectionAt(printed.Sections, frame.Position().Line); name != "" && frame.SrcName() == file {
			blocks = append(blocks, name)
		}
	}
	if len(blocks) > 0 {
		message = strings.Join(slices.Compact(blocks), " in ") + ": " + message
	}
	diags.Errorf(graph.Pos, "EXECUTION_FAILED", "%s", message)
	return ""
}

func consoleFor(log io.Writer) map[string]any {
	write := func(parts ...any) { _, _ = fmt.Fprintln(log, parts...) } // A lost line must not fail the graph.
	return map[string]any{"log": write, "info": write, "warn": write, "error": write}
}

func randomUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func sectionAt(sections []*js.Section, line int) string {
	for _, section := range sections {
		if section.First <= line && line <= section.Last {
			return section.Name
		}
	}
	return ""
}
