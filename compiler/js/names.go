package js

import (
	"strconv"
	"strings"
)

// reservedWords are the words of JavaScript, and the globals that generated code may use.
var reservedWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		arguments await break case catch class const continue debugger default delete do else enum eval export
		extends false finally for function if implements import in instanceof interface let new null package private
		protected public return static super switch this throw true try typeof var void while with yield async of
		undefined NaN Infinity globalThis Array BigInt Boolean Date Error JSON Map Math Number Object Promise RegExp
		Set String Symbol Uint8Array parseInt parseFloat __proto__`) {
		words[word] = true
	}
	return words
}()

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}

func isIdentifier(name string) bool {
	return name != "" && wordLength(name) == len(name) && name[0] > '9'
}

// Camel joins words into one name, as in Camel("on", "hot readings") for onHotReadings.
// It leaves out what an identifier cannot hold.
func Camel(words ...string) string {
	var name strings.Builder
	for _, word := range words {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) }) {
			if name.Len() > 0 {
				name.WriteString(strings.ToUpper(part[:1]) + part[1:])
			} else if part == strings.ToUpper(part) {
				name.WriteString(strings.ToLower(part))
			} else {
				name.WriteString(strings.ToLower(part[:1]) + part[1:])
			}
		}
	}
	return name.String()
}

// names hands out identifiers. A global is unique in the module, and avoids every local, so no
// local can hide one, in whatever order the two are named.
type names struct {
	globals, locals map[string]bool
	// suffixes remembers the last number tried for a stem, which keeps naming linear.
	suffixes map[string]int
}

func stem(hint string) string {
	if !isIdentifier(hint) {
		if hint = Camel(hint); !isIdentifier(hint) {
			hint = "_" + hint
		}
	}
	if reservedWords[hint] {
		return hint + "_"
	}
	return hint
}

func numbered(stem string, n int) string {
	switch last := stem[len(stem)-1]; {
	case n <= 1:
		return stem
	case '0' <= last && last <= '9':
		return stem + "_" + strconv.Itoa(n)
	}
	return stem + strconv.Itoa(n)
}

// Global returns an unused name, as near to the hint as it can be, for use anywhere in the module.
func (m *Module) Global(hint string) string {
	base := stem(hint)
	for {
		m.suffixes[base]++
		if name := numbered(base, m.suffixes[base]); !m.globals[name] && !m.locals[name] {
			m.globals[name] = true
			return name
		}
	}
}

// Local returns an unused name for the current block.
func (w *Writer) Local(hint string) string {
	base := stem(hint)
	for n := 1; ; n++ {
		name := numbered(base, n)
		if w.Module.globals[name] {
			n = max(n, w.Module.suffixes[base])
		} else if !w.live[name] {
			if w.live == nil {
				w.live = map[string]bool{}
			}
			w.live[name], w.Module.locals[name], w.declared = true, true, append(w.declared, name)
			return name
		}
	}
}

// Adopt makes the block that was just opened the scope of the last locals named before it:
// those that its head declares.
func (w *Writer) Adopt(locals int) { w.blocks[len(w.blocks)-1].declared -= locals }
