package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// precedence ranks the binary operators, loosest first. A dotted operator ranks with its twin.
var precedence = func() map[string]int {
	ranks := map[string]int{}
	for i, level := range []string{"||", "&&", "in", "|", "^", "&", "< <= > >= == !=", "<< >>", "+ -", "* / %"} {
		for op := range strings.FieldsSeq(level) {
			ranks[op], ranks["."+op] = i+1, i+1
		}
	}
	return ranks
}()

var (
	assignments    = wordSet("= += -= *= /= %= &= ^= |= <<= >>=")
	prefixes       = wordSet("! - ~ ++ --")
	primaryOpeners = wordSet("( [ { true false null")
)

func (p *parser) startsExpr() bool {
	token := p.peek()
	return p.atName() || token.Type == numberToken || token.Type == stringToken ||
		prefixes[token.Value] || primaryOpeners[token.Value]
}

func (p *parser) expr() Expr {
	left := p.conditional()
	if op, count := p.operator(); assignments[op] {
		p.enter()
		defer p.leave()
		return &Infix{p.skip(count), op, left, p.expr()}
	}
	return left
}

func (p *parser) conditional() Expr {
	condition := p.binary(1)
	if !p.at("?") {
		return condition
	}
	p.enter()
	defer p.leave()
	e := &Conditional{At: p.skip(1), Condition: condition, Then: p.conditional()}
	p.expect(":")
	e.Else = p.conditional()
	return e
}

func (p *parser) binary(loosest int) Expr {
	left := p.prefix()
	if p.at("?:") {
		left = &Infix{p.skip(1), "?:", left, p.prefix()}
	}
	for chained := p.chained; ; p.link() {
		op, count := p.operator()
		rank := precedence[op]
		if rank < loosest {
			p.unlink(chained)
			return left
		}
		left = &Infix{p.skip(count), op, left, p.binary(rank + 1)}
	}
}

// operator returns the operator ahead and how many tokens it takes: >=, >> and >>= are made of
// tokens that touch.
func (p *parser) operator() (op string, count int) {
	first := p.peek()
	if op, count = first.Value, 1; op != ">" {
		return op, count
	}
	p.ahead(func() bool {
		p.next()
		for _, part := range []string{">", "="} {
			if p.peek().Pos.Offset == first.Pos.Offset+count && p.accept(part) {
				op, count = op+part, count+1
			}
		}
		return false
	})
	return op, count
}

func (p *parser) skip(count int) At {
	at := p.here()
	for range count {
		p.next()
	}
	return at
}

func (p *parser) prefix() Expr {
	p.enter()
	defer p.leave()
	at := p.here()
	switch {
	case prefixes[p.peek().Value]:
		op := p.next().Value
		if op == "-" && p.peek().Type == numberToken && !strings.HasPrefix(p.peek().Value, "0x") {
			return &Number{at, "-" + p.next().Value}
		}
		return &Prefix{at, op, p.prefix()}
	case p.at("(") && p.ahead(p.isCast):
		p.next()
		t := p.typ()
		p.expect(")")
		return &Cast{at, t, p.prefix()}
	}
	return p.postfix(p.primary())
}

// isCast applies SPL's rule that whatever can be read as a cast is one, before names are known.
func (p *parser) isCast() bool {
	p.next()
	if p.atTypeWord() {
		return true
	}
	if !p.skipTypeName() || !p.accept(")") {
		return false
	}
	for prefixes[p.peek().Value] {
		p.next()
	}
	return p.startsExpr()
}

func (p *parser) postfix(e Expr) Expr {
	defer p.unlink(p.chained)
	for ; ; p.link() {
		switch op := p.peek().Value; op {
		case "(":
			name, ok := e.(*Name)
			if !ok {
				return e
			}
			p.next()
			e = &Call{name.At, name, p.exprsUntil(")")}
		case ".":
			p.next()
			if !p.atName() {
				p.expected(aName)
			}
			name := p.next()
			e = &Selector{At{name.Pos}, e, name.Value}
		case "[":
			e = p.subscript(e)
		case "++", "--", "!", "??":
			e = &Postfix{p.skip(1), op, e}
			if op == "!" && p.at(".") {
				fail(p.peek().Pos, "an attribute of an unwrapped tuple needs parentheses, as in `(x!).name`")
			}
		default:
			return e
		}
	}
}

func (p *parser) subscript(subject Expr) Expr {
	at := p.skip(1)
	var from, to Expr
	if !p.at(":") {
		from = p.expr()
	}
	if !p.accept(":") {
		p.expect("]")
		return &Subscript{at, subject, from}
	}
	if !p.at("]") {
		to = p.expr()
	}
	p.expect("]")
	return &Slice{at, subject, from, to}
}

func (p *parser) exprsUntil(closer string) []Expr {
	var exprs []Expr
	if !p.accept(closer) {
		p.listUntil(closer, func() { exprs = append(exprs, p.expr()) })
	}
	return exprs
}

func (p *parser) primary() Expr {
	at := p.here()
	switch {
	case p.atName():
		namespace, name := p.name()
		return &Name{at, namespace, name}
	case p.peek().Type == numberToken:
		return &Number{at, p.next().Value}
	case p.peek().Type == stringToken:
		return p.stringLiteral()
	case p.at("true") || p.at("false") || p.at("null"):
		return &Word{at, p.next().Value}
	case p.at("("):
		return p.condition()
	case p.accept("["):
		return &ListLiteral{at, p.exprsUntil("]")}
	case !p.accept("{"):
		p.expected(anExpression)
	}
	literal := &CurlyLiteral{At: at}
	if !p.accept("}") {
		p.listUntil("}", func() {
			literal.Elements = append(literal.Elements, p.expr())
			if literal.Values != nil || len(literal.Elements) == 1 && p.at(":") {
				p.expect(":")
				literal.Values = append(literal.Values, p.expr())
			}
		})
	}
	return literal
}

const (
	escapeLetters = `\"'?abfnrtv0`
	escapedBytes  = "\\\"'?\a\b\f\n\r\t\v\x00"
)

func (p *parser) stringLiteral() *String {
	token := p.next()
	literal, text := &String{At: At{token.Pos}, Suffix: 'r'}, token.Value
	if last := text[len(text)-1]; last != text[0] {
		literal.Suffix, text = last, text[:len(text)-1]
	}
	var value strings.Builder
	for rest := text[1 : len(text)-1]; ; {
		plain, escape, found := strings.Cut(rest, `\`)
		if value.WriteString(plain); !found {
			literal.Value = value.String()
			return literal
		}
		if i := strings.IndexByte(escapeLetters, escape[0]); i >= 0 {
			value.WriteByte(escapedBytes[i])
			rest = escape[1:]
			continue
		}
		r, ok := codeUnit(escape)
		if !ok {
			fail(token.Pos, "`\\%c` is not an escape; for a backslash, write `\\\\`", []rune(escape)[0])
		}
		rest = escape[len("u0000"):]
		if low, ok := codeUnit(strings.TrimPrefix(rest, `\`)); ok && utf16.IsSurrogate(r) && rest[0] == '\\' {
			r, rest = utf16.DecodeRune(r, low), rest[len(`\u0000`):]
		}
		value.WriteRune(r)
	}
}

// codeUnit reads the uXXXX at the start of text.
func codeUnit(text string) (rune, bool) {
	if len(text) < len("u0000") || text[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[1:len("u0000")], 16, 16)
	return rune(unit), err == nil
}
