package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

// expr checks an expression. Its constants keep their full precision until finish is called.
func (s *scope) expr(e syntax.Expr) *code.Expr {
	if !s.spend(e.Position()) {
		return invalid()
	}
	if isEmptyLiteral(e) {
		return s.emptyLiteral(e, nil)
	}
	switch e := e.(type) {
	case *syntax.Name:
		return s.name(e)
	case *syntax.Number:
		return s.number(e)
	case *syntax.String:
		return s.stringLiteral(e)
	case *syntax.Word:
		return s.word(e)
	case *syntax.ListLiteral:
		return s.listLiteral(e)
	case *syntax.CurlyLiteral:
		return s.curlyLiteral(e)
	case *syntax.Prefix:
		return s.prefix(e)
	case *syntax.Postfix:
		return s.postfix(e)
	case *syntax.Infix:
		return s.infix(e)
	case *syntax.Conditional:
		return s.conditional(e)
	case *syntax.Cast:
		return s.explicitCast(e)
	case *syntax.Call:
		return s.call(e)
	case *syntax.Selector:
		return s.selector(e)
	case *syntax.Subscript:
		return s.subscript(e)
	}
	return s.slice(e.(*syntax.Slice))
}

// value checks an expression that must have a value.
func (s *scope) value(written syntax.Expr) *code.Expr {
	e := s.expr(written)
	if givesNothing(e) && !s.lenient {
		return s.fail(written.Position(), "type-mismatch", "a value is needed here, but this gives none")
	}
	return e
}

func givesNothing(e *code.Expr) bool { return e.Type == voidType && !isUntyped(e) }

func (s *scope) values(written []syntax.Expr) []*code.Expr {
	values := make([]*code.Expr, len(written))
	for i, e := range written {
		values[i] = s.value(e)
	}
	return values
}

// typed checks an expression in one of the places that give [] and {} a type.
func (s *scope) typed(written syntax.Expr, want *schema.Type) *code.Expr {
	if from, e := s.expandArgument(written); isEmptyLiteral(e) {
		return from.emptyLiteral(e, want)
	}
	return s.value(written)
}

// finish completes an expression that is not part of a larger one.
func (s *scope) finish(e *code.Expr) *code.Expr {
	if anyInvalid(e) {
		return e
	}
	if !s.lenient && !s.requireTypedNulls(e) {
		return invalid()
	}
	s.enterNatives(e)
	s.checkEffects(e)
	s.checkUnset(e)
	return s.settle(e)
}

// requireTypedNulls reports a null to which nothing has given an optional type.
func (s *scope) requireTypedNulls(e *code.Expr) bool {
	switch {
	case e == nil || e.Op == code.Cast && e.Args[0].Type.Holds(schema.Null):
		return true
	case e.Type.Kind == schema.Null:
		s.errorAt(e.Pos, "untyped-literal", "`null` has no type here").Hint("give it one with a cast, as in `(optional<int32>)null`")
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *code.Expr) bool { return !s.requireTypedNulls(arg) })
}

func (s *scope) condition(written syntax.Expr) *code.Expr {
	return s.require(s.value(written), booleanType, written.Position(), "a condition")
}

func (s *scope) conditional(e *syntax.Conditional) *code.Expr {
	condition := s.condition(e.Condition)
	written, branches := []syntax.Expr{e.Then, e.Else}, []*code.Expr{s.expr(e.Then), s.expr(e.Else)}
	if !s.lenient && !anyInvalid(branches...) && givesNothing(branches[0]) != givesNothing(branches[1]) {
		return s.fail(e.Pos, "type-mismatch", "one branch of `?` gives a value, and the other none")
	}
	t := s.unify(branches, written, "branches of `?`")
	if anyInvalid(condition) || t.IsInvalid() {
		return invalid()
	}
	return s.node(code.Conditional, "", t, e.Pos, condition, branches[0], branches[1])
}

