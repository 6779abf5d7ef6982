package logic

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// SPL asks `k in m` and then reads m[k], often several times. Here the test fetches the value, and
// the reads use that, up to the first thing that could change the key or replace the entry.

// lookup is a test of whether a map has a key.
type lookup struct {
	*Body
	table, key *code.Expr
	negated    bool
	// reads are the uses of table[key] that are sure to give what the test found.
	reads []*code.Expr
}

// lookupIn returns the test that a condition begins with, if there is one.
func (b *Body) lookupIn(condition *code.Expr) (l *lookup, test *code.Expr) {
	l, test = &lookup{Body: b}, condition
	for test.Op == code.Binary && test.Name == "&&" {
		test = test.Args[0]
	}
	e := test
	if l.negated = e == condition && e.Op == code.Unary && e.Name == "!"; l.negated {
		e = e.Args[0]
	}
	switch {
	case e.Op == code.In:
		l.key, l.table = e.Args[0], e.Args[1]
	case e.Op == code.Builtin && e.Name == "spl.collection::has":
		l.table, l.key = e.Args[0], e.Args[1]
	default:
		return nil, nil
	}
	if b.Substitute != nil || l.table.Type.Kind != schema.Map || !isPath(l.table) || !isPath(l.key) {
		return nil, nil
	}
	return l, test
}

// isPath reports whether e only reads variables and parts of them.
func isPath(e *code.Expr) bool {
	return !e.Contains(func(part *code.Expr) bool {
		return !slices.Contains([]code.Op{code.Variable, code.Attribute, code.Literal, code.Index, code.Tuple}, part.Op)
	})
}

func (l *lookup) isEntry(e *code.Expr) bool {
	return e.Op == code.Index && code.Equal(e.Args[0], l.table) && code.Equal(e.Args[1], l.key)
}

// dependsOn reports whether the table or the key is found through a variable that passes the test.
func (l *lookup) dependsOn(test func(*code.Var) bool) bool {
	return mentions(l.table, test) || mentions(l.key, test)
}

func mentions(e *code.Expr, test func(*code.Var) bool) bool {
	return e.Contains(func(part *code.Expr) bool { return part.Op == code.Variable && test(part.Var) })
}

// spoils reports whether e itself, leaving aside its operands, may change what table[key] stands for.
func (l *lookup) spoils(e *code.Expr) bool {
	if e.Op == code.Submit || e.Op == code.Call && e.Func.Stateful || e.Op == code.Builtin && waits(e) {
		// Other operators run. They may come back to this one, or change a tuple that it lends.
		return l.dependsOn(func(v *code.Var) bool {
			return v.Storage == code.State && l.Program.hasFeedback || v.Storage != code.State && l.Program.ownership.depths[v] == Deep
		})
	}
	return slices.ContainsFunc(e.Changes(), func(place *code.Expr) bool {
		root, _ := place.Root()
		same := func(v *code.Var) bool { return v == root.Var }
		return l.dependsOn(same) && (mentions(l.key, same) || !l.isInsideEntry(place, e.Op == code.Call || e.Op == code.Builtin))
	})
}

// isInsideEntry reports whether changing a place leaves the entry the object that it is.
func (l *lookup) isInsideEntry(place *code.Expr, isArgument bool) bool {
	inside := isArgument && place.Type.IsContainer()
	for ; place.Op == code.Attribute || place.Op == code.Index || place.Op == code.Unwrap; place = place.Args[0] {
		if l.isEntry(place) {
			return inside && !l.table.Contains(func(part *code.Expr) bool { return part.Op == code.Index && !isPlainKey(part.Args[1]) })
		}
		inside = inside || place.Args[0].Type.IsContainer()
	}
	return false
}

// isPlainKey reports whether a key is not itself looked up, perhaps in the entry that is changing.
func isPlainKey(key *code.Expr) bool {
	return !key.Contains(func(part *code.Expr) bool { return part.Op == code.Index })
}

func waits(e *code.Expr) bool {
	template, _ := templateOf(e)
	return strings.HasPrefix(template, "#wait ")
}

// followExpr gathers the reads in e, and reports whether the value found is still good after it.
func (l *lookup) followExpr(e *code.Expr) bool {
	if e == nil {
		return true
	}
	if slices.ContainsFunc(e.Args, func(arg *code.Expr) bool { return arg.Contains(l.spoils) }) {
		return false
	}
	e.Walk(func(part *code.Expr) {
		if l.isEntry(part) && (e.Op != code.Assign || part != e.Args[0]) {
			l.reads = append(l.reads, part)
		}
	})
	return !l.spoils(e)
}

