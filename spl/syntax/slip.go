package syntax

import (
	"fmt"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/spl2js/spl2js/pipes/diag"
)

// slip is a syntax error. It has a whole message, or says what was expected at pos.
type slip struct {
	pos               Pos
	message, expected string
}

func (s *slip) diagnostic(file *File, before []lexer.Token, found *lexer.Token) *diag.Diagnostic {
	d := &diag.Diagnostic{Severity: diag.Error, Code: "syntax", Pos: file.At(s.pos), Message: s.message}
	switch {
	case s.message != "":
	case found.Type == faultToken:
		d.Message = found.Value
	case found.Type == keywordToken && s.expected == aName:
		d.Message = fmt.Sprintf("`%s` is a reserved word and cannot be used as a name", found.Value)
	default:
		d.Message = fmt.Sprintf("expected %s, found %s", s.expected, describe(found))
		if len(before) == 0 {
			break
		}
		// A missing semicolon belongs to the line that lacks it.
		if last := before[len(before)-1]; last.Pos.Line < found.Pos.Line && slices.Contains(semicolonSlips, s.expected) {
			d.Pos = file.At(last.Pos)
			d.Pos.Column += len([]rune(last.Value))
		}
	}
	return d
}

func describe(token *lexer.Token) string {
	switch token.Type {
	case lexer.EOF:
		return "the end of the file"
	case stringToken:
		return "a string"
	}
	return "`" + token.Value + "`"
}

const (
	aName        = "a name"
	aType        = "a type"
	anExpression = "an expression"
	aStatement   = "a statement"
	aParameter   = "a parameter name that starts with `$`"
)

var semicolonSlips = []string{"`;`", "`;` or `,`", "`;` or `:`", "`;` or `.`"}

// probe is a token that might have come next, with the phrase for it, and the probes that the
// phrase already covers.
type probe struct {
	kind         lexer.TokenType
	text, phrase string
	covers       []string
}

var probes = func() []probe {
	all := []probe{
		{keywordToken, "while", aStatement, []string{"1", "int32", "x", "$x", "(", "{", "type", "mutable"}},
		{numberToken, "1", anExpression, []string{"x", "$x", "(", "{"}},
		{keywordToken, "int32", aType, []string{"x", "$x"}},
		{identToken, "x", aName, []string{"state", "onProcess"}},
		{paramToken, "$x", aParameter, nil},
	}
	for _, text := range []string{
		";", ",", ":", "=", "(", ")", "{", "}", "<", ">", ".", "::", "*", "composite", "type", "input", "output",
		"expression", "attribute", "function", "operator", "stream", "as", "logic", "state", "onTuple", "onPunct",
		"onProcess", "window", "param", "graph", "config",
	} {
		kind, _, _ := classify(text)
		all = append(all, probe{kind, text, "`" + text + "`", nil})
	}
	return all
}()

// expectedAfter finds what the grammar allows after some tokens, by trying each probe there.
// That keeps the messages in SPL's words, and true to the grammar without a second copy of it.
func expectedAfter[T any](grammar *participle.Parser[T], before []lexer.Token) string {
	if len(before) == 0 {
		return "a composite, a type or a function"
	}
	var phrases, covered []string
	at := before[len(before)-1].Pos.Offset + len(before[len(before)-1].Value) + 1
	for _, p := range probes {
		if slices.Contains(covered, p.text) {
			continue
		}
		tokens, _ := lexer.Upgrade(&replay{append(slices.Clip(before),
			lexer.Token{Type: p.kind, Value: p.text, Pos: Pos{Offset: at}},
			lexer.EOFToken(Pos{Offset: at + len(p.text) + 1}),
		)})
		_, failure := attempt(grammar, tokens)
		if failure == nil && tokens.Peek().EOF() || failure != nil && failure.pos.Offset > at {
			phrases, covered = append(phrases, p.phrase), append(covered, p.covers...)
		}
	}
	if slices.Contains(phrases, aStatement) && slices.Contains(phrases, "`operator`") && slices.Contains(phrases, "`as`") {
		// Where every reserved word fits, it is as a name.
		return aName
	}
	// An operator can always continue an expression or a type; naming some would only mislead.
	if slices.Contains(phrases, "`*`") && slices.Contains(phrases, "`<`") {
		phrases = slices.DeleteFunc(phrases, func(phrase string) bool {
			return slices.Contains([]string{"`=`", "`(`", "`<`", "`>`", "`.`", "`::`", "`*`"}, phrase)
		})
	}
	if len(phrases) == 0 {
		return "something else"
	}
	return diag.Alternatives(phrases)
}

// replay is a lexer over tokens that are already cut.
type replay struct{ tokens []lexer.Token }

func (r *replay) Next() (lexer.Token, error) {
	token := r.tokens[0]
	r.tokens = r.tokens[1:]
	return token, nil
}
