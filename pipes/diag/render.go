package diag

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// excerptWidth is how many characters of a long line are shown on each side of the caret.
const excerptWidth = 100

// String renders the diagnostic for a terminal: the message, the line with a caret, the notes.
func (d *Diagnostic) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s: %s [%s]\n", d.Pos, d.Severity, printable(d.Message), d.Code)
	out.WriteString(excerpt(d.Pos))
	for _, note := range d.Notes {
		if note.Pos.Source == nil {
			fmt.Fprintf(&out, "  hint: %s\n", printable(note.Message))
		} else {
			fmt.Fprintf(&out, "  %s: note: %s\n", note.Pos, printable(note.Message))
		}
	}
	return out.String()
}

func excerpt(pos Pos) string {
	if pos.Source == nil || pos.Source.Line(pos.Line) == "" {
		return ""
	}
	line := []rune(printable(pos.Source.Line(pos.Line)))
	column := min(max(pos.Column-1, 0), len(line))
	before, after := line[max(column-excerptWidth, 0):column], line[column:min(column+excerptWidth, len(line))]
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, string(before))
	return fmt.Sprintf("%5d | %s%s\n      | %s^\n", pos.Line, string(before), string(after), indent)
}

// printable keeps users' text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

type placedMessage struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

func placed(pos Pos, message string) placedMessage {
	return placedMessage{pos.path(), pos.Line, pos.Column, message}
}

// MarshalJSON gives the form that `check --json` and report.json use.
func (d *Diagnostic) MarshalJSON() ([]byte, error) {
	var notes []placedMessage
	for _, note := range d.Notes {
		notes = append(notes, placed(note.Pos, note.Message))
	}
	return json.Marshal(struct {
		Severity Severity `json:"severity"`
		Code     string   `json:"code"`
		placedMessage
		Notes []placedMessage `json:"notes,omitempty"`
	}{d.Severity, d.Code, placed(d.Pos, d.Message), notes})
}
