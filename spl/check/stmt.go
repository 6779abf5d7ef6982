package check

import (
	"maps"
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

// body is the function or the logic clause whose statements are being checked.
type body struct {
	function *code.Func
	// clause is state, onTuple, onPunct or onProcess.
	clause string
	loops  int
	// iterated counts, for a variable, the enclosing for loops that go through it.
	iterated map[*code.Var]int
	// blamed holds the unset variables that have drawn their error.
	unset, blamed unset
}

func newBody(function *code.Func, clause string) *body {
	return &body{function: function, clause: clause, iterated: map[*code.Var]int{}, unset: unset{}, blamed: unset{}}
}

func (b *body) enclosingFunction() *code.Func {
	if b == nil {
		return nil
	}
	return b.function
}

func (s *scope) variable(name syntax.Ident, t *schema.Type, storage code.Storage, mutable bool) *code.Var {
	v := &code.Var{Name: name.Name, Type: t, Storage: storage, Mutable: mutable, Pos: s.file.At(name.Pos)}
	s.declare(name, v)
	return v
}

// stmts checks a statement, or those of a block, in this very scope. The result is never nil.
func (s *scope) stmts(written syntax.Stmt) []*code.Stmt {
	stmts := []*code.Stmt{}
	block, ok := written.(*syntax.Block)
	if !ok {
		return append(stmts, s.commented(written)...)
	}
	for _, stmt := range block.Stmts {
		if local, ok := stmt.(*syntax.TypeStmt); ok {
			s.declareLocalEnums(local.Def.Type)
			s.declare(local.Def.Name, &alias{def: &local.Def, scope: s})
		}
	}
	for _, stmt := range block.Stmts {
		stmts = append(stmts, s.commented(stmt)...)
	}
	if comments := s.file.Comments.Above(block.End); comments != nil {
		stmts = append(stmts, &code.Stmt{Kind: code.Remark, Comments: comments})
	}
	// Variables that end here need no more tracking.
	for _, stmt := range stmts {
		delete(s.body.unset, stmt.Var)
	}
	return stmts
}

func (s *scope) commented(written syntax.Stmt) []*code.Stmt {
	stmts := s.stmt(written)
	comments := s.file.Comments.Above(written.Position())
	switch written := written.(type) {
	case *syntax.Simple:
		comments = append(comments, s.file.Comments.Beside(written.End)...)
	case *syntax.Declaration:
		comments = append(comments, s.file.Comments.Beside(written.End)...)
	}
	stmts[0].Comments = comments
	for _, stmt := range stmts {
		stmt.Pos = s.file.At(written.Position())
	}
	return stmts
}

// stmt returns at least one statement.
func (s *scope) stmt(written syntax.Stmt) []*code.Stmt {
	stmt := &code.Stmt{Kind: code.Remark}
	switch written := written.(type) {
	case *syntax.Declaration:
		return s.declaration(written)
	case *syntax.TypeStmt:
		if a, ok := s.names[written.Def.Name.Name].(*alias); ok {
			a.resolve()
		}
	case *syntax.Block:
		stmt.Kind, stmt.Body = code.Block, s.child().stmts(written)
	case *syntax.If:
		stmt.Kind, stmt.Expr = code.If, s.finish(s.condition(written.Condition))
		afterThen := s.body.branch(func() { stmt.Body = s.child().stmts(written.Then) })
		if written.Else != nil {
			stmt.Else = s.child().stmts(written.Else)
		}
		maps.Copy(s.body.unset, afterThen)
	case *syntax.While:
		stmt.Kind, stmt.Expr, stmt.Body = code.While, s.finish(s.condition(written.Condition)), s.child().loopBody(written.Body)
	case *syntax.For:
		stmt = s.forLoop(written)
	case *syntax.Simple:
		stmt = s.simple(written)
	}
	return []*code.Stmt{stmt}
}

func (s *scope) declaration(written *syntax.Declaration) []*code.Stmt {
	t, storage := s.typ(written.Type), code.Local
	if s.body.clause == "state" {
		storage = code.State
	}
	s.declareLocalEnums(written.Type)
	var stmts []*code.Stmt
	for _, declarator := range written.Variables {
		v := s.variable(declarator.Name, t, storage, written.Mutable)
		value := &code.Expr{Op: code.Default, Type: t, Pos: v.Pos, Constant: true}
		if declarator.Value != nil {
			value = s.finish(s.cast(declarator.Value, t, s.file.At(declarator.Value.Position())))
		} else if !written.Mutable {
			s.errorf(declarator.Name.Pos, "uninitialized", "`%s` is not `mutable`, so it needs a value here", v.Name)
		} else if storage == code.Local {
			s.body.unset[v] = true
		}
		if value.Contains(func(e *code.Expr) bool { return e.Var == v }) {
			s.errorf(declarator.Name.Pos, "uninitialized", "`%s` is used in its own initializer", v.Name)
		}
		stmts = append(stmts, &code.Stmt{Kind: code.Declare, Var: v, Expr: value})
	}
	return stmts
}

func (s *scope) loopBody(written syntax.Stmt) (stmts []*code.Stmt) {
	s.body.loops++
	s.body.branch(func() { stmts = s.stmts(written) })
	s.body.loops--
	return stmts
}

func (s *scope) forLoop(written *syntax.For) *code.Stmt {
	t, collection := s.typ(written.Type), s.finish(s.value(written.Collection))
	switch {
	case anyInvalid(collection) || t.IsInvalid():
	case !collection.Type.IsCollection():
		s.errorf(written.Collection.Position(), "type-mismatch", "`for` needs a list, a set or a map, but this is %s", collection.Type)
	case collection.Type.Parts()[0] != t:
		s.errorf(written.Name.Pos, "type-mismatch", "`%s` is declared %s, but going through %s gives %s",
			written.Name.Name, t, collection.Type, collection.Type.Parts()[0])
	}
	// IBM's compiler protects the variable through subscripts, but not through attributes.
	root := collection
	for root.Op == code.Index {
		root = root.Args[0]
	}
	if root.Op == code.Variable {
		s.body.iterated[root.Var]++
		defer func() { s.body.iterated[root.Var]-- }()
	}
	inner := s.child()
	inner.declareLocalEnums(written.Type)
	v := inner.variable(written.Name, t, code.Local, false)
	return &code.Stmt{Kind: code.For, Var: v, Expr: collection, Body: inner.loopBody(written.Body)}
}

func (s *scope) simple(written *syntax.Simple) *code.Stmt {
	switch written.Keyword {
	case "":
		e := s.finish(s.expr(written.Value))
		if anyInvalid(e) {
			// The faulty statement may have been the one to assign.
			clear(s.body.unset)
		}
		if e.Op == code.Default {
			return &code.Stmt{Kind: code.Remark}
		}
		return &code.Stmt{Kind: code.Evaluate, Expr: e}
	case "return":
		return &code.Stmt{Kind: code.Return, Expr: s.returned(written)}
	}
	if s.body.loops == 0 {
		s.errorf(written.Pos, "misplaced", "`%s` must be inside a loop", written.Keyword)
	}
	return &code.Stmt{Kind: code.StmtKind(written.Keyword)}
}

func (s *scope) returned(written *syntax.Simple) *code.Expr {
	want := voidType
	if f := s.body.function; f != nil {
		want = f.Result
	}
	switch {
	case written.Value == nil && want == voidType:
		return nil
	case written.Value == nil:
		return s.fail(written.Pos, "type-mismatch", "`return` needs a value of type %s here", want)
	case want == voidType:
		return s.fail(written.Pos, "type-mismatch", "`return` takes no value here")
	}
	return s.finish(s.require(s.value(written.Value), want, written.Value.Position(), "the result"))
}

// onlyDeclarations reports whether statements declare variables and do nothing else.
func onlyDeclarations(stmts []*code.Stmt) bool {
	return !slices.ContainsFunc(stmts, func(stmt *code.Stmt) bool { return stmt.Kind != code.Declare && stmt.Kind != code.Remark })
}
