package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// show prints an expression with every grouping made plain.
func show(e Expr) string {
	switch e := e.(type) {
	case *Name:
		return e.String()
	case *Number:
		return e.Text
	case *String:
		return fmt.Sprintf("%q%c", e.Value, e.Suffix)
	case *Prefix:
		return "(" + e.Op + show(e.Operand) + ")"
	case *Postfix:
		return "(" + show(e.Operand) + e.Op + ")"
	case *Infix:
		return "(" + show(e.Left) + " " + e.Op + " " + show(e.Right) + ")"
	case *Conditional:
		return "(" + show(e.Condition) + " ? " + show(e.Then) + " : " + show(e.Else) + ")"
	case *Cast:
		return "cast(" + show(e.Operand) + ")"
	case *Selector:
		return show(e.Subject) + "." + e.Name
	case *Subscript:
		return show(e.Subject) + "[" + show(e.Index) + "]"
	}
	return fmt.Sprintf("%T", e)
}

func body(t *testing.T, text string) (*File, []Stmt) {
	t.Helper()
	file := Parse("a.spl", "a.spl", text)
	if len(file.Errors) > 0 {
		t.Fatal(file.Errors[0])
	}
	return file, file.Definitions[0].Function.Body.(*Block).Stmts
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a & 1 == 1":        "(a & (1 == 1))",
		"a < b == c":        "((a < b) == c)",
		"a | b in c && d":   "(((a | b) in c) && d)",
		"a ?: b * c":        "((a ?: b) * c)",
		"a ? b : c ? d : e": "(a ? b : (c ? d : e))",
		"a >>= b >> c >= d": "(a >>= ((b >> c) >= d))",
		"a .>= b .* c":      "(a .>= (b .* c))",
		"1.+2":              "(1. + 2)",
		"-128b - -x":        "(-128b - (-x))",
		"-0x10":             "(-0x10)",
		"(a) - 1":           "cast(-1)",
		"(a) + 1":           "(a + 1)",
		"(a.b::T)x":         "cast(x)",
		"(x!).a":            "(x!).a",
		"(x)++":             "(x++)",
		"a.b::c.d[0]??":     "(a.b::c.d[0]??)",
		`'it\'s'u`:          `"it's"u`,
		`"\01\ud83d\ude00"`: `"\x001😀"r`,
	} {
		_, stmts := body(t, "void f() { return "+text+"; }")
		if got := show(stmts[0].(*Simple).Value); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func TestUntidyFilesKeepPositionsAndComments(t *testing.T) {
	file, stmts := body(t, "\ufeff// caf\xe9\r\nvoid f() {\r\n  /** one\r\n   * two */\r\n  list<list<int32>>x=[]; // beside\r\n}")
	declaration := stmts[0].(*Declaration)
	if pos := file.At(declaration.Variables[0].Name.Pos); pos.String() != "a.spl:5:20" {
		t.Errorf("x is at %s", pos)
	}
	got := append(file.Comments.Above(declaration.Pos), file.Comments.Beside(declaration.End)...)
	if !slices.Equal(got, []string{"one", "two", "beside"}) {
		t.Errorf("comments: %q", got)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, opener := range []string{"(", "[", "{", "!", "list<", "if (a) "} {
		file := Parse("a.spl", "a.spl", "void f() { "+strings.Repeat(opener, 100*MaxNesting))
		if len(file.Errors) != 1 || !strings.Contains(file.Errors[0].Message, "nested more than") {
			t.Errorf("%s: %v", opener, file.Errors)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text, err := os.ReadFile(filepath.Join("..", "..", "testdata", "bench", "etl", "Main.spl"))
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Parse("a.spl", "a.spl", string(text))
	}
}
