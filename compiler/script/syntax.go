// Package script deals with JavaScript that is not ours to print: it checks and adapts users' code
// (never running it), bundles the runtime, and runs code in goja.
package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"
)

// maxLength bounds a piece of code, and with it the depth of the parsers' recursion.
const maxLength = 100_000

// SyntaxError is a fault in a piece of code. Line counts from 1.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s, on line %d of the code", e.Message, e.Line)
}

func parse(code string) (*ast.Program, error) {
	if len(code) > maxLength {
		return nil, fmt.Errorf("the code is longer than %d bytes", maxLength)
	}
	return parseFile("", code)
}

func parseFile(name, code string) (*ast.Program, error) {
	// Left on, source maps would have the parser open any file that a comment names.
	program, err := parser.ParseFile(nil, name, code, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		return nil, &SyntaxError{list[0].File.Position(list[0].Offset).Line, list[0].Message}
	}
	return program, err
}

func transform(code string, options api.TransformOptions) (string, error) {
	options.Charset = api.CharsetUTF8
	result := api.Transform(code, options)
	if len(result.Errors) > 0 {
		return "", &SyntaxError{result.Errors[0].Location.Line, result.Errors[0].Text}
	}
	return string(result.Code), nil
}

// CheckModule checks the syntax of code in strict mode.
func CheckModule(code string) error {
	_, err := transform(code+"\nexport {};", api.TransformOptions{})
	return err
}

// Statements checks that code is a run of whole statements, fit for a strict function, and
// returns it in a form that means the same when its lines are indented.
func Statements(code string) (string, error) {
	if _, err := parse(code); err != nil {
		return "", err
	}
	return indentable(code)
}

func indentable(code string) (string, error) {
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(code)
	if err := Printable(code); err != nil {
		return "", err
	}
	if err := CheckModule("function f() {" + code + "\n}"); err != nil {
		return "", err
	}
	if strings.Contains(code, "\\\n") || strings.Count(code, "`") > 0 && spansLines(code) {
		flat, err := transform(code, api.TransformOptions{Supported: map[string]bool{"template-literal": false}})
		return strings.TrimSpace(flat), errors.Join(err, Printable(flat))
	}
	return strings.TrimSpace(code), nil
}

// spansLines reports whether a template literal has a line break in it.
func spansLines(code string) bool {
	program, err := parseFile("", "function f() {"+code+"\n}")
	spans := err != nil
	inspect(program, func(node any) {
		if element, ok := node.(*ast.TemplateElement); ok && strings.Contains(element.Literal, "\n") {
			spans = true
		}
	})
	return spans
}

// Printable refuses the two characters that package js keeps for its marks.
func Printable(code string) error {
	if i := strings.IndexAny(code, "\x01\x02"); i >= 0 {
		return &SyntaxError{strings.Count(code[:i], "\n") + 1, `a control character must be written as an escape, such as \x01`}
	}
	return nil
}

// free returns those of the names that checked statements use without declaring them.
func free(code string, names ...string) []string {
	const prefix = "spl2js$free$"
	defined := map[string]string{}
	for _, name := range names {
		defined[name] = prefix + name + "$"
	}
	marked, _ := transform("function f() {"+code+"\n}", api.TransformOptions{Define: defined})
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(marked, defined[name]) })
}

// Declared returns the names that checked statements declare for the code around them.
func Declared(code string) []string {
	program, _ := parseFile("", code)
	var names []string
	inspect(program, func(node any) {
		if short, ok := node.(*ast.PropertyShort); ok {
			node = &short.Name
		}
		if identifier, ok := node.(*ast.Identifier); ok && identifier.Name != "arguments" {
			names = append(names, identifier.Name.String())
		}
	})
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	outside := free(code+"\n;spl2js$use("+strings.Join(names, ", ")+")", names...)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(outside, name) })
}

// ServerGlobals returns the names that checked statements take from MarkLogic.
func ServerGlobals(code string) []string {
	return free(code, "xdmp", "cts", "fn", "sem", "xs", "Sequence", "NodeBuilder", "require")
}

// Regex returns the literal of a regular expression, or says what is wrong with it.
func Regex(pattern, flags string) (string, error) {
	var body strings.Builder
	escaped := false
	for _, r := range pattern {
		text := string(r)
		switch {
		case r < ' ' || r == '\u2028' || r == '\u2029':
			text = fmt.Sprintf(`\u%04x`, r)
		case r == '/':
			text = `\/`
		}
		if escaped && len(text) > 1 && text[0] == '\\' {
			text = text[1:]
		}
		body.WriteString(text)
		escaped = r == '\\' && !escaped
	}
	if pattern == "" {
		body.WriteString("(?:)")
	}
	literal := "/" + body.String() + "/" + flags
	program, err := parse(literal)
	if _, ok := only[*ast.RegExpLiteral](program); err != nil || !ok || escaped {
		return "", errors.New("it is incomplete or too long")
	}
	if _, err = goja.CompileAST(program, true); err != nil {
		message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "SyntaxError: "), " at 1:")
		return "", errors.New(message)
	}
	return literal, nil
}

// only returns the expression that is the whole of a program.
func only[T ast.Expression](program *ast.Program) (expression T, ok bool) {
	if program != nil && len(program.Body) == 1 {
		if statement, is := program.Body[0].(*ast.ExpressionStatement); is {
			expression, ok = statement.Expression.(T)
		}
	}
	return expression, ok
}
