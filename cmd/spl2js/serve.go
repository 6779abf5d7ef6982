package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/expand"
	"github.com/spl2js/spl2js/spl/project"
)

const (
	servicePath = "/v1/resources/vppBackendServices"
	maxBody     = 8 << 20
	// requestTime is how long a request may take to arrive, and then to be answered.
	requestTime = 30 * time.Second
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8090" placeholder:"HOST:PORT" help:"Where to listen (default: ${default})."`
	userBlocks

	// turns has a place for each compilation that may run at once.
	turns chan struct{}
	local bool
}

func (*serveCommand) Help() string {
	return `Examples:

	spl2js serve --blocks user.sjs
	curl --data-binary @graph.json 'http://127.0.0.1:8090` + servicePath + `?rs:action=compile'`
}

func (s *serveCommand) Run(c console) error {
	if err := s.loadBlocks(c); err != nil {
		return err
	}
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return err
	}
	s.turns, s.local = make(chan struct{}, max(runtime.GOMAXPROCS(0), 2)), listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	routes := http.NewServeMux()
	late, _ := json.Marshal(refusal("TIMEOUT", "the compilation took more than %v", requestTime))
	routes.Handle("POST "+servicePath, http.TimeoutHandler(http.HandlerFunc(s.answer), requestTime, string(late)))
	server := &http.Server{Handler: routes, ReadTimeout: requestTime, WriteTimeout: 2 * requestTime}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	c.printf("Listening on http://%s\n", listener.Addr())
	select {
	case err := <-ended:
		return err
	case <-signalled.Done():
	case <-c.closed:
	}
	// Requests under way are answered first, unless a second signal comes.
	stop()
	return server.Shutdown(context.Background())
}

// compilation is the service's reply, in the form that the Pipes editor reads.
type compilation struct {
	SourceCode   *string        `json:"sourceCode"`
	Errors       []serviceError `json:"errors"`
	Dependencies []string       `json:"dependencies,omitzero"`
	// Files holds what the code imports, by path, and Needs what the user must still supply.
	Files map[string]string `json:"files,omitempty"`
	Needs []string          `json:"needs,omitempty"`
}

type serviceError struct {
	Code        string `json:"errorCode"`
	Description string `json:"errorDescription"`
}

func refusal(code, format string, args ...any) *compilation {
	return &compilation{Errors: []serviceError{{code, fmt.Sprintf(format, args...)}}}
}

func (s *serveCommand) answer(w http.ResponseWriter, r *http.Request) {
	status, reply := s.handle(w, r)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // It fails only if the client has gone.
}

func (s *serveCommand) handle(w http.ResponseWriter, r *http.Request) (int, *compilation) {
	query := r.URL.Query()
	switch action, host := query.Get("rs:action"), (&url.URL{Host: r.Host}).Hostname(); {
	// A web page could otherwise read the replies, by having its own name resolve to this machine.
	case s.local && host != "localhost" && !net.ParseIP(host).IsLoopback():
		return http.StatusForbidden, refusal("FORBIDDEN_HOST", "this service answers only to localhost and loopback addresses")
	case action != "compile" && action != "compileToJavaScript":
		return http.StatusBadRequest, refusal("UNKNOWN_ACTION", "rs:action must be compileToJavaScript or compile")
	case !slices.Contains([]string{"", "node", "module", target.DHF}, query.Get("rs:target")):
		return http.StatusBadRequest, refusal("UNKNOWN_TARGET", "rs:target must be dhf, node or module")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return http.StatusRequestEntityTooLarge, refusal("REQUEST_TOO_LARGE", "the body is larger than %d MiB", maxBody>>20)
	} else if err != nil {
		return http.StatusBadRequest, refusal("UNREADABLE_REQUEST", "%v", err)
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
		return http.StatusOK, s.compile(string(body), query)
	case <-r.Context().Done():
		return http.StatusServiceUnavailable, refusal("TIMEOUT", "the service is busy")
	}
}

func (s *serveCommand) compile(body string, query url.Values) *compilation {
	app := textApplication(body, query.Get("rs:main"))
	// No SPL file starts as JSON does, or in UTF-16.
	if start := strings.TrimLeft(body, "\ufeff \t\r\n"); start == "" || strings.IndexByte("{[\xff\xfe", start[0]) >= 0 {
		app = graphApplication(&diag.Source{Path: "graph.json", Name: "graph.json", Text: body})
	}
	app.file = "main.mjs"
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
// if the text has only one.
func textApplication(text, main string) *application {
	const name = "request.spl"
	read := func(values map[string]string, diags *diag.List) *pipes.Graph {
		toolkit := project.FromText(name, text)
		for _, file := range toolkit.Files {
			diags.Add(file.Errors...)
		}
		mains := slices.DeleteFunc(toolkit.Applications(), func(found project.Application) bool { return main != "" && found.Qualified() != main })
		if diags.Errors() == 0 && len(mains) != 1 {
			diags.Errorf(wholeFile(name), "main-composite", "there must be one main composite, or one that rs:main names, but there are %d", len(mains))
		}
		if diags.Errors() > 0 {
			return nil
		}
		program := &project.Program{Toolkits: []*project.Toolkit{toolkit}}
		graph := expand.Application(program, mains[0].Def, values, diags)
		diags.Add(program.Conflicts()...)
		return graph
	}
	return &application{source: name, read: read}
}
