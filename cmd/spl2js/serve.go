package main

import (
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
	"syscall"
	"time"

	"github.com/spl2js/spl2js/compiler/target"
)

const (
	servicePath = "/v1/resources/vppBackendServices"
	maxBody     = 8 << 20
	// requestTime is how long a request may take to arrive, and its reply to leave.
	requestTime = 30 * time.Second
)

type serveCommand struct {
	Listen    string        `default:"127.0.0.1:8090" placeholder:"HOST:PORT" help:"Where to listen (default: ${default})."`
	TimeLimit time.Duration `default:"30s" placeholder:"TIME" help:"How long a compilation may take (default: ${default})."`
	userBlocks
	Worker bool `hidden:""`

	// idle has the workers that are free.
	idle  chan *worker
	local bool
}

func (*serveCommand) Help() string {
	return `Examples:

	spl2js serve --blocks user.sjs
	curl --data-binary @graph.json 'http://127.0.0.1:8090` + servicePath + `?rs:action=compile'`
}

// Validate is called by the parser of the command line.
func (s *serveCommand) Validate() error {
	if s.TimeLimit <= 0 {
		return errors.New("--time-limit must be above 0, such as 30s")
	}
	return nil
}

func (s *serveCommand) Run(c console) error {
	if err := s.loadBlocks(c); err != nil {
		return err
	}
	if s.Worker {
		return s.work(c)
	}
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return err
	}
	s.idle, s.local = make(chan *worker, max(runtime.GOMAXPROCS(0), 2)), listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	for range cap(s.idle) {
		s.idle <- &worker{}
	}
	defer func() {
		for range cap(s.idle) {
			(<-s.idle).stop()
		}
	}()
	routes := http.NewServeMux()
	routes.HandleFunc("POST "+servicePath, s.answer)
	server := &http.Server{Handler: routes, ReadTimeout: requestTime, WriteTimeout: 2*requestTime + s.TimeLimit}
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

func (s *serveCommand) handle(w http.ResponseWriter, r *http.Request) (status int, reply any) {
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
	limited, cancel := context.WithTimeout(r.Context(), s.TimeLimit)
	defer cancel()
	select {
	case free := <-s.idle:
		reply, err = free.do(limited, job{string(body), query}, s.Blocks)
		s.idle <- free
	case <-limited.Done():
		return http.StatusServiceUnavailable, refusal("TIMEOUT", "the service is busy")
	}
	switch {
	case err == nil:
		return http.StatusOK, reply
	case limited.Err() != nil:
		return http.StatusServiceUnavailable, refusal("TIMEOUT", "the compilation took more than %v", s.TimeLimit)
	}
	return http.StatusInternalServerError, refusal("COMPILER_FAILED", "the compiler ended without an answer (%v); the service's error output says why", err)
}
