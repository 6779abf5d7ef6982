package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spl2js/spl2js/compiler/target"
)

type runCommand struct {
	Path string `arg:"" help:"A .spl file or a folder."`
	selection
	Data       string   `short:"d" name:"data-directory" placeholder:"DIR" help:"Where relative file names lead. The default is the current folder."`
	Values     []string `short:"P" name:"value" placeholder:"NAME=VALUE" sep:"none" help:"A submission-time value."`
	KillPeriod string   `short:"k" name:"kill-after" placeholder:"SECONDS" help:"Shut down after this long."`
}

func (r *runCommand) Run(c console) error {
	apps, roots, err := r.find([]string{r.Path})
	switch {
	case err != nil:
		return err
	case len(apps) == 0:
		return r.notFound(roots, c)
	case len(apps) > 1:
		var names []string
		for _, app := range apps {
			names = append(names, app.main.Qualified()+" ("+app.main.File.Source.Path+")")
		}
		c.printf("spl2js: there are several applications; choose one with -M, or name its file:\n  %s\n", strings.Join(names, "\n  "))
		return wrongUsage
	}
	app := apps[0]
	app.convert(nil)
	if c.show(&app.diags); app.output == nil {
		return failed
	}
	files := target.Support(app.output.Modules)
	maps.Copy(files, app.output.Files)
	folder, err := cached(files, c)
	if err != nil {
		return err
	}
	args := []string{filepath.Join(folder, app.file)}
	if r.Data != "" {
		args = append(args, "-d", r.Data)
	}
	if r.KillPeriod != "" {
		args = append(args, "-k", r.KillPeriod)
	}
	return runNode(append(args, r.Values...), c)
}

func runNode(args []string, c console) error {
	node := exec.Command("node", args...)
	node.Stdin, node.Stdout, node.Stderr = c.in, c.out, c.err
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := node.Start(); err != nil {
		return fmt.Errorf("running an application needs Node 20 or later: %w", err)
	}
	done := make(chan error)
	go func() { done <- node.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = node.Process.Signal(received) // It fails only if Node has already ended.
		case err := <-done:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return max(exitStatus(exit.ExitCode()), failed)
			}
			return err
		}
	}
}