func (s *scope) explicitCast(e *syntax.Cast) *code.Expr {
	if name, ok := e.Type.(*syntax.TypeName); ok && name.Name[0] != '$' && s.findType(name) == nil &&
		s.findValue(&syntax.Name{At: name.At, Namespace: name.Namespace, Name: name.Name}) != nil {
		s.errorf(e.Pos, "bad-cast", "SPL reads this as a cast, but `%s` is not a type", name.Name).Hint("leave out the parentheses")
		return invalid()
	}
	return s.cast(e.Operand, s.typ(e.Type), s.file.At(e.Pos))
}

func (s *scope) subscript(e *syntax.Subscript) *code.Expr {
	subject := s.value(e.Subject)
	t := subject.Type
	if t.Kind == schema.Map {
		key := s.require(s.value(e.Index), t.Key, e.Index.Position(), "the key")
		return s.node(code.Index, "", t.Elem, e.Pos, subject, key)
	}
	if anyInvalid(subject) {
		s.value(e.Index)
		return subject
	}
	index := s.index(e.Index)
	switch {
	case anyInvalid(index):
		return invalid()
	case t == voidType && s.lenient:
		return &code.Expr{Op: code.Index, Type: voidType, Pos: s.file.At(e.Pos), Args: []*code.Expr{subject, index}}
	case isUntyped(subject):
		return s.failUntyped(subject)
	case subject.Op == code.Variable && subject.Var.Storage == code.Input:
		return s.history(subject, index, e.Index.Position())
	case t.Kind == schema.List:
		return s.node(code.Index, "", t.Elem, e.Pos, subject, index)
	case t.IsString():
		return s.node(code.Index, "", t, e.Pos, subject, index)
	case t.Kind == schema.Blob:
		return s.node(code.Index, "", schema.Of(schema.Uint8), e.Pos, subject, index)
	}
	return s.fail(e.Pos, "type-mismatch", "only a list, a map, a string or a blob takes a subscript, but this is %s", t)
}

// maxHistory is how far back In[n] may look.
const maxHistory = 1 << 20

func (s *scope) history(tuple, distance *code.Expr, pos syntax.Pos) *code.Expr {
	n, ok := distance.Value.(int64)
	switch {
	case !ok || n < 0 || n > maxHistory:
		return s.fail(pos, "bad-history", "the distance into a port's history must be a constant from 0 to %d", maxHistory)
	case n == 0:
		return tuple
	}
	return &code.Expr{Op: code.History, Type: tuple.Type, Pos: tuple.Pos, Var: tuple.Var, Number: int(n)}
}

func (s *scope) index(written syntax.Expr) *code.Expr {
	if written == nil {
		return nil
	}
	index := s.value(written)
	if !index.Type.IsIntegral() && !anyInvalid(index) {
		return s.fail(written.Position(), "type-mismatch", "an index must be an integer, but this is %s", index.Type)
	}
	return index
}

func (s *scope) slice(e *syntax.Slice) *code.Expr {
	subject := s.value(e.Subject)
	if t := subject.Type; !anyInvalid(subject) && !t.Is(schema.List, schema.Rstring, schema.Ustring, schema.Blob) {
		return s.fail(e.Pos, "type-mismatch", "only a list, a string or a blob can be sliced, but this is %s", t)
	}
	from, to := s.index(e.From), s.index(e.To)
	switch t := subject.Type; {
	case anyInvalid(subject, from, to):
		return invalid()
	case from != nil && to != nil && from.Type != to.Type:
		return s.fail(e.Pos, "type-mismatch", "the bounds of a slice must have one type, but these are %s and %s", from.Type, to.Type)
	case t.Kind == schema.Rstring && from == nil && to != nil:
		s.warnf(e.Pos, "ibm-slip", "on IBM Streams `s[:n]` gives only n-1 bytes, and so does the converted code").Hint("write `s[0:n]` for n bytes")
	}
	return s.node(code.Slice, "", subject.Type, e.Pos, subject, from, to)
}
