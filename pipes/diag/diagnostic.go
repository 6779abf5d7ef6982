package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says whether a diagnostic stops the conversion.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one message about the user's input.
type Diagnostic struct {
	Severity Severity
	// Code names the kind of problem and never changes; the wording of Message may.
	Code    string
	Pos     Pos
	Message string
	Notes   []Note
}

// Note adds advice, or a second place, to a diagnostic.
type Note struct {
	Pos     Pos
	Message string
}

// Hint adds advice on what to do. Empty advice is left out.
func (d *Diagnostic) Hint(advice string) *Diagnostic {
	if advice != "" {
		d.Notes = append(d.Notes, Note{Message: advice})
	}
	return d
}

// See adds a related place.
func (d *Diagnostic) See(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{pos, fmt.Sprintf(format, args...)})
	return d
}

// List gathers diagnostics. The same message at the same place is kept once, because the body
// of a composite is checked again for each of its instances. The zero List is ready for use.
type List struct {
	items  []*Diagnostic
	seen   map[identity]bool
	errors int
}

type identity struct {
	pos     Pos
	message string
}

// Errorf adds an error and returns it, for notes to be added.
func (l *List) Errorf(pos Pos, code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Severity: Error, Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)}
	l.Add(d)
	return d
}

// Warnf adds a warning and returns it, for notes to be added.
func (l *List) Warnf(pos Pos, code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Severity: Warning, Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)}
	l.Add(d)
	return d
}

// Add adds finished diagnostics.
func (l *List) Add(diagnostics ...*Diagnostic) {
	if l.seen == nil {
		l.seen = map[identity]bool{}
	}
	for _, d := range diagnostics {
		if d.Severity == Error {
			l.errors++
		}
		if id := (identity{d.Pos, d.Message}); !l.seen[id] {
			l.seen[id] = true
			l.items = append(l.items, d)
		}
	}
}

// Errors counts the errors reported so far, repeats included.
func (l *List) Errors() int { return l.errors }

// Sorted returns the diagnostics by file, line and column.
func (l *List) Sorted() []*Diagnostic {
	return slices.SortedStableFunc(slices.Values(l.items), func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.path(), b.Pos.path()), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
}

func (p Pos) path() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Path
}
