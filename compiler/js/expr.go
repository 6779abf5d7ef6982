// Package js prints JavaScript: expressions with just the parentheses they need, statements,
// names that never clash, and the module with its imports and source map.
//
// Text may hold marks (mark.go) for what is known only once the whole program is written.
package js

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Precedence ranks expressions, loosest first.
type Precedence uint8

// The precedences.
const (
	Comma Precedence = iota
	Assignment
	Conditional
	Nullish
	Or
	And
	BitOr
	BitXor
	BitAnd
	Equality
	Relational
	Shift
	Additive
	Multiplicative
	Unary
	Postfix
	Primary
)

// Expr is the text of an expression. The zero Expr is no expression.
type Expr struct {
	Text       string
	Precedence Precedence
	// statement, if set, is a simpler text for use as a whole statement.
	statement string
}

// Name is an identifier or a keyword as an expression.
func Name(name string) Expr { return Expr{Text: name, Precedence: Primary} }

// IsSimple reports whether e is a name, a literal or a chain of properties, and so may be repeated.
func (e Expr) IsSimple() bool {
	return e.Precedence >= Unary && !strings.ContainsAny(e.Text, "([{`+\x01")
}

func (e Expr) within(need Precedence) string {
	if e.Precedence < need {
		return "(" + e.Text + ")"
	}
	return e.Text
}

// F fills a template, which is JS with $0, $1, ... for the arguments, and with @module.name for an
// export of the runtime. Binary operators have a space on each side. An argument is an Expr, an int,
// a name as a string, or a []Expr to be listed. F adds the parentheses that they need.
//
// Users' text must come in as an argument made by Quote or Property, never as part of the template.
func F(template string, args ...any) Expr {
	t := parseTemplate(template)
	if len(t.holes) == 1 && t.holes[0].before == "" && t.tail == "" {
		return argument(args[t.holes[0].arg])
	}
	var text strings.Builder
	for _, hole := range t.holes {
		text.WriteString(hole.before)
		arg := argument(args[hole.arg])
		if hole.opensBody && strings.HasPrefix(arg.Text, "{") {
			arg.Precedence = Comma
		}
		text.WriteString(arg.within(hole.need))
	}
	text.WriteString(t.tail)
	return Expr{Text: text.String(), Precedence: t.precedence}
}

func argument(arg any) Expr {
	switch arg := arg.(type) {
	case Expr:
		return arg
	case string:
		return Name(arg)
	case int:
		return Integer(int64(arg))
	case []Expr:
		return Name(strings.Join(listed(arg), ", "))
	}
	panic(fmt.Sprintf("js: %T cannot fill a template", arg))
}

func listed(exprs []Expr) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = e.within(Assignment)
	}
	return texts
}

type template struct {
	holes      []hole
	tail       string
	precedence Precedence
}

type hole struct {
	before    string
	arg       int
	need      Precedence
	opensBody bool
}

var operators = func() map[string]Precedence {
	table := map[string]Precedence{}
	for precedence, names := range map[Precedence]string{
		Assignment: "= += -= *= /= %= &= |= ^= ??= =>", Conditional: "? :", Nullish: "??", Or: "||", And: "&&",
		BitOr: "|", BitXor: "^", BitAnd: "&", Equality: "=== !==", Relational: "< <= > >= instanceof",
		Shift: "<< >> >>>", Additive: "+ -", Multiplicative: "* / %",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = precedence
		}
	}
	return table
}()

var templates sync.Map

