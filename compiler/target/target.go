// Package target makes the files of a compiled graph, for one way of running it.
package target

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/blocks"
	"github.com/spl2js/spl2js/compiler/blocks/topology"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/compiler/userblock"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// DHF is the target whose output is a custom step of MarkLogic Data Hub.
const DHF = "dhf"

// Options says what a graph becomes. With the zero Options it becomes a module for Node.
type Options struct {
	Target string
	// Blocks holds the user's blocks, which win over those built in. It may be nil.
	Blocks   *userblock.Library
	Bindings Bindings
	Topology topology.Options
	// Install returns a folder that can import the packages of a package.json. It is needed where
	// they are bundled: for DHF and for Call.
	Install func(manifest []byte) (folder string, err error)
}

// Bindings is the user's module for what is not built in.
type Bindings struct {
	// Specifier is what the application imports it from, or "" for nothing.
	Specifier string
	File      *bindings.File
}

// Output is what one application turns into.
type Output struct {
	// Files maps slash-separated paths within the output folder to contents. Main is the one to use.
	Files map[string][]byte
	Main  string
	// Sections says which lines of Main each node became.
	Sections []*js.Section
	// Modules names the runtime modules that the files import.
	Modules []string
	// Needs lists what the user must supply before the application can run, and Unbound the bindings that are not written.
	Needs   []string
	Unbound []*js.Binding
	// Dependencies are the paths of the modules that a custom step requires of its server.
	Dependencies []string
}

// Generate compiles a graph. File is the path of its module within the output folder, and ends in
// .mjs. It returns nil if it reports an error.
func Generate(graph *pipes.Graph, file string, options Options, diags *diag.List) *Output {
	switch {
	case options.Target == DHF && !graph.Function:
		diags.Errorf(graph.Pos, "DHF_INPUT_NODE_NOT_FOUND", "%s works on streams, and a custom step must be a function from one %s to one %s", graph.Name, pipes.DHFInput, pipes.DHFOutput).
			Hint("build it with --target node")
		return nil
	case options.Target == DHF:
		return customStep(graph, file, options, diags)
	case options.Target == Hyperion && graph.Function:
		return functionPlugin(graph, file, options, diags)
	case options.Target == Hyperion:
		return plugin(graph, file, options, diags)
	case options.Target == Module && graph.Function:
		return functionLibrary(graph, file, options, diags)
	case options.Target == Module:
		return library(graph, file, options, diags)
	case graph.Function:
		return functionModule(graph, file, options, diags, func(*js.Writer) {})
	}
	return program(graph, file, options, diags)
}

func (o Options) blocks() compiler.Blocks {
	if o.Blocks == nil {
		return blocks.Find
	}
	return o.Blocks.Blocks(blocks.Find)
}
