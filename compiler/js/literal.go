package js

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineWidth is how long a literal may be before it is given a line for each part.
const lineWidth = 84

// Integer is a number literal.
func Integer(n int64) Expr { return numeral(strconv.FormatInt(n, 10)) }

// Float is a number literal that reads back as x.
func Float(x float64) Expr {
	format := byte('f')
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return numeral(strings.Replace(strings.TrimPrefix(strconv.FormatFloat(x, format, -1, 64), "+"), "Inf", "Infinity", 1))
}

// BigInt is the literal with these digits.
func BigInt(digits string) Expr { return numeral(digits + "n") }

func numeral(text string) Expr {
	if text[0] == '-' {
		return Expr{Text: text, Precedence: Unary}
	}
	return Expr{Text: text, Precedence: Postfix}
}

// Bool is true or false.
func Bool(b bool) Expr { return Name(strconv.FormatBool(b)) }

// Quote is the string literal of a text in UTF-8.
func Quote(text string) Expr { return Name(`"` + escape(text, `"`) + `"`) }

// QuoteBytes is the literal of a string with one code unit for each byte.
func QuoteBytes(bytes string) Expr {
	if utf8.RuneCountInString(bytes) == len(bytes) && utf8.ValidString(bytes) {
		return Quote(bytes)
	}
	var text strings.Builder
	for i := range len(bytes) {
		if c := bytes[i]; c < utf8.RuneSelf {
			text.WriteString(escape(bytes[i:i+1], `"`))
		} else {
			fmt.Fprintf(&text, `\x%02x`, c)
		}
	}
	return Name(`"` + text.String() + `"`)
}

// escape leaves only printable characters, and puts a backslash before the special ones.
func escape(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t", r); {
		case i >= 0:
			out.WriteString(`\` + "nrt"[i:i+1])
		case r == '\\' || strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u{%x}`, r)
		}
	}
	return out.String()
}

// Interpolate is a template literal. A string part is text, and an Expr part is a substitution.
func Interpolate(parts ...any) Expr {
	var text strings.Builder
	for _, part := range parts {
		if e, ok := part.(Expr); ok {
			text.WriteString("${" + e.Text + "}")
		} else {
			text.WriteString(escape(part.(string), "`$"))
		}
	}
	return Name("`" + text.String() + "`")
}

// Property reads a property by any name.
func Property(object Expr, name string) Expr {
	if isIdentifier(name) {
		return F("$0.$1", object, name)
	}
	return F("$0[$1]", object, Quote(name))
}

// Field is one property of an object literal.
type Field struct {
	Name  string
	Value Expr
}

// Key is the key of a property in an object literal.
func Key(name string) string {
	switch {
	case name == "__proto__":
		// Written plainly, it would set the prototype.
		return `["__proto__"]`
	case !isIdentifier(name):
		return Quote(name).Text
	}
	return name
}

// Object is an object literal.
func Object(fields ...Field) Expr {
	parts := make([]string, len(fields))
	for i, field := range fields {
		key := Key(field.Name)
		if parts[i] = key; field.Value.Text != key || !isIdentifier(key) || reservedWords[key] {
			parts[i] += ": " + field.Value.within(Assignment)
		}
	}
	return bracketed("{", " ", "}", parts)
}

// Array is an array literal.
func Array(elements ...Expr) Expr { return bracketed("[", "", "]", listed(elements)) }

func bracketed(open, padding, shut string, parts []string) Expr {
	if len(parts) == 0 {
		return Name(open + shut)
	}
	if text := strings.Join(parts, ", "); width(text) <= lineWidth && !strings.Contains(text, "\n") {
		return Name(open + padding + text + padding + shut)
	}
	return Name(open + "\n  " + strings.ReplaceAll(strings.Join(parts, ",\n"), "\n", "\n  ") + ",\n" + shut)
}

// commentText makes any text safe for a line comment: nothing in it can end the line, reorder
// what a reader sees, or pass for a directive such as sourceMappingURL.
func commentText(text string) string {
	unsafe := func(r rune) bool { return r == utf8.RuneError || !unicode.IsGraphic(r) && r != '\t' }
	if strings.ContainsFunc(text, unsafe) {
		var out strings.Builder
		for _, r := range text {
			if unsafe(r) {
				out.WriteString(escape(string(r), ""))
			} else {
				out.WriteRune(r)
			}
		}
		text = out.String()
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "sourceMappingURL=", "sourceMappingURL ="), "sourceURL=", "sourceURL =")
}
