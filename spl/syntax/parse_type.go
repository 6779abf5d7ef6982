package syntax

func (p *parser) atTypeWord() bool { return p.peek().Type == keywordToken && typeWords[p.peek().Value] }

func (p *parser) startsType() bool { return p.atTypeWord() || p.atName() }

func (p *parser) startsStream() bool { return p.at("stream") }

func (p *parser) typ() Type {
	p.enter()
	defer p.leave()
	at := p.here()
	if p.atName() {
		t := &TypeName{At: at}
		if t.Namespace, t.Name = p.name(); p.accept(".") {
			t.Member = p.ident().Name
		}
		return t
	}
	if !p.atTypeWord() {
		p.expected(aType)
	}
	t := &BuiltinType{At: at, Word: p.next().Value}
	switch t.Word {
	case "tuple":
		return p.tupleArgs(at)
	case "enum":
		enum := &EnumType{At: at}
		p.expect("{")
		p.listUntil("}", func() { enum.Values = append(enum.Values, p.ident()) })
		return enum
	case "xml":
		if p.accept("<") {
			if p.peek().Type != stringToken {
				p.expected("the URI of a schema, in quotes")
			}
			t.Schema = p.stringLiteral().Value
			p.expect(">")
		}
	case "list", "set", "map", "optional":
		p.expect("<")
		if t.Args = []Type{p.typ()}; t.Word == "map" {
			p.expect(",")
			t.Args = append(t.Args, p.typ())
		}
		p.expect(">")
	}
	if (t.Word == "rstring" || t.Args != nil && t.Word != "optional") && p.accept("[") {
		t.Bound = p.expr()
		p.expect("]")
	}
	return t
}

func (p *parser) streamType() StreamType { return p.tupleArgs(At{p.next().Pos}) }

func (p *parser) tupleArgs(at At) *TupleType {
	p.expect("<")
	tuple := p.tupleBody(at, p.typ())
	if !p.accept(">") {
		p.expected("`>` or `,`")
	}
	return tuple
}

func (p *parser) typeTail() TypeTail {
	at, first := p.here(), p.typ()
	if p.at(",") || p.namesAttribute() {
		return p.tupleBody(at, first)
	}
	return first
}

// namesAttribute reports whether the next token is meant as an attribute's name, if a reserved one.
func (p *parser) namesAttribute() bool {
	return p.ahead(func() bool {
		token := p.next()
		return token.Type == identToken && !p.at("=") || token.Type == keywordToken && (p.at(",") || p.at(">") || p.at(";"))
	})
}

// tupleBody parses the rest of "T a, U b" or "A, B", after the first type.
func (p *parser) tupleBody(at At, first Type) *TupleType {
	tuple := &TupleType{At: at}
	_, builtin := first.(*BuiltinType)
	named := builtin || p.namesAttribute()
	for t := first; ; t = p.typ() {
		if named {
			tuple.Attributes = append(tuple.Attributes, Parameter{Type: t, Name: p.ident()})
		} else if tuple.Extends = append(tuple.Extends, t); p.namesAttribute() {
			fail(t.Position(), "attributes cannot be mixed with the tuple types being joined; put them in `tuple<...>`")
		}
		if !p.accept(",") {
			return tuple
		}
	}
}
