package syntax

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

// The types of token. A fault is text that is no token; its value is the message.
const (
	identToken lexer.TokenType = -2 - iota
	paramToken
	keywordToken
	numberToken
	stringToken
	punctToken
	faultToken
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const typeWordList = `blob boolean complex32 complex64 decimal32 decimal64 decimal128 enum float32 float64
	int8 int16 int32 int64 list map optional rstring set timestamp tuple uint8 uint16 uint32 uint64 ustring xml`

var (
	typeWords = wordSet(typeWordList)
	keywords  = wordSet(typeWordList + ` as attribute break complex128 composite config continue else expression
		false float128 for function graph if in input logic matrix mutable namespace null onPunct onTuple operator
		output param public return stateful static stream true type use var void while window`)
	// A > is always a token by itself, so that it can close type arguments; the parser joins it to what follows.
	longPunctuation = wordSet(`.<< .>> .<= .>= .== .!= <<= .+ .- .* ./ .% .& .| .^ .< .> :: ++ -- += -= *= /= %=
		&= |= ^= << <= == != && || ?? ?:`)
)

const shortPunctuation = "{}()[]<>;:,.=+-*/%&|^~!?@"

// definition is the lexer as participle wants it.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Ident": identToken, "Param": paramToken, "Keyword": keywordToken,
		"Number": numberToken, "String": stringToken, "Punct": punctToken, "Fault": faultToken,
	}
}

func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return newScanner(string(text)), err
}

// scanner cuts text into tokens, and sets the comments aside.
type scanner struct {
	text     string
	pos      Pos
	comments Comments
	// last is the position of the latest token, and pending holds the comments since.
	last    Pos
	pending []string
}

func newScanner(text string) *scanner {
	return &scanner{
		text: text, pos: Pos{Line: 1, Column: 1},
		comments: Comments{above: map[int][]string{}, beside: map[int][]string{}},
	}
}

// Next implements lexer.Lexer.
func (s *scanner) Next() (lexer.Token, error) {
	s.skipBlanks()
	start := s.pos
	if s.pending != nil {
		s.comments.above[start.Offset], s.pending = s.pending, nil
	}
	rest := s.text[start.Offset:]
	if rest == "" {
		return lexer.EOFToken(start), nil
	}
	kind, length, fault := classify(rest)
	token := lexer.Token{Type: kind, Value: s.advance(length), Pos: start}
	if kind == faultToken {
		token.Value = fault
	}
	s.last = start
	return token, nil
}

func classify(rest string) (kind lexer.TokenType, length int, fault string) {
	c := rest[0]
	switch {
	case isLetter(c):
		length = wordEnd(rest, 1)
		if keywords[rest[:length]] {
			return keywordToken, length, ""
		}
		return identToken, length, ""
	case c == '$' && len(rest) > 1 && isLetter(rest[1]):
		return paramToken, wordEnd(rest, 1), ""
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return numberToken, numberEnd(rest), ""
	case c == '"' || c == '\'':
		if length = stringEnd(rest); length < 0 {
			return faultToken, len(rest), "this string has no closing quote"
		}
		return stringToken, length, ""
	case strings.HasPrefix(rest, "/*"):
		return faultToken, len(rest), "this comment has no closing `*/`"
	case strings.IndexByte(shortPunctuation, c) >= 0:
		if strings.IndexByte("{}()[];,@~>", c) < 0 {
			for length = min(3, len(rest)); length > 1; length-- {
				if longPunctuation[rest[:length]] {
					return punctToken, length, ""
				}
			}
		}
		return punctToken, 1, ""
	}
	r, size := utf8.DecodeRuneInString(rest)
	return faultToken, size, strayCharacter(r)
}

func strayCharacter(r rune) string {
	switch r {
	case '#':
		return "`#` has no meaning in SPL; a comment starts with `//`"
	case '“', '”', '‘', '’':
		return fmt.Sprintf("`%c` is a typographic quote; a string needs a straight one", r)
	case utf8.RuneError, 0:
		return "this file is not UTF-8 text; save it as UTF-8"
	}
	return fmt.Sprintf("the character %#U has no meaning in SPL outside strings and comments", r)
}

func (s *scanner) skipBlanks() {
	for s.pos.Offset < len(s.text) {
		rest := s.text[s.pos.Offset:]
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f':
			s.advance(1)
		case strings.HasPrefix(rest, "\u00a0"):
			s.advance(len("\u00a0"))
		case strings.HasPrefix(rest, "//"):
			end := strings.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			s.comment(end)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			s.comment(strings.Index(rest[2:], "*/") + len("/**/"))
		default:
			return
		}
	}
}

func (s *scanner) comment(length int) {
	beside := s.pos.Line == s.last.Line && strings.IndexByte(";}", s.text[s.last.Offset]) >= 0
	text := s.advance(length)
	if beside {
		s.comments.beside[s.last.Offset] = append(s.comments.beside[s.last.Offset], text)
	} else {
		s.pending = append(s.pending, text)
	}
}

func (s *scanner) advance(length int) string {
	text := s.text[s.pos.Offset : s.pos.Offset+length]
	for i := range len(text) {
		if text[i] == '\n' {
			s.pos.Line++
			s.pos.Column = 1
		} else if utf8.RuneStart(text[i]) {
			s.pos.Column++
		}
	}
	s.pos.Offset += length
	return text
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordEnd(text string, i int) int {
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i])) {
		i++
	}
	return i
}

func digitsEnd(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// numberEnd takes in any letters after the digits, so that a bad suffix is reported as one.
func numberEnd(text string) int {
	i := digitsEnd(text, 0)
	if i < len(text) && text[i] == '.' {
		i = digitsEnd(text, i+1)
	}
	if i+2 < len(text) && text[i]|0x20 == 'e' && (text[i+1] == '+' || text[i+1] == '-') && isDigit(text[i+2]) {
		i += 2
	}
	return wordEnd(text, i)
}

func stringEnd(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			if wordEnd(text, i+1) == i+2 && strings.IndexByte("rux", text[i+1]) >= 0 {
				return i + 2
			}
			return i + 1
		}
	}
	return -1
}
