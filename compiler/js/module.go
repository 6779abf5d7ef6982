package js

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/spl2js/spl2js/pipes/diag"
)

// Module is one ES module in the making.
type Module struct {
	names
	// Helpers holds the functions and constants made by Helper, each after those that it needs.
	Helpers *Writer

	helpers   map[any]Expr
	imported  map[string]string
	routines  []*Routine
	positions []diag.Pos
	// lines counts what all writers have gathered.
	lines    int
	bindings map[string]*Binding
}

// NewModule returns an empty module in which the given names are taken. A module of the runtime
// that is among them keeps its name.
func NewModule(taken ...string) *Module {
	m := &Module{names: names{map[string]bool{}, map[string]bool{}, map[string]int{}}, helpers: map[any]Expr{}, imported: map[string]string{}}
	m.Helpers = m.NewWriter()
	for _, name := range taken {
		m.globals[name], m.imported[name] = true, name
	}
	return m
}

// Helper returns the name of a module-level definition, which define writes the first time that
// the key is asked for.
func (m *Module) Helper(key any, hint string, define func(w *Writer, name Expr)) Expr {
	name, ok := m.helpers[key]
	if !ok {
		name = Name(m.Global(hint))
		m.helpers[key] = name
		w := m.NewWriter()
		define(w, name)
		m.Helpers.Include(w)
	}
	return name
}

// Constant returns the name of a module-level constant. Its value must never be changed.
func (m *Module) Constant(hint string, value Expr) Expr {
	var key strings.Builder
	eachPiece(value.Text, func(run string) { key.WriteString(run) }, func(kind byte, payload string) {
		if kind != positionMark {
			key.WriteString(payload)
		}
	})
	return m.Helper(key.String(), hint, func(w *Writer, name Expr) { w.Line("const $0 = $1", name, value) })
}

// Function returns the name of a module-level function that never waits.
func (m *Module) Function(key any, hint string, params []string, body func(w *Writer, params []Expr)) Expr {
	return m.Helper(key, hint, func(w *Writer, name Expr) {
		var names []Expr
		for _, param := range params {
			names = append(names, Name(w.Local(param)))
		}
		w.Blank()
		w.Open("function $0($1)", name, names)
		body(w, names)
		w.Close()
		w.Blank()
	})
}

// RuntimeName is the name under which a module of the runtime is imported. It is asked for last,
// so that it gives way to the user's own names.
func (m *Module) RuntimeName(module string) string {
	if m.imported[module] == "" {
		hint := module
		if m.globals[hint] || m.locals[hint] {
			hint += "Runtime"
		}
		m.imported[module] = m.Global(hint)
	}
	return m.imported[module]
}

// Printed is finished code.
type Printed struct {
	Text string
	// Runtime lists the exports of the runtime that the code uses, as module.name, each with the
	// place in the source that first needed it.
	Runtime  map[string]diag.Pos
	Mappings []Mapping
	Sections []*Section
}

// Mapping ties a place in the printed text, counted from 0 in UTF-16 units, to the source.
type Mapping struct {
	Line, Column int
	Pos          diag.Pos
}

// Modules returns the names of the runtime modules that the code uses.
func (p *Printed) Modules() []string {
	modules := map[string]bool{}
	for export := range p.Runtime {
		modules[export[:strings.IndexByte(export, '.')]] = true
	}
	return slices.Sorted(maps.Keys(modules))
}

// Prepend puts other code, such as the imports that turned out to be needed, before this.
func (p *Printed) Prepend(head *Printed) {
	lines := strings.Count(head.Text, "\n") + 1
	p.Text = head.Text + "\n" + p.Text
	for i := range p.Mappings {
		p.Mappings[i].Line += lines
	}
	for _, section := range p.Sections {
		section.First, section.Last = section.First+lines, section.Last+lines
	}
}

// Print prints a writer's lines. It comes last, when it is known which routines wait.
func (w *Writer) Print() *Printed {
	p := &printer{Printed: Printed{Runtime: map[string]diag.Pos{}}, module: w.Module, atEdge: true}
	p.Mappings = make([]Mapping, 0, w.Module.lines+len(w.Module.positions))
	p.writer(w, 0)
	p.Text = p.out.String()
	return &p.Printed
}

type printer struct {
	Printed
	module       *Module
	out          strings.Builder
	line, column int
	pos          diag.Pos
	// blank is an empty line that is owed, and atEdge says that a block has just begun.
	blank, atEdge bool
}

func (p *printer) writer(w *Writer, indent int) {
	for _, it := range w.items {
		switch {
		case it.section != nil:
			it.section.First = p.line + 1
			p.writer(it.writer, indent+it.indent)
			it.section.Last = p.line
			p.Sections = append(p.Sections, it.section)
		case it.writer != nil:
			p.writer(it.writer, indent+it.indent)
		case it.routine != nil:
			p.routine(it.routine, indent+it.indent, it.pos)
		case it.text == "":
			p.blank = !p.atEdge
		default:
			p.lines(it.text, indent+it.indent, it.pos)
		}
	}
}

func (p *printer) routine(r *Routine, indent int, pos diag.Pos) {
	head := F("function$0 $1($2) {", r.ifWaits("*"), r.Name, r.Params).Text
	if r.Body.IsEmpty() {
		p.lines(head+"}", indent, pos)
		return
	}
	p.lines(head, indent, pos)
	if r.Lock.Text == "" {
		p.writer(r.Body, indent+1)
	} else {
		p.lines(F("yield* $0.acquire();\ntry {", r.Lock).Text, indent+1, pos)
		p.writer(r.Body, indent+2)
		p.lines(F("} finally {\n  $0.release();\n}", r.Lock).Text, indent+1, pos)
	}
	p.lines("}", indent, pos)
}

func (p *printer) lines(text string, indent int, pos diag.Pos) {
	if p.blank && text[0] != '}' {
		p.newline()
	}
	p.blank, p.atEdge, p.pos = false, strings.HasSuffix(text, "{"), pos
	for line := range strings.SplitSeq(text, "\n") {
		p.write(strings.Repeat("  ", indent))
		p.mapHere()
		eachPiece(line, p.write, p.mark)
		p.newline()
	}
}

func (p *printer) mark(kind byte, payload string) {
	switch kind {
	case runtimeMark:
		if p.Runtime[payload].Source == nil {
			p.Runtime[payload] = p.pos
		}
		module, export, _ := strings.Cut(payload, ".")
		p.write(p.module.RuntimeName(module) + "." + export)
	case positionMark:
		i, _ := strconv.Atoi(payload)
		p.pos = p.module.positions[i]
		p.mapHere()
	case waitMark:
		index, text, _ := strings.Cut(payload, ":")
		if i, _ := strconv.Atoi(index); p.module.routines[i].waits {
			p.write(text)
		}
	}
}

func (p *printer) mapHere() {
	if n := len(p.Mappings); n > 0 && p.Mappings[n-1].Line == p.line && p.Mappings[n-1].Column == p.column {
		p.Mappings = p.Mappings[:n-1]
	}
	p.Mappings = append(p.Mappings, Mapping{p.line, p.column, p.pos})
}

func (p *printer) write(text string) {
	p.out.WriteString(text)
	for _, r := range text {
		p.column += utf16.RuneLen(r)
	}
}

func (p *printer) newline() {
	p.out.WriteByte('\n')
	p.line, p.column = p.line+1, 0
}
