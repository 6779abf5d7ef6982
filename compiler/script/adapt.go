package script

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/spl2js/spl2js/compiler/js"
)

// inspect calls visit once for every node of a syntax tree.
func inspect(program *ast.Program, visit func(node any)) {
	seen := map[any]bool{}
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Interface:
			walk(v.Elem())
		case reflect.Pointer:
			if !v.IsNil() && v.CanInterface() && !seen[v.Interface()] {
				seen[v.Interface()] = true
				visit(v.Interface())
				walk(v.Elem())
			}
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		}
	}
	walk(reflect.ValueOf(program))
}

// Template reads the body of a template literal. It returns its texts, with their escapes applied,
// and the code of the substitutions between them.
func Template(body string) (texts, substitutions []string, err error) {
	source := "`" + strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body) + "`"
	program, err := parse(source)
	if err != nil {
		return nil, nil, err
	}
	literal, ok := only[*ast.TemplateLiteral](program)
	if !ok || literal.Tag != nil || int(literal.CloseQuote) != len(source) {
		return nil, nil, errors.New("a backtick must be written as \\`")
	}
	end := 0
	for i, element := range literal.Elements {
		// The parser counts from 1, and places an element after its first character.
		_, first := utf8.DecodeLastRuneInString(source[:element.Idx-1])
		start := int(element.Idx) - 1 - first
		if i > 0 {
			substitutions = append(substitutions, strings.TrimSpace(source[end+len("${"):start-len("}")]))
		}
		texts, end = append(texts, element.Parsed.String()), start+len(element.Literal)
	}
	return texts, substitutions, nil
}

// edit puts text in place of a range of bytes.
type edit struct {
	start, end int
	text       string
}

func apply(code string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(code[done:e.start] + e.text)
		done = e.end
	}
	return out.String() + code[done:]
}

// Expand does for a script what Pipes does by treating it as a template, but without letting data
// become code: a substitution within a string is made when that string is evaluated, and one
// elsewhere is refused.
func Expand(template string) (string, error) {
	const hole = "spl2js_hole_"
	texts, substitutions, err := Template(template)
	if err != nil {
		return "", err
	}
	code := texts[0]
	for i, text := range texts[1:] {
		code += hole + strconv.Itoa(i) + "_" + text
	}
	program, err := parse(code)
	if err != nil || len(substitutions) == 0 {
		return code, err
	}
	var edits []edit
	inspect(program, func(node any) {
		literal, ok := node.(*ast.StringLiteral)
		if !ok || !strings.Contains(literal.Literal, hole) || !strings.ContainsAny(literal.Literal[:1], `"'`) {
			return
		}
		pieces := strings.Split(literal.Value.String(), hole)
		parts := []any{pieces[0]}
		for _, piece := range pieces[1:] {
			number, text, _ := strings.Cut(piece, "_")
			if i, err := strconv.Atoi(number); err == nil && i < len(substitutions) {
				parts = append(parts, js.Name(substitutions[i]), text)
			}
		}
		edits = append(edits, edit{int(literal.Idx0()) - 1, int(literal.Idx1()) - 1, js.Interpolate(parts...).Text})
	})
	code = apply(code, edits)
	if bare, _ := transform(code, api.TransformOptions{MinifyWhitespace: true}); strings.Contains(bare, hole) {
		return "", errors.New("a ${...} outside a string would run the document's data as code; use the variable itself, as in var1")
	}
	for i, substitution := range substitutions {
		// What is left stands in comments.
		code = strings.ReplaceAll(code, hole+strconv.Itoa(i)+"_", "${"+js.Camel(substitution)+"}")
	}
	return code, nil
}

// Completion turns a script into the body of a function that returns what eval would: the value
// of the last statement that has one.
func Completion(code string) (string, error) {
	body, err := completion(code)
	if errors.Is(err, errPlacement) {
		// Printed afresh, each statement starts on the line of its first token.
		if code, err = transform(code, api.TransformOptions{}); err == nil {
			body, err = completion(code)
		}
	}
	if err != nil {
		return "", err
	}
	return indentable(body)
}

var errPlacement = errors.New("its last statement cannot be made to return a value; end it with a plain expression")

const result = "completion$"

type completer struct {
	code string
	// probes return at every place that edits touch, which parses only at the start of a statement.
	edits, probes []edit
	stores        bool
}

func completion(code string) (string, error) {
	program, err := parse(code)
	if err != nil {
		return "", err
	}
	c := &completer{code: code}
	c.list(program.Body, true)
	if _, err := parseFile("", "function f() {"+apply(code, c.probes)+"\n}"); err != nil {
		return "", errPlacement
	}
	if code = apply(code, c.edits); c.stores {
		code = fmt.Sprintf("let %s;\n%s\nreturn %s;", result, code, result)
	}
	return code, nil
}

// list marks the last statement that has a value. Final says that nothing runs after the list.
func (c *completer) list(statements []ast.Statement, final bool) {
	for _, statement := range slices.Backward(statements) {
		switch statement.(type) {
		case *ast.EmptyStatement, *ast.FunctionDeclaration:
		case *ast.VariableStatement, *ast.LexicalDeclaration, *ast.ClassDeclaration, *ast.BranchStatement:
			final = false
		default:
			c.statement(statement, final)
			return
		}
	}
}

func (c *completer) statement(statement ast.Statement, final bool) {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		c.expression(s.Expression, final)
	case *ast.BlockStatement:
		c.list(s.List, final)
	case *ast.IfStatement:
		if !final {
			// An earlier turn of a loop may have left a value, which an `if` always replaces.
			test := c.start(s.Test)
			test += strings.IndexByte(c.code[test:], '(') + 1
			c.edits, c.stores = append(c.edits, edit{test, test, result + " = undefined, "}), true
		}
		c.statement(s.Consequent, final)
		c.statement(s.Alternate, final)
	case *ast.TryStatement:
		c.statement(s.Body, final)
		if s.Catch != nil {
			c.statement(s.Catch.Body, final)
		}
	case *ast.SwitchStatement:
		for _, clause := range s.Body {
			c.list(clause.Consequent, false)
		}
	case *ast.LabelledStatement:
		c.statement(s.Statement, false)
	case *ast.ForStatement:
		c.statement(s.Body, false)
	case *ast.ForInStatement:
		c.statement(s.Body, false)
	case *ast.ForOfStatement:
		c.statement(s.Body, false)
	case *ast.WhileStatement:
		c.statement(s.Body, false)
	case *ast.DoWhileStatement:
		c.statement(s.Body, false)
	}
}

func (c *completer) expression(e ast.Expression, final bool) {
	start := c.start(e)
	c.probes = append(c.probes, edit{start, start, "return "})
	text := "return "
	if !final {
		text, c.stores = result+" = ", true
		if sequence, ok := e.(*ast.SequenceExpression); ok {
			start = c.start(sequence.Sequence[len(sequence.Sequence)-1])
		}
	}
	c.edits = append(c.edits, edit{start, start, text})
}

// start is the offset of an expression, with the parentheses before it on its line, which the tree leaves out.
func (c *completer) start(e ast.Expression) int {
	first := int(e.Idx0()) - 1
	outer := len(strings.TrimRight(c.code[:first], "( \t"))
	return outer + strings.IndexByte(c.code[outer:first]+"(", '(')
}
