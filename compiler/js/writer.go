package js

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// Writer gathers statements. Its methods take templates as F does.
type Writer struct {
	Module *Module
	// Routine is the function being written, or nil outside any.
	Routine *Routine
	// Pos is the place in the source that the next lines are mapped to.
	Pos diag.Pos

	items  []item
	blocks []block
	// live holds the locals in scope, and declared lists them, oldest first.
	live     map[string]bool
	declared []string
}

// item is a line, or else a writer or a routine whose lines go here.
type item struct {
	indent  int
	text    string
	pos     diag.Pos
	writer  *Writer
	routine *Routine
	section *Section
}

type block struct {
	opener, declared int
	chained          bool
	// condition is set for the first block of an if.
	condition Expr
	// previous is the block that an else follows.
	previous *block
}

// NewWriter returns an empty writer.
func (m *Module) NewWriter() *Writer { return &Writer{Module: m} }

func (w *Writer) add(it item) {
	it.indent, it.pos = len(w.blocks), w.Pos
	w.items = append(w.items, it)
	w.Module.lines++
}

// IsEmpty reports whether nothing has been written.
func (w *Writer) IsEmpty() bool { return len(w.items) == 0 }

// Line writes a statement, and its semicolon.
func (w *Writer) Line(template string, args ...any) { w.Do(F(template, args...)) }

// Do writes an expression as a statement. The zero Expr writes nothing.
func (w *Writer) Do(e Expr) {
	switch {
	case e.statement != "":
		w.add(item{text: e.statement + ";"})
	case strings.HasPrefix(e.Text, "{"):
		w.add(item{text: "(" + e.Text + ");"})
	case e.Text != "":
		w.add(item{text: e.Text + ";"})
	}
}

// Const declares a local constant.
func (w *Writer) Const(hint string, value Expr) Expr { return w.declare("const $0 = $1", hint, value) }

// Let declares a local variable.
func (w *Writer) Let(hint string, value Expr) Expr { return w.declare("let $0 = $1", hint, value) }

func (w *Writer) declare(template, hint string, value Expr) Expr {
	name := Name(w.Local(hint))
	w.Line(template, name, value)
	return name
}

// Once returns an expression for value that may be repeated, declaring a constant if need be.
func (w *Writer) Once(hint string, value Expr) Expr {
	if value.IsSimple() {
		return value
	}
	return w.Const(hint, value)
}

// Comment writes lines of any text as comments.
func (w *Writer) Comment(lines ...string) {
	for _, line := range lines {
		w.add(item{text: strings.TrimRight("// "+commentText(line), " \t")})
	}
}

// Blank writes an empty line. Those at the edges of a block, and repeats, are not printed.
func (w *Writer) Blank() { w.add(item{}) }

// Open starts a block with a head such as "if ($0)". An empty head starts a bare block.
func (w *Writer) Open(head string, args ...any) {
	w.add(item{text: strings.TrimPrefix(F(head, args...).Text+" {", " ")})
	b := block{opener: len(w.items) - 1, declared: len(w.declared)}
	if head == ifHead {
		b.condition = argument(args[0])
	}
	w.blocks = append(w.blocks, b)
}

const ifHead = "if ($0)"

func (w *Writer) isEmptyAfter(b block) bool { return len(w.items) == b.opener+1 }

// hasNoEffect reports whether an expression only reads and compares.
func hasNoEffect(e Expr) bool {
	return !slices.ContainsFunc([]string{"(", "`", " = ", "+=", "-=", "*=", "/=", "??=", "++", "--", "yield"}, func(sign string) bool {
		return strings.Contains(e.Text, sign)
	})
}

// Next ends a block and goes on with another, whose head is such as "else" or "catch (error)".
func (w *Writer) Next(head string, args ...any) {
	b := w.leave()
	if head == "else" && b.condition.Text != "" && w.isEmptyAfter(b) {
		w.items = w.items[:b.opener]
		w.Open(ifHead, Not(b.condition))
		return
	}
	w.Open("} "+head, args...)
	if w.blocks[len(w.blocks)-1].chained = true; head == "else" {
		w.blocks[len(w.blocks)-1].previous = &b
	}
}

// Close ends a block. An if or a loop around one short statement becomes one line, and a branch
// that does nothing is left out.
func (w *Writer) Close() {
	b := w.leave()
	if b.previous != nil && w.isEmptyAfter(b) {
		w.items, b = w.items[:b.opener], *b.previous
	}
	if b.condition.Text != "" && w.isEmptyAfter(b) && hasNoEffect(b.condition) {
		w.items = w.items[:b.opener]
		return
	}
	if opener := &w.items[b.opener]; !b.chained && len(w.items) == b.opener+2 && isOneLiner(opener.text, w.items[b.opener+1].text) {
		only := w.items[b.opener+1]
		opener.text = strings.TrimSuffix(opener.text, "{") + w.Module.At(only.pos, Name(only.text)).Text
		w.items = w.items[:b.opener+1]
		return
	}
	w.add(item{text: "}"})
}

func isOneLiner(head, statement string) bool {
	startsWith := func(text string, words ...string) bool {
		for _, word := range words {
			if strings.HasPrefix(text, word) {
				return true
			}
		}
		return false
	}
	return startsWith(head, "if (", "for (", "while (") && strings.HasSuffix(statement, ";") &&
		!startsWith(statement, "if (", "for (", "while (", "const ", "let ", "//") &&
		!strings.Contains(head+statement, "\n") && width(head+statement) <= lineWidth+10
}

func (w *Writer) leave() block {
	b := w.blocks[len(w.blocks)-1]
	for _, name := range w.declared[b.declared:] {
		delete(w.live, name)
	}
	w.blocks, w.declared = w.blocks[:len(w.blocks)-1], w.declared[:b.declared]
	return b
}

// If writes what body writes, under a condition. With the zero Expr there is no condition.
func (w *Writer) If(condition Expr, body func()) {
	if condition.Text == "" {
		body()
		return
	}
	w.Open("if ($0)", condition)
	body()
	w.Close()
}

// ForOf writes a loop over an iterable.
func (w *Writer) ForOf(hint string, items Expr, body func(item Expr)) {
	item := Name(w.Local(hint))
	w.Open("for (const $0 of $1)", item, items)
	w.Adopt(1)
	body(item)
	w.Close()
}

// Include puts another writer's lines here, even those that it gets later.
func (w *Writer) Include(other *Writer) { w.add(item{writer: other}) }

// Section is a run of lines that an error report can name.
type Section struct {
	Node    *pipes.Node `json:"-"`
	Name    string      `json:"name"`
	Origins []string    `json:"origins,omitempty"`
	// First and Last are its lines in the printed module, counted from 1.
	First int `json:"first"`
	Last  int `json:"last"`
}

// IncludeSection is Include for lines that make up a section.
func (w *Writer) IncludeSection(other *Writer, section *Section) {
	w.add(item{writer: other, section: section})
}
