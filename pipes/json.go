package pipes

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/pipes/diag"
)

// checkJSON reports whether a source is JSON, and where not. It first takes off a byte order mark,
// and turns the UTF-16 that follows one into UTF-8.
func checkJSON(source *diag.Source, diags *diag.List) bool {
	source.Text = withoutMark(source.Text)
	text, places := source.Text, cursor{source: source}
	if strings.TrimSpace(text) == "" {
		diags.Errorf(diag.Pos{Source: source}, "INVALID_JSON", "the file is empty")
		return false
	}
	if !utf8.ValidString(text) {
		offset := 0
		for r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRuneInString(text[offset:]) {
			offset += size
		}
		diags.Errorf(places.at(offset), "INVALID_JSON", "this is not UTF-8 text").Hint("save the file as UTF-8")
		return false
	}
	bytes := []byte(text)
	if json.Valid(bytes) {
		return true
	}
	slip, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(bytes, new(json.RawMessage)))
	diags.Errorf(places.at(int(slip.Offset)-1), "INVALID_JSON", "this is not JSON: %v", slip)
	return false
}

// CheckDocument is checkJSON for the input of a graph. It also refuses a key that an object has
// twice: MarkLogic keeps both values, and parsed JSON would lose one.
func CheckDocument(source *diag.Source, diags *diag.List) bool {
	var check func(value gjson.Result) bool
	check = func(value gjson.Result) bool {
		seen, distinct := map[string]bool{}, true
		value.ForEach(func(key, member gjson.Result) bool {
			if key.Type == gjson.String && seen[key.Str] {
				distinct = false
				diags.Errorf((&cursor{source: source}).at(key.Index), "REPEATED_KEY", "the key %q is repeated, which only a MarkLogic server can hold", key.Str).
					Hint("put its values in an array")
			}
			seen[key.Str], distinct = true, distinct && (member.Type != gjson.JSON || check(member))
			return distinct
		})
		return distinct
	}
	return checkJSON(source, diags) && check(gjson.Parse(source.Text))
}

func withoutMark(text string) string {
	var order binary.ByteOrder
	switch {
	case strings.HasPrefix(text, "\xff\xfe"):
		order = binary.LittleEndian
	case strings.HasPrefix(text, "\xfe\xff"):
		order = binary.BigEndian
	default:
		return strings.TrimPrefix(text, "\ufeff")
	}
	units := make([]uint16, len(text)/2-1)
	_, _ = binary.Decode([]byte(text[2:]), order, units) // The units are counted from the text.
	return string(utf16.Decode(units))
}

// cursor turns offsets into places. Asked in rising order, it reads the text once.
type cursor struct {
	source               *diag.Source
	offset, line, column int
}

func (c *cursor) at(offset int) diag.Pos {
	if offset < c.offset {
		*c = cursor{source: c.source}
	}
	passed := c.source.Text[c.offset:max(offset, 0)]
	c.offset += len(passed)
	if lines := strings.Count(passed, "\n"); lines > 0 {
		c.line, c.column, passed = c.line+lines, 0, passed[strings.LastIndexByte(passed, '\n')+1:]
	}
	c.column += utf8.RuneCountInString(passed)
	return diag.Pos{Source: c.source, Line: c.line + 1, Column: c.column + 1}
}
