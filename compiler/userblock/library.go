// Package userblock loads the blocks of a user.sjs into goja, and adapts them to the compiler.
// The file's code runs with no access to files or the network, and with a time limit.
package userblock

import (
	_ "embed" // for the designer
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/script"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// timeLimit is how long loading the file, and each hook, may take.
var timeLimit = 5 * time.Second

//go:embed designer.js
var designerText string

var designer = sync.OnceValues(func() (*goja.Program, error) { return script.Compile("designer.js", designerText) })

// Library is a loaded user.sjs. It is safe for concurrent use.
type Library struct {
	source *diag.Source
	// definition is the file as a function expression, whose lines are numbered as the file's.
	definition string
	program    *goja.Program
	types      map[string]bool
}

// Load runs a user.sjs to learn its blocks. It returns nil if it reports an error.
func Load(source *diag.Source, diags *diag.List) *Library {
	source.Text = strings.ReplaceAll(strings.TrimPrefix(source.Text, "\ufeff"), "\r\n", "\n")
	l := &Library{source: source, definition: "function (module, exports, require) {" + source.Text + "\n}", types: map[string]bool{}}
	var err error
	if l.program, err = script.Compile(source.Name, "("+l.definition+")"); err == nil {
		var all struct{ Types []string }
		if err = (&session{Library: l}).ask("", &all); err == nil {
			for _, kind := range all.Types {
				l.types[kind] = true
			}
			return l
		}
	}
	pos, message := l.explain(err)
	diags.Errorf(pos, compiler.UserBlockFailed, "the blocks cannot be loaded: %s", message)
	return nil
}

// Blocks returns the library's blocks for one compilation, ahead of the others. No compilation
// sees what hooks did in another.
func (l *Library) Blocks(others compiler.Blocks) compiler.Blocks {
	s := &session{Library: l}
	return func(node *pipes.Node) compiler.Block {
		// An operator ns::Name may be registered as it is, or in LiteGraph's way as ns/Name.
		for _, kind := range []string{node.Kind, strings.Replace(node.Kind, "::", "/", 1)} {
			if l.types[kind] {
				return &block{s, kind}
			}
		}
		return others(node)
	}
}

// explain returns the line of the file at which an error arose, and what it was.
func (l *Library) explain(err error) (diag.Pos, string) {
	if slip, ok := errors.AsType[*script.SyntaxError](err); ok {
		return diag.Pos{Source: l.source, Line: slip.Line, Column: 1}, slip.Message
	}
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed.pos, failed.message
	}
	return diag.Pos{Source: l.source}, err.Error()
}

// failure is what the file's code threw, and where.
type failure struct {
	pos     diag.Pos
	message string
}

func (f *failure) Error() string { return f.message }

// session is the library in an engine of its own.
type session struct {
	*Library
	engine *goja.Runtime
	answer goja.Callable
	// ended is the error after which the engine cannot be used.
	ended error
}

// ask puts a question to designer.js, and decodes its answer.
func (s *session) ask(question string, answer any) error {
	if s.ended != nil {
		return s.ended
	}
	if s.engine == nil {
		s.engine = script.NewEngine()
	}
	done := make(chan error, 1)
	go func() {
		// Nothing above this goroutine could keep a panic from ending the whole process.
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the JavaScript engine failed: %v", cause)
			}
		}()
		done <- s.run(question, answer)
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(timeLimit):
	}
	s.ended = fmt.Errorf("it ran for more than %v", timeLimit)
	s.engine.Interrupt(s.ended)
	select {
	case err := <-done:
		if err != nil {
			s.ended = err
		}
	case <-time.After(time.Second):
		// Within a builtin, such as the match of a regular expression, the engine does not notice.
	}
	return s.ended
}

func (s *session) run(question string, answer any) error {
	var text goja.Value
	err := s.start()
	if err == nil {
		text, err = s.answer(nil, s.engine.ToValue(question))
	}
	if err == nil {
		return json.Unmarshal([]byte(text.String()), answer)
	}
	message, stack := script.Thrown(err)
	for _, frame := range stack {
		if place := frame.Position(); frame.SrcName() == s.source.Name {
			return &failure{diag.Pos{Source: s.source, Line: place.Line, Column: place.Column}, message}
		}
	}
	return errors.New(message)
}

func (s *session) start() error {
	if s.answer != nil {
		return nil
	}
	// Hooks that were written for a server often log. Their lines are dropped.
	quiet := func() {}
	_ = s.engine.Set("console", map[string]any{"log": quiet, "info": quiet, "warn": quiet, "error": quiet}) // The names are free in a new engine.
	_ = s.engine.Set("xdmp", map[string]any{"log": quiet, "trace": quiet})
	value, err := s.engine.RunProgram(s.program)
	if err == nil {
		value, err = script.Export(s.engine, "pipesUser.load")(nil, value)
	}
	if err != nil {
		return err
	}
	program, err := designer()
	if err != nil {
		return err
	}
	factory, err := s.engine.RunProgram(program)
	if err != nil {
		return err
	}
	create, _ := goja.AssertFunction(factory)
	if value, err = create(nil, value); err == nil {
		s.answer, _ = goja.AssertFunction(value)
	}
	return err
}
