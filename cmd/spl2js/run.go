package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/spl/project"
)

type runCommand struct {
	Path string   `arg:"" predictor:"path" help:"A .spl file, a project or a Pipes graph."`
	Args []string `arg:"" optional:"" name:"name=value" help:"A compile-time value."`
	selection
	Data       string   `short:"d" name:"data-directory" placeholder:"DIR" predictor:"path" help:"Where relative file names lead (default: the project's data folder, or else the current one)."`
	Values     []string `short:"P" name:"value" placeholder:"NAME=VALUE" sep:"none" help:"A submission-time value."`
	KillPeriod string   `short:"k" name:"kill-after" placeholder:"SECONDS" help:"Shut down after this long."`
	LogLevel   string   `placeholder:"LEVEL" help:"How much of the application's log to print."`
	TraceLevel string   `placeholder:"LEVEL" help:"How much of the application's trace to print."`
	Threads    string   `placeholder:"WHEN" help:"When parallel work moves to worker threads: auto, off or after:N tuples."`
	conversion
	document
}

func (*runCommand) Help() string {
	return `Examples:

	spl2js run Main.spl
	spl2js run project/ -M sample::Main -d data -P limit=30 -k 60
	spl2js run graph.json --input customer.json`
}

// Validate is called by the parser of the command line.
func (r *runCommand) Validate() error { return requireValues(slices.Concat(r.Args, r.Values)) }

func requireValues(args []string) error {
	for _, arg := range args {
		if strings.IndexByte(arg, '=') < 1 {
			return fmt.Errorf("expected name=value, found %q", arg)
		}
	}
	return nil
}

func (r *runCommand) Run(c console) error {
	app, err := r.one(r.Path, c)
	if err != nil {
		return err
	}
	if err := r.readBindings(r.Bindings, c); err != nil {
		return err
	}
	if r.Bindings != "" {
		app.bindingsURL = project.FileURL(r.Bindings)
	}
	_, r.compileTimeValues = splitValues(r.Args)
	if err := r.loadBlocks(c); err != nil {
		return err
	}
	if graph := app.graph(r.compileTimeValues); graph != nil {
		if graph.Function || r.isGiven() {
			return r.call(app, graph, c)
		}
		r.generate(app, graph)
	}
	if c.show(app.diags.Sorted()...); app.output == nil {
		return failed
	}
	if len(app.unbound) > 0 && len(app.output.Needs) > 0 {
		defer c.printf("  hint: `spl2js build` writes stubs to fill in; name their file with --bindings\n")
	}
	files := target.Support(app.output.Modules)
	maps.Copy(files, app.output.Files)
	defer holdCache()()
	folder, err := cached(files, c)
	if err != nil {
		return err
	}
	r.Data = cmp.Or(r.Data, app.dataFolder())
	args := []string{filepath.Join(folder, app.file)}
	for _, flag := range [][2]string{{"data-directory", r.Data}, {"kill-after", r.KillPeriod}, {"log-level", r.LogLevel}, {"trace-level", r.TraceLevel}, {"threads", r.Threads}} {
		if flag[1] != "" {
			args = append(args, "--"+flag[0]+"="+flag[1])
		}
	}
	return runNode(append(args, r.Values...), c)
}

// echoTime is how soon after a signal another is taken for the same one, passed on by a wrapper.
const echoTime = 100 * time.Millisecond

func runNode(args []string, c console) error {
	node := exec.Command("node", args...)
	node.Stdin, node.Stdout, node.Stderr = c.in, c.out, c.err
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := node.Start(); err != nil {
		return fmt.Errorf("running an application needs Node 20.16 or later: %w", err)
	}
	done := make(chan error)
	go func() { done <- node.Wait() }()
	var interrupted time.Time
	for {
		select {
		case received := <-signals:
			// Node cannot run its handler within an endless loop, so a second signal ends it outright.
			if interrupted.IsZero() {
				interrupted = time.Now()
			} else if time.Since(interrupted) > echoTime {
				received = os.Kill
			}
			_ = node.Process.Signal(received) // It fails only if Node has already ended.
		case <-c.closed:
			_ = node.Process.Kill() // It fails only if Node has already ended.
			c.closed = nil
		case err := <-done:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return max(exitStatus(exit.ExitCode()), failed)
			}
			return err
		}
	}
}
