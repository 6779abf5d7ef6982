package syntax

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"
)

const (
	// MaxNesting is how deep expressions, types and statements may nest.
	MaxNesting = 250
	// MaxChain is how many operators or else-ifs may follow one another. Flat to their author, they
	// nest in the tree, and in Node's parser.
	MaxChain = 500
	// MaxSource is the size of a file, in bytes.
	MaxSource = 64 << 20
)

// parser is the state of the recursive-descent parts. A syntax error panics with a *slip.
type parser struct {
	tokens *lexer.PeekingLexer
	depth  int
	// chained counts the links of the chains that the current place is at the end of.
	chained int
}

func (p *parser) peek() *lexer.Token { return p.tokens.Peek() }

func (p *parser) next() *lexer.Token { return p.tokens.Next() }

func (p *parser) here() At { return At{p.peek().Pos} }

func (p *parser) at(text string) bool { return p.peek().Value == text }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) Pos {
	if !p.at(text) {
		p.expected("`" + text + "`")
	}
	return p.next().Pos
}

func (p *parser) expected(what string) { panic(&slip{pos: p.peek().Pos, expected: what}) }

func fail(pos Pos, format string, args ...any) {
	panic(&slip{pos: pos, message: fmt.Sprintf(format, args...)})
}

func (p *parser) ident() Ident {
	if p.peek().Type != identToken {
		p.expected(aName)
	}
	token := p.next()
	return Ident{token.Pos, token.Value}
}

// ahead runs a test that may consume tokens, and then puts them back.
func (p *parser) ahead(test func() bool) bool {
	start := p.tokens.MakeCheckpoint()
	result := test()
	p.tokens.LoadCheckpoint(start)
	return result
}

// listUntil parses items that are separated by commas, and returns the place of the closing token.
func (p *parser) listUntil(closer string, item func()) Pos {
	for item(); p.accept(","); {
		item()
	}
	if !p.at(closer) {
		p.expected("`" + closer + "` or `,`")
	}
	return p.next().Pos
}

func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		fail(p.peek().Pos, "this is nested more than %d levels deep", MaxNesting)
	}
}

// link counts one more link of a chain. Whoever starts a chain restores the count at its end.
func (p *parser) link() {
	if p.chained++; p.chained > MaxChain {
		fail(p.peek().Pos, "more than %d operators or `else if`s follow one another here; split them up", MaxChain)
	}
}

func (p *parser) unlink(chained int) { p.chained = chained }

func (p *parser) leave() { p.depth-- }

func (p *parser) atName() bool { return p.peek().Type == identToken || p.peek().Type == paramToken }

// name parses x, $x or a.b::x. Without ::, the dots are left for the caller.
func (p *parser) name() (namespace, name string) {
	name = p.next().Value
	if !p.at(".") && !p.at("::") {
		return "", name
	}
	qualified := p.ahead(func() bool {
		for p.accept(".") {
			if p.next().Type != identToken {
				return false
			}
		}
		return p.at("::")
	})
	if !qualified {
		return "", name
	}
	for namespace = name; p.accept("."); {
		namespace += "." + p.next().Value
	}
	p.next()
	return namespace, p.ident().Name
}

// skipTypeName consumes what could be the name of a type, and reports whether there was one.
func (p *parser) skipTypeName() bool {
	if !p.atName() {
		return false
	}
	p.name()
	return !p.accept(".") || p.next().Type == identToken
}