// follow is followExpr for statements.
func (l *lookup) follow(stmts []*code.Stmt) bool {
	for _, stmt := range stmts {
		if stmt.Kind == code.While || stmt.Kind == code.For {
			spoiled := false
			code.WalkExprs([]*code.Stmt{stmt}, func(e *code.Expr) { spoiled = spoiled || l.spoils(e) })
			if spoiled {
				return false
			}
		}
		if !l.followExpr(stmt.Expr) {
			return false
		}
		if then, otherwise := l.follow(stmt.Body), l.follow(stmt.Else); !then || !otherwise {
			return false
		}
	}
	return true
}

// fetch declares the variable for the value, and makes the reads use it.
func (l *lookup) fetch(declare func(string, js.Expr) js.Expr) js.Expr {
	hint := "found"
	if l.table.Op == code.Variable {
		hint = js.Camel(l.table.Var.Name, "entry")
	}
	found := declare(hint, js.F("$0.get($1)", l.Expr(l.table), l.Expr(l.key)))
	for _, read := range l.reads {
		l.known[read] = found
	}
	return found
}

// shareLookup prepares an if statement that tests for a key, given the statements after it.
// It reports whether it has also written the statement.
func (b *Body) shareLookup(stmt *code.Stmt, rest []*code.Stmt) bool {
	l, test := b.lookupIn(stmt.Expr)
	if l == nil {
		return false
	}
	if value := l.supplied(stmt); value != nil {
		if l.follow(rest); len(l.reads) == 0 {
			return false
		}
		found := l.fetch(b.Let)
		b.Open("if ($0 === undefined)", found)
		b.Comment(stmt.Body[0].Comments...)
		b.Line("$0 = $1", found, b.Owned(value, b.Program.depthAt(stmt.Body[0].Expr.Args[0])))
		b.Line("$0.set($1, $2)", b.Expr(l.table), b.Kept(l.key), found)
		b.Close()
		return true
	}
	comparison := "$0 !== undefined"
	if l.negated {
		comparison = "$0 === undefined"
		if l.follow(stmt.Else) && leaves(stmt.Body) {
			l.follow(rest)
		}
	} else if l.followExpr(stmt.Expr) {
		l.follow(stmt.Body)
	}
	if len(l.reads) > 0 {
		b.known[test] = js.F(comparison, l.fetch(b.Const))
	}
	return false
}

// supplied returns v, if the statement is `if (!(k in m)) m[k] = v;`.
func (l *lookup) supplied(stmt *code.Stmt) *code.Expr {
	if !l.negated || len(stmt.Else) > 0 || len(stmt.Body) != 1 || stmt.Body[0].Kind != code.Evaluate {
		return nil
	}
	// A bounded map may be full, and a NaN is never found again.
	if t := l.table.Type; t.Bound > 0 || t.Key.Holds(schema.Float32, schema.Float64, schema.Decimal32, schema.Decimal64, schema.Decimal128, schema.Complex32, schema.Complex64) {
		return nil
	}
	e := stmt.Body[0].Expr
	if e.Op != code.Assign || !l.isEntry(e.Args[0]) || showsNewKey(e) || e.Args[1].Contains(l.spoils) ||
		!isPlainKey(l.key) || !isPlainKey(l.table) {
		return nil
	}
	root, _ := l.table.Root()
	if mentions(l.key, func(v *code.Var) bool { return v == root.Var }) {
		return nil
	}
	return e.Args[1]
}

func leaves(stmts []*code.Stmt) bool {
	return len(stmts) > 0 && slices.Contains([]code.StmtKind{code.Return, code.Break, code.Continue}, stmts[len(stmts)-1].Kind)
}

// lookupOrElse writes `k in m ? m[k] : other` with one lookup.
func (b *Body) lookupOrElse(e *code.Expr) (js.Expr, bool) {
	l, test := b.lookupIn(e.Args[0])
	if l == nil || l.negated || test != e.Args[0] || !l.isEntry(e.Args[1]) || e.Type.Kind == schema.Optional {
		return js.Expr{}, false
	}
	return js.F("$0.get($1) ?? $2", b.Expr(l.table), b.Expr(l.key), b.Expr(e.Args[2])), true
}

// hasFeedback reports whether a tuple that an operator submits could lead to a call of that operator.
func hasFeedback(flow *pipes.Flow) bool {
	waiting, next := map[int]int{}, map[int][]int{}
	for _, link := range flow.Links {
		waiting[link.To.Node]++
		next[link.From.Node] = append(next[link.From.Node], link.To.Node)
	}
	var sorted []int
	for _, node := range flow.Nodes {
		if node.Kind == "spl.adapter::Import" || node.Subgraph != nil && hasFeedback(node.Subgraph) {
			return true
		}
		if waiting[node.ID] == 0 {
			sorted = append(sorted, node.ID)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for _, id := range next[sorted[i]] {
			if waiting[id]--; waiting[id] == 0 {
				sorted = append(sorted, id)
			}
		}
	}
	return len(sorted) < len(flow.Nodes)
}
