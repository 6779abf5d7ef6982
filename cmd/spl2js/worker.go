package main

import (
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/expand"
	"github.com/spl2js/spl2js/spl/project"
)

// The service compiles in processes of its own, because Go cannot stop a goroutine: a request that
// is late or abandoned must give back its processor, and one that exhausts the stack must not end the service.

// job is a request as a worker gets it. The answer is the JSON of a compilation.
type job struct {
	Body  string
	Query url.Values
}

// worker is such a process. The zero worker has not started.
type worker struct {
	process *exec.Cmd
	jobs    *gob.Encoder
	replies *gob.Decoder
}

func (w *worker) start(blocks string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(self, "serve", "--worker", "--blocks="+blocks)
	process.Stderr = os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err = cmp.Or(inErr, outErr, process.Start()); err == nil {
		*w = worker{process, gob.NewEncoder(in), gob.NewDecoder(out)}
	}
	return err
}

func (w *worker) stop() {
	if w.process != nil {
		_, _ = w.process.Process.Kill(), w.process.Wait() // It may have ended by itself.
	}
	*w = worker{}
}

// do has the worker compile, and ends it if the context ends first.
func (w *worker) do(ctx context.Context, j job, blocks string) (_ json.RawMessage, err error) {
	if w.process == nil {
		if err := w.start(blocks); err != nil {
			return nil, err
		}
	}
	var reply []byte
	process := w.process.Process
	spare := context.AfterFunc(ctx, func() { _ = process.Kill() })
	if err = w.jobs.Encode(j); err == nil {
		err = w.replies.Decode(&reply)
	}
	if !spare() || err != nil {
		w.stop()
	}
	return reply, err
}

// work is the life of a worker.
func (s *serveCommand) work(c console) error {
	// A terminal signals the workers too, and they have requests to finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	jobs, replies := gob.NewDecoder(c.in), gob.NewEncoder(c.out)
	for {
		var j job
		if err := jobs.Decode(&j); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply, _ := json.Marshal(s.compile(j.Body, j.Query))
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
}

// besideCode is where served code looks for a toolkit's files. It tells nothing of this machine.
func besideCode(place project.Place) string {
	return urlFrom("main.mjs", path.Join(bundleFolder, place.Path))
}

func (s *serveCommand) compile(body string, query url.Values) *compilation {
	app := textApplication(body, query.Get("rs:main"), target.HasPorts(query.Get("rs:target")))
	// No SPL file starts as JSON does, or in UTF-16.
	if start := strings.TrimLeft(body, "\ufeff \t\r\n"); start == "" || strings.IndexByte("{[\xff\xfe", start[0]) >= 0 {
		app = graphApplication(&diag.Source{Path: "graph.json", Name: "graph.json", Text: body})
	}
	app.file, app.relocate = "main.mjs", besideCode
	if graph := app.graph(nil); graph != nil {
		v := conversion{userBlocks: s.userBlocks}
		if v.options.Target = query.Get("rs:target"); graph.Function {
			v.options.Target = cmp.Or(v.options.Target, target.DHF)
		}
		v.generate(app, graph)
	}
	reply := &compilation{}
	if app.output == nil {
		for _, d := range app.diags.Sorted() {
			if isError(d) {
				reply.Errors = append(reply.Errors, serviceError{d.Code, d.Pos.String() + ": " + d.Message})
			}
		}
		return reply
	}
	reply.SourceCode, reply.Needs = new(string(app.output.Files[app.file])), app.output.Needs
	reply.Dependencies, reply.Files = append([]string{}, app.output.Dependencies...), map[string]string{}
	for _, files := range []map[string][]byte{app.output.Files, target.Support(app.output.Modules)} {
		for name, text := range files {
			if name != app.file {
				reply.Files[name] = string(text)
			}
		}
	}
	return reply
}

// textApplication is the application in one SPL text, which can name no file. Main may be empty
// if the text has only one. Ported says that it may have ports.
func textApplication(text, main string, ported bool) *application {
	const name = "request.spl"
	read := func(values map[string]string, diags *diag.List) *pipes.Graph {
		toolkit := project.FromText(name, text)
		for _, file := range toolkit.Files {
			diags.Add(file.Errors...)
		}
		mains := toolkit.Applications()
		if ported {
			mains = toolkit.Outermost()
		}
		mains = slices.DeleteFunc(mains, func(found project.Application) bool { return main != "" && found.Qualified() != main })
		if diags.Errors() == 0 && len(mains) != 1 {
			diags.Errorf(wholeFile(name), "main-composite", "there must be one main composite, or one that rs:main names, but there are %d", len(mains))
		}
		if diags.Errors() > 0 {
			return nil
		}
		program := &project.Program{Toolkits: []*project.Toolkit{toolkit}, URL: besideCode}
		graph := expand.Application(program, mains[0].Def, values, diags)
		diags.Add(program.Conflicts()...)
		return graph
	}
	return &application{source: name, read: read}
}
