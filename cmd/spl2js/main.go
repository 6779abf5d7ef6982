// Command spl2js converts IBM Streams (SPL) applications to JavaScript.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"
	kongcompletion "github.com/jotaen/kong-completion"
	"github.com/posener/complete"

	"github.com/spl2js/spl2js/pipes/diag"
)

type commands struct {
	Build buildCommand `cmd:"" help:"Convert applications to JavaScript."`
	Run   runCommand   `cmd:"" help:"Convert one application and run it with Node."`
	Check checkCommand `cmd:"" help:"Report errors, and write nothing."`
	Graph graphCommand `cmd:"" help:"Draw an application, or save its graph."`
	Serve serveCommand `cmd:"" help:"Compile Pipes graphs and SPL over HTTP."`

	Completion kongcompletion.Completion `cmd:"" help:"Set up tab completion for bash, zsh or fish."`

	Version kong.VersionFlag `help:"Print the version."`
}

// console is where a command reads and writes.
type console struct {
	in       io.Reader
	out, err io.Writer
	// closed, if it is ever closed, ends a command that would otherwise run until it is interrupted.
	closed <-chan struct{}
}

// exitStatus is the error of a command that has already said what went wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const (
	failed     exitStatus = 1
	wrongUsage exitStatus = 2
)

func main() {
	// A conversion is short and keeps most of what it allocates.
	debug.SetGCPercent(400)
	os.Exit(execute(os.Args[1:], console{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

const description = `Convert IBM Streams (SPL) applications to JavaScript.

Examples:

	spl2js run Main.spl
	spl2js build estate/ -o converted
	spl2js check estate/`

// version is the tag or the commit that Go recorded when it built the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func execute(args []string, c console) int {
	helped := false
	parser := kong.Must(&commands{},
		kong.Name("spl2js"), kong.Description(description), kong.Vars{"version": "spl2js " + version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.WithHyphenPrefixedParameters(true),
		kong.Writers(c.out, c.err), kong.Exit(func(int) { helped = true }))
	// The shell asks for completions by running the program with COMP_LINE set.
	if kongcompletion.Register(parser, kongcompletion.WithPredictor("path", complete.PredictFiles("*"))); helped {
		return 0
	}
	context, err := parser.Parse(args)
	switch {
	case helped:
		return 0
	case err != nil:
		c.printf("spl2js: %v\nTry `spl2js --help`.\n", err)
		return int(wrongUsage)
	}
	if err = context.Run(c); err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	c.printf("spl2js: error: %v\n", err)
	return int(failed)
}

// printf writes a message for the user. There is nowhere to report that this failed.
func (c console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.err, format, args...) }

func (c console) show(diagnostics ...*diag.Diagnostic) {
	for _, d := range diagnostics {
		c.printf("%s", d)
	}
}
