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
	if e.Op == code.Builtin && e.Name == "spl.collection::range" {
		b.openRange(stmt.Var, e)
		b.loopBody(stmt, givesWay)
		return
	}
	write := b.Expr
	if root, _ := e.Root(); root.Op == code.Variable && e.Type.Kind == schema.List {
		// As on IBM Streams, the loop goes through the list itself, and its variable is a window on an element.
		b.Program.ownership.depths[stmt.Var] = max(b.Program.depthAt(e)-1, 0)
	} else if e.Op == code.Builtin && e.Name == "spl.string::tokenize" && e.Type.Elem.Kind == schema.Rstring {
		write = b.eachToken
	} else if e.Type.Kind == schema.List {
		write = b.Kept
	}
	elements := b.Program.Elements(e.Type, write(e))
	b.Open("for (const $0 of $1)", b.loopVariable(stmt.Var), elements)
	b.Adopt(1)
	b.loopBody(stmt, givesWay)
}

// eachToken writes a call of tokenize that makes no list.
func (b *Body) eachToken(call *code.Expr) js.Expr {
	return js.F("new @tokenizing.Tokens($0, $1, $2)", b.Expr(call.Args[0]), b.Expr(call.Args[1]), b.Expr(call.Args[2]))
}

func (b *Body) loopVariable(v *code.Var) js.Expr {
	b.vars[v] = js.Name(b.Local(v.Name))
	return b.vars[v]
}

// openRange counts through a range without making its list. As on IBM Streams, a limit or a step
// that is a plain variable is read again on each pass, and any other is evaluated once.
func (b *Body) openRange(v *code.Var, call *code.Expr) {
	args, start := call.Args, js.Integer(0)
	if len(args) > 1 {
		start = b.Expr(args[0])
	}
	i := b.loopVariable(v)
	declarations := []js.Expr{js.F("$0 = $1", i, start)}
	declare := func(hint string, value js.Expr) js.Expr {
		name := js.Name(b.Local(hint))
		declarations = append(declarations, js.F("$0 = $1", name, value))
		return name
	}
	operand := func(hint string, e *code.Expr) js.Expr {
		switch {
		case e.Type.Kind == schema.List:
			return declare(hint, js.Property(b.Expr(e), "length"))
		case e.Op == code.Literal || e.Op == code.Variable:
			return b.Expr(e)
		}
		return declare(hint, b.Expr(e))
	}
	end := operand("end", args[min(len(args)-1, 1)])
	test, advance := js.F("$0 < $1", i, end), js.F("$0++", i)
	if len(args) > 2 && args[2].Value != int64(1) {
		step := operand("step", args[2])
		advance = js.F("$0 += $1", i, step)
		if known, _ := args[2].Value.(int64); known < 0 {
			test = js.F("$0 > $1", i, end)
		} else if known == 0 {
			rising := declare("rising", b.Program.At(call.Pos, js.F("@list.rises($0)", step)))
			test = js.F("$0 ? $1 : $2 > $3", rising, test, i, end)
		}
	}
	b.Open("for (let $0; $1; $2)", declarations, test, advance)
	b.Adopt(len(declarations))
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
