package script

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

// maxCalls is how deep calls may nest, so that endless recursion is an error of the script.
const maxCalls = 5000

// NewEngine returns a JavaScript engine with the language's own globals only: no files and no network.
func NewEngine() *goja.Runtime {
	engine := goja.New()
	engine.SetParserOptions(parser.WithDisableSourceMaps)
	engine.SetMaxCallStackSize(maxCalls)
	return engine
}

// Compile prepares a file for any number of engines. A fault in its syntax is a *SyntaxError.
func Compile(name, code string) (*goja.Program, error) {
	tree, err := parseFile(name, code)
	if err != nil {
		return nil, err
	}
	program, err := goja.CompileAST(tree, false)
	if slip, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return nil, &SyntaxError{tree.File.Position(slip.Offset).Line, slip.Message}
	}
	return program, err
}

// Export returns a function of the runtime, given as module.name, within an engine.
func Export(engine *goja.Runtime, export string) goja.Callable {
	bundle, err := Bundle([]string{export}, "")
	var value goja.Value
	if err == nil {
		value, err = engine.RunString(bundle + "." + export)
	}
	function, ok := goja.AssertFunction(value)
	if !ok {
		panic(fmt.Sprintf("script: the runtime's %s does not load: %v", export, err))
	}
	return function
}

// Thrown returns what a script threw, and the calls that led there, innermost first.
func Thrown(err error) (message string, stack []goja.StackFrame) {
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return "RangeError: calls are nested too deeply", overflow.Stack()
	}
	if interrupt, ok := errors.AsType[*goja.InterruptedError](err); ok {
		return fmt.Sprint(interrupt.Value()), interrupt.Stack()
	}
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		// Turning the value into text runs the script's own toString, which may throw in turn.
		defer func() {
			if recover() != nil {
				message, stack = "a value that has no text", exception.Stack()
			}
		}()
		return exception.Value().String(), exception.Stack()
	}
	return err.Error(), nil
}

var xpathParser struct {
	sync.Mutex
	engine  *goja.Runtime
	compile goja.Callable
}

// CheckXPath asks the runtime's own parser whether it can evaluate a path.
func CheckXPath(path string) error {
	const maxPath = 2000
	if len(path) > maxPath {
		return fmt.Errorf("it is longer than %d bytes", maxPath)
	}
	p := &xpathParser
	p.Lock()
	defer p.Unlock()
	if p.engine == nil {
		p.engine = NewEngine()
		p.compile = Export(p.engine, "pipesXpath.compile")
	}
	if _, err := p.compile(nil, p.engine.ToValue(path)); err != nil {
		message, _ := Thrown(err)
		return errors.New(strings.TrimPrefix(message, "SyntaxError: "))
	}
	return nil
}
