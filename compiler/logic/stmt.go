package logic

import (
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// Stmts writes statements.
func (b *Body) Stmts(stmts []*code.Stmt) {
	outer := b.Pos
	for i, stmt := range stmts {
		if stmt.Pos.Source != nil {
			b.Pos = stmt.Pos
		}
		b.Comment(stmt.Comments...)
		rest := stmts[i+1:]
		if written := stmt.Kind == code.If && b.shareLookup(stmt, rest) || b.gatherKeys(stmt, rest); !written {
			b.stmt(stmt)
		}
	}
	b.Pos = outer
}

func (b *Body) stmt(stmt *code.Stmt) {
	switch stmt.Kind {
	case code.Declare:
		b.declare(stmt.Var, stmt.Expr)
	case code.Evaluate:
		b.evaluate(stmt.Expr)
	case code.Block:
		b.Open("")
		b.Stmts(stmt.Body)
		b.Close()
	case code.If:
		b.ifChain(stmt)
	case code.While:
		b.Open("while ($0)", b.Expr(stmt.Expr))
		b.loopBody(stmt, b.Task || stmt.Expr.Contains(isShutdownTest))
	case code.For:
		b.forLoop(stmt)
	case code.Break, code.Continue:
		b.Line(string(stmt.Kind))
	case code.Return:
		b.returns(stmt.Expr)
	}
}

func isShutdownTest(e *code.Expr) bool {
	return e.Op == code.Builtin && e.Name == "spl.utility::isShutdown"
}

func (b *Body) declare(v *code.Var, written *code.Expr) {
	p := b.Program
	value, keyword := b.firstValue(v, written), "const"
	if p.ownership.boxed[v] {
		value = js.Object(js.Field{Name: "value", Value: value})
	} else if p.ownership.reassigned[v] {
		keyword = "let"
	}
	if v.Storage == code.State {
		p.state[v] = js.Name(p.Global(v.Name))
		b.Line(keyword+" $0 = $1", p.state[v], value)
		return
	}
	b.vars[v] = js.Name(b.Local(v.Name))
	b.Line(keyword+" $0 = $1", b.vars[v], value)
}

// firstValue writes what a variable starts as. A state variable that is only ever changed in place is
// copied before anything else can keep it, so it may be a map of a special kind.
func (b *Body) firstValue(v *code.Var, written *code.Expr) js.Expr {
	p := b.Program
	isEmpty := written.Op == code.Default || written.Op == code.Map && len(written.Args) == 0
	if v.Storage == code.State && isEmpty && p.Depth(v) > 0 && !p.ownership.reassigned[v] {
		if value, ok := p.FlatMap(v.Type); ok {
			return value
		}
	}
	return b.Owned(written, p.Depth(v))
}

// StateOf returns the JavaScript variable of a state variable that has been declared.
func (p *Program) StateOf(v *code.Var) js.Expr { return p.state[v] }

func (b *Body) evaluate(e *code.Expr) {
	switch e.Op {
	case code.Assign, code.Update, code.Increment, code.PostStep:
		b.Do(b.change(e, false))
	case code.Submit:
		b.Submit(e)
	case code.Conditional:
		b.ifChain(&code.Stmt{Expr: e.Args[0], Body: []*code.Stmt{{Kind: code.Evaluate, Expr: e.Args[1]}}, Else: []*code.Stmt{{Kind: code.Evaluate, Expr: e.Args[2]}}})
	default:
		b.Do(b.Expr(e))
	}
}

func (b *Body) ifChain(stmt *code.Stmt) {
	// The conditions come first, so that any temporaries of theirs are declared above the chain.
	chain, conditions := []*code.Stmt{stmt}, []js.Expr{b.Expr(stmt.Expr)}
	for len(stmt.Else) == 1 && stmt.Else[0].Kind == code.If && stmt.Else[0].Comments == nil {
		stmt = stmt.Else[0]
		chain, conditions = append(chain, stmt), append(conditions, b.Expr(stmt.Expr))
	}
	for i, link := range chain {
		if i == 0 {
			b.Open("if ($0)", conditions[i])
		} else {
			b.Pos = link.Pos
			b.Next("else if ($0)", conditions[i])
		}
		b.Stmts(link.Body)
	}
	if len(stmt.Else) > 0 {
		b.Next("else")
		b.Stmts(stmt.Else)
	}
	b.Close()
}

func (b *Body) loopBody(stmt *code.Stmt, givesWay bool) {
	if givesWay && b.Routine != nil {
		b.GiveWay()
	}
	b.loops++
	b.Stmts(stmt.Body)
	b.loops--
	b.Close()
}

func (b *Body) forLoop(stmt *code.Stmt) {
	e, givesWay := stmt.Expr, b.Task && b.loops == 0
	if e.Op == code.Builtin && e.Name == "spl.collection::range" && (len(e.Args) < 3 || e.Args[2].Op == code.Literal && e.Args[2].Value != int64(0)) {
		b.openRange(stmt.Var, e.Args)
		b.loopBody(stmt, givesWay)
		return
	}
	// SPL keeps a loop from changing the variable that it goes through, but not a part of another.
	elements := b.Expr(e)
	if e.Op != code.Variable && e.Type.Kind == schema.List {
		elements = b.Kept(e)
	}
	elements = b.Program.Elements(e.Type, elements)
	name := b.loopVariable(stmt.Var)
	if e.Op == code.Variable && e.Type.Kind == schema.List {
		// The variable is a window on an element, which may be changed once the loop is over.
		b.Program.ownership.depths[stmt.Var] = max(b.Program.depthAt(e)-1, 0)
	}
	b.Open("for (const $0 of $1)", name, elements)
	b.Adopt(1)
	b.loopBody(stmt, givesWay)
}

func (b *Body) loopVariable(v *code.Var) js.Expr {
	b.vars[v] = js.Name(b.Local(v.Name))
	return b.vars[v]
}

// openRange counts through a range without making its list. As on IBM Streams, a limit that is a
// plain variable is read again on each pass, and any other is evaluated once.
func (b *Body) openRange(v *code.Var, args []*code.Expr) {
	start, limit, step := js.Integer(0), args[min(len(args)-1, 1)], int64(1)
	if len(args) > 1 {
		start = b.Expr(args[0])
	}
	if len(args) > 2 {
		step = args[2].Value.(int64)
	}
	end := b.Expr(limit)
	if limit.Type.Kind == schema.List {
		end = js.Property(end, "length")
	}
	i := b.loopVariable(v)
	declarations, names := js.F("$0 = $1", i, start), []string{i.Text}
	if limit.Op != code.Literal && (limit.Op != code.Variable || limit.Type.Kind == schema.List) {
		names = append(names, b.Local("end"))
		declarations, end = js.F("$0, $1 = $2", declarations, names[1], end), js.Name(names[1])
	}
	test, advance := js.F("$0 < $1", i, end), js.F("$0++", i)
	if step != 1 {
		advance = js.F("$0 += $1", i, js.Integer(step))
	}
	if step < 0 {
		test = js.F("$0 > $1", i, end)
	}
	b.Open("for (let $0; $1; $2)", declarations.Text, test, advance)
	b.Adopt(len(names))
}

func (b *Body) returns(e *code.Expr) {
	if e == nil {
		b.Line("return")
	} else if root, _ := e.Root(); root.Op == code.Variable && root.Var.Storage == code.Local && root.Var.Mutable {
		// The variable ends here, so nothing can change its value any more.
		b.Line("return $0", b.Expr(e))
	} else {
		b.Line("return $0", b.Kept(e))
	}
}
