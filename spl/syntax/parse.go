// Package syntax turns SPL text into a tree, with positions and comments.
//
// Declarations and the graph are a participle grammar (grammar.go). The lexer and the recursive
// parts, where speed counts (expressions, types, statements), plug into it. Definitions are
// parsed one at a time, so a slip in one does not hide a slip in the next.
// The tree is never changed afterwards, and applications share it.
package syntax

import (
	"errors"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/spl2js/spl2js/pipes/diag"
)

// File is a parsed source file.
type File struct {
	Source *diag.Source
	Header
	// Definitions leaves out those that have a syntax error.
	Definitions []*Definition
	Comments    Comments
	Errors      []*diag.Diagnostic
}

// At turns the position of a token into a place in the file.
func (f *File) At(pos Pos) diag.Pos {
	return diag.Pos{Source: f.Source, Line: pos.Line, Column: pos.Column}
}

func grammarOf[T any]() func() *participle.Parser[T] {
	return sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](
			participle.Lexer(definition{}),
			// With no backtracking, a failure is always at the first token that cannot fit.
			participle.UseLookahead(0),
			plugIn((*parser).startsExpr, (*parser).expr),
			plugIn((*parser).startsType, (*parser).typ),
			plugIn((*parser).startsType, (*parser).typeTail),
			plugIn((*parser).startsStream, (*parser).streamType),
			plugIn((*parser).startsStmt, (*parser).stmt),
		)
	})
}

// plugIn hands a production to a function, which is committed once the first token fits.
func plugIn[T any](starts func(*parser) bool, parse func(*parser) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (node T, err error) {
		p := &parser{tokens: tokens}
		if !starts(p) {
			return node, participle.NextMatch
		}
		return parse(p), nil
	})
}

var (
	headerGrammar     = grammarOf[Header]()
	definitionGrammar = grammarOf[Definition]()
	prototypeGrammar  = grammarOf[Prototype]()
)

// maxErrors is how many slips are reported before a file is taken not to be SPL at all.
const maxErrors = 50

// Parse parses a file. Path is what diagnostics call it, and name what generated code does.
func Parse(path, name, text string) *File {
	if len(text) > MaxSource {
		file := Parse(path, name, "")
		file.Errors = append(file.Errors, new(diag.List).Errorf(diag.Pos{Source: file.Source}, "limit", "the file is larger than %d MiB", MaxSource>>20))
		return file
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	scanner := newScanner(text)
	tokens, _ := lexer.Upgrade(scanner) // The scanner reports faults as tokens.
	file := &File{Source: &diag.Source{Path: path, Name: name, Text: text}, Comments: scanner.comments}
	if first := tokens.Peek().Value; first == "namespace" || first == "use" {
		if header := parseOrSkip(file, headerGrammar(), tokens); header != nil {
			file.Header = *header
		}
	}
	for !tokens.Peek().EOF() && len(file.Errors) < maxErrors {
		if definition := parseOrSkip(file, definitionGrammar(), tokens); definition != nil {
			file.Definitions = append(file.Definitions, definition)
		}
	}
	return file
}

// ParsePrototype parses a signature such as "<list T> int32 size(T values)".
func ParsePrototype(text string) (*Prototype, error) {
	tokens, _ := lexer.Upgrade(newScanner(text))
	prototype, slip := attempt(prototypeGrammar(), tokens)
	if slip != nil || !tokens.Peek().EOF() {
		return nil, errors.New("not a function prototype: " + text)
	}
	return prototype, nil
}

// attempt parses one production. A slip without a message came from the participle grammar.
func attempt[T any](grammar *participle.Parser[T], tokens *lexer.PeekingLexer) (node *T, failure *slip) {
	defer func() {
		if thrown := recover(); thrown != nil {
			var ok bool
			if failure, ok = thrown.(*slip); !ok {
				panic(thrown)
			}
		}
	}()
	node, err := grammar.ParseFromLexer(tokens, participle.AllowTrailing(true))
	if err == nil {
		return node, nil
	}
	failure = &slip{pos: tokens.Peek().Pos}
	if placed, ok := errors.AsType[participle.Error](err); ok && placed.Position().Offset > failure.pos.Offset {
		failure.pos = placed.Position()
	}
	return nil, failure
}

// parseOrSkip parses one production, or reports the slip in it and moves to the next definition.
func parseOrSkip[T any](file *File, grammar *participle.Parser[T], tokens *lexer.PeekingLexer) *T {
	start := tokens.MakeCheckpoint()
	node, failure := attempt(grammar, tokens)
	if failure == nil {
		return node
	}
	tokens.LoadCheckpoint(start)
	var before []lexer.Token
	for tokens.Peek().Pos.Offset < failure.pos.Offset {
		before = append(before, *tokens.Next())
	}
	if failure.message == "" && failure.expected == "" {
		failure.expected = expectedAfter(grammar, before)
	}
	file.Errors = append(file.Errors, failure.diagnostic(file, before, tokens.Peek()))
	tokens.LoadCheckpoint(start)
	skipDefinition(tokens, failure.pos)
	return nil
}

// skipDefinition moves past the definition that has a slip. Braces may be unbalanced there, so the
// next one must also start a line, no further in than this one did.
func skipDefinition(tokens *lexer.PeekingLexer, slip Pos) {
	first := tokens.Next()
	depth, previous := 0, first
	for token := tokens.Peek(); !token.EOF(); previous, token = tokens.Next(), tokens.Peek() {
		if token.Pos.Offset >= slip.Offset && token.Pos.Line > previous.Pos.Line && (previous.Value == "}" || previous.Value == ";") {
			outdented := token.Pos.Column <= first.Pos.Column
			switch token.Value {
			case "composite", "public", "stateful":
				return
			case "void":
				if outdented || depth <= 0 {
					return
				}
			case "type":
				if outdented && depth <= 0 {
					return
				}
			default:
				if outdented && depth <= 0 && (&parser{tokens: tokens}).startsFunction() {
					return
				}
			}
		}
		switch token.Value {
		case "{":
			depth++
		case "}":
			depth--
		}
	}
}
