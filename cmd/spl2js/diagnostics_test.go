package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestRejected(t *testing.T) { each(t, "conformance/rejected/*.spl", checkCase) }

func TestDiagnostics(t *testing.T) { each(t, "diagnostics/*.spl", checkCase) }

var expectation = regexp.MustCompile(`// (error|warning)(?:: (.*))?$`)

// checkCase requires one diagnostic on each line that ends in "// error" or "// warning", and no
// other error. Any text after a colon there must be part of the message or of its notes.
func checkCase(t *testing.T, path string) {
	var report struct {
		Diagnostics []struct {
			Severity, Message string
			Line              int
			Notes             []struct{ Message string }
		}
	}
	text := readFile(t, path)
	got := spl2js("check", "--json", tree(t, map[string]string{"Main.spl": text}))
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatal(err, got.stderr)
	}
	wanted := map[int][]string{}
	for i, line := range strings.Split(text, "\n") {
		if match := expectation.FindStringSubmatch(line); match != nil {
			wanted[i+1] = match
		}
	}
	for _, d := range report.Diagnostics {
		for _, note := range d.Notes {
			d.Message += "; " + note.Message
		}
		if want := wanted[d.Line]; want != nil && want[1] == d.Severity && strings.Contains(d.Message, want[2]) {
			delete(wanted, d.Line)
		} else if d.Severity == "error" || want != nil {
			t.Errorf("line %d: unexpected %s: %s", d.Line, d.Severity, d.Message)
		}
	}
	for line, want := range wanted {
		t.Errorf("line %d: missing %s", line, want[0])
	}
}
