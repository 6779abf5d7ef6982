package syntax

var statementWords = wordSet("if while for break continue return mutable type")

func (p *parser) startsStmt() bool {
	return statementWords[p.peek().Value] || p.atTypeWord() || p.startsExpr()
}

func (p *parser) startsDeclaration() bool {
	return p.at("mutable") || p.atTypeWord() ||
		p.ahead(func() bool {
			return p.skipTypeName() && (p.atName() || p.peek().Type == keywordToken && !p.at("in") && p.next() != nil && p.at("="))
		})
}

// startsFunction reports whether the line ahead looks like the head of a function.
func (p *parser) startsFunction() bool {
	return p.startsType() && p.ahead(func() bool {
		line, words := p.peek().Pos.Line, 0
		for ; p.peek().Pos.Line == line && !p.peek().EOF() && !p.at("(") && !p.at("="); p.next() {
			if p.atTypeWord() || p.atName() {
				words++
			}
		}
		return p.at("(") && words > 1
	})
}

func (p *parser) stmt() Stmt {
	p.enter()
	defer p.leave()
	at := p.here()
	switch {
	case p.accept("{"):
		block := &Block{At: at}
		for p.startsStmt() {
			block.Stmts = append(block.Stmts, p.stmt())
		}
		if !p.at("}") {
			p.expected("a statement or `}`")
		}
		block.End = p.next().Pos
		return block
	case p.accept("if"):
		stmt := &If{At: at, Condition: p.condition(), Then: p.stmt()}
		if p.accept("else") {
			defer p.unlink(p.chained)
			p.link()
			p.leave()
			stmt.Else = p.stmt()
			p.enter()
		}
		return stmt
	case p.accept("while"):
		return &While{at, p.condition(), p.stmt()}
	case p.accept("for"):
		p.expect("(")
		stmt := &For{At: at, Type: p.typ(), Name: p.ident()}
		p.expect("in")
		stmt.Collection = p.expr()
		p.expect(")")
		stmt.Body = p.stmt()
		return stmt
	case p.accept("type"):
		stmt := &TypeStmt{At: at, Def: TypeDef{Name: p.ident()}}
		p.expect("=")
		stmt.Def.Type = p.typeTail()
		p.expect(";")
		return stmt
	case p.startsDeclaration():
		return p.declaration()
	case !p.startsStmt():
		p.expected(aStatement)
	}
	stmt := &Simple{At: at}
	if p.at("break") || p.at("continue") || p.at("return") {
		stmt.Keyword = p.next().Value
	}
	if stmt.Keyword == "" || stmt.Keyword == "return" && !p.at(";") {
		stmt.Value = p.expr()
	}
	stmt.End = p.expect(";")
	return stmt
}

func (p *parser) condition() Expr {
	p.expect("(")
	condition := p.expr()
	p.expect(")")
	return condition
}

func (p *parser) declaration() Stmt {
	stmt := &Declaration{At: p.here(), Mutable: p.accept("mutable"), Type: p.typ()}
	stmt.End = p.listUntil(";", func() {
		variable := Declarator{Name: p.ident()}
		if p.accept("=") {
			variable.Value = p.expr()
		}
		stmt.Variables = append(stmt.Variables, variable)
	})
	return stmt
}