func parseTemplate(text string) *template {
	if known, ok := templates.Load(text); ok {
		return known.(*template)
	}
	t := &template{precedence: Primary}
	switch {
	case strings.HasPrefix(text, "yield"):
		t.precedence = Assignment
	case strings.IndexAny(text, "!-~+") == 0 || strings.HasPrefix(text, "typeof ") || strings.HasPrefix(text, "void "):
		t.precedence = Unary
	case strings.HasSuffix(text, "++") || strings.HasSuffix(text, "--"):
		t.precedence = Postfix
	}
	var plain strings.Builder
	for i, depth := 0, 0; i < len(text); i++ {
		end := i + 1
		switch c := text[i]; c {
		case '"':
			for ; text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			plain.WriteString(text[i : end+1])
			i = end
			continue
		case '@':
			end += wordLength(text[end:]) + len(".")
			end += wordLength(text[end:])
			plain.WriteString(mark(runtimeMark, text[i+1:end]))
			i = end - 1
			continue
		case '$':
			if arg, err := strconv.Atoi(text[end : end+wordLength(text[end:])]); err == nil {
				end += wordLength(text[end:])
				t.holes = append(t.holes, hole{plain.String(), arg, need(text[:i], text[end:]), strings.HasSuffix(text[:i], "=> ")})
				plain.Reset()
				i = end - 1
				continue
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 {
				t.precedence = Comma
			}
		case ' ':
			if precedence, ok := operators[operatorAfter(text[i:])]; ok && depth == 0 {
				t.precedence = min(t.precedence, precedence)
			}
		}
		plain.WriteByte(text[i])
	}
	t.tail = plain.String()
	templates.Store(text, t)
	return t
}

func wordLength(text string) int {
	for i := range len(text) {
		if !isWordByte(text[i]) {
			return i
		}
	}
	return len(text)
}

func operatorAfter(text string) string {
	rest, spaced := strings.CutPrefix(text, " ")
	if op, _, found := strings.Cut(rest, " "); spaced && found {
		return op
	}
	return ""
}

// need is the precedence that an operand must have between two pieces of a template.
func need(before, after string) Precedence {
	switch {
	case strings.IndexAny(after, ".[(") == 0 || strings.HasPrefix(after, "?."):
		return Primary
	case strings.HasSuffix(before, "-") || strings.HasSuffix(before, "+"):
		return Postfix
	case strings.HasSuffix(before, "!") || strings.HasSuffix(before, "~") || strings.HasSuffix(before, "typeof "):
		return Unary
	}
	result := Assignment
	if precedence, ok := operators[operatorAfter(after)]; ok && operatorAfter(after) != ":" {
		result = max(operand(precedence), min(precedence+1, Nullish))
	}
	if rest, spaced := strings.CutSuffix(before, " "); spaced {
		if precedence, ok := operators[rest[strings.LastIndexByte(rest, ' ')+1:]]; ok && precedence > Conditional {
			result = max(result, operand(precedence), precedence+1)
		}
	}
	return result
}

// operand is what an operator asks of its operands. For the sake of readers, it asks more than
// the grammar does around bitwise operators, ?? and comparisons.
func operand(precedence Precedence) Precedence {
	switch precedence {
	case BitOr, BitXor, BitAnd, Shift, Nullish:
		return Unary
	case Equality, Relational:
		return Additive
	}
	return precedence
}

// Call calls a function.
func Call(function Expr, args ...Expr) Expr { return F("$0($1)", function, args) }

// Chain joins one or more operands with a left-associative operator.
func Chain(op string, operands ...Expr) Expr {
	result := operands[0]
	for _, next := range operands[1:] {
		result = F("$0 "+op+" $1", result, next)
	}
	return result
}

// Sequence evaluates expressions in order, and gives the last.
func Sequence(exprs ...Expr) Expr {
	if len(exprs) == 1 {
		return exprs[0]
	}
	texts := listed(exprs)
	return Expr{Text: strings.Join(texts, ", "), Precedence: Comma, statement: strings.Join(texts, ";\n")}
}

// Not negates a condition.
func Not(condition Expr) Expr {
	if left, right, ok := strings.Cut(condition.Text, " === "); ok && condition.Precedence == Equality && Name(left).IsSimple() && !strings.ContainsAny(left, `" `) {
		return Expr{Text: left + " !== " + right, Precedence: Equality}
	}
	return F("!$0", condition)
}
