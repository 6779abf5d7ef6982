package js

import (
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// A mark is markOpen, a kind, a payload and markClose. Literals and comments escape control
// characters, so no text of the user's can forge one.
const (
	markOpen  = "\x01"
	markClose = "\x02"

	// runtimeMark holds module.name, and makes the module an import.
	runtimeMark = 'r'
	// positionMark holds an index into Module.positions.
	positionMark = 'p'
	// waitMark holds a routine's index and a text, which is printed only if that routine waits.
	waitMark = 'w'
)

func mark(kind byte, payload string) string { return markOpen + string(kind) + payload + markClose }

// At records that e comes from a place in the source.
func (m *Module) At(pos diag.Pos, e Expr) Expr {
	if pos.Source != nil && !strings.HasPrefix(e.Text, "{") && e.statement == "" {
		e.Text = m.positionMark(pos) + e.Text
	}
	return e
}

func (m *Module) positionMark(pos diag.Pos) string {
	m.positions = append(m.positions, pos)
	return mark(positionMark, strconv.Itoa(len(m.positions)-1))
}

// eachPiece passes the plain runs and the marks of a text, in order, to their functions.
func eachPiece(text string, plain func(string), marked func(kind byte, payload string)) {
	for {
		before, rest, found := strings.Cut(text, markOpen)
		if plain(before); !found {
			return
		}
		var payload string
		payload, text, _ = strings.Cut(rest, markClose)
		marked(payload[0], payload[1:])
	}
}

// width is about how long a text is once printed.
func width(text string) int {
	n := 0
	eachPiece(text, func(run string) { n += len(run) }, func(kind byte, payload string) {
		if kind == runtimeMark {
			n += len(payload)
		}
	})
	return n
}
