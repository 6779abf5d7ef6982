package check

import (
	"cmp"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

// join returns the type that both a and b can be promoted to, or nil. The only promotion is of a
// value or null to an optional, at any depth.
func join(a, b *schema.Type) *schema.Type {
	switch {
	case a == b || b == voidType:
		// Void stands for a call that is still untyped.
		return a
	case a == voidType:
		return b
	case a.Kind == schema.Null && b.Kind == schema.Optional:
		return b
	case a.Kind == schema.Null:
		return schema.OptionalOf(b)
	case b.Kind == schema.Null:
		return join(b, a)
	case a.Kind == schema.Optional || b.Kind == schema.Optional:
		if content := join(contentOf(a), contentOf(b)); content != nil {
			return schema.OptionalOf(content)
		}
	case a.Kind != b.Kind || a.Bound != b.Bound:
	case a.Kind == schema.Map:
		if key, value := join(a.Key, b.Key), join(a.Elem, b.Elem); key != nil && value != nil {
			return schema.MapOf(key, value).WithBound(a.Bound)
		}
	case a.IsCollection():
		if elem := join(a.Elem, b.Elem); elem != nil {
			return a.WithElem(elem)
		}
	case a.Kind == schema.Tuple && len(a.Attributes) == len(b.Attributes):
		var attributes []schema.Attribute
		for i, attribute := range a.Attributes {
			if attribute.Type = join(attribute.Type, b.Attributes[i].Type); attribute.Type == nil || attribute.Name != b.Attributes[i].Name {
				return nil
			}
			attributes = append(attributes, attribute)
		}
		return schema.TupleOf(attributes...)
	}
	return nil
}

func contentOf(t *schema.Type) *schema.Type {
	if t.Kind == schema.Optional {
		return t.Elem
	}
	return t
}

// promote gives e the type want if that needs no cast, or returns nil. It looks inside literals only.
func (s *scope) promote(e *code.Expr, want *schema.Type) *code.Expr {
	switch {
	case e.Type == want || e.Type.IsInvalid() || want.IsInvalid():
		return e
	case isUntyped(e):
		typed := *e
		typed.Type = want
		return &typed
	case join(e.Type, want) != want:
		return nil
	case e.Type.Kind == schema.Null:
		return &code.Expr{Op: code.Literal, Type: want, Pos: e.Pos, Constant: true}
	case want.Kind == schema.Optional && e.Type.Kind != schema.Optional:
		if content := s.promote(e, want.Elem); content != nil {
			return s.castTo(content, want)
		}
	case isConstruction(e):
		promoted, parts := *e, want.Parts()
		promoted.Type, promoted.Args = want, nil
		for i, arg := range e.Args {
			if arg = s.promote(arg, parts[i%len(parts)]); arg == nil {
				return nil
			}
			promoted.Args = append(promoted.Args, arg)
		}
		return &promoted
	}
	return nil
}

// require checks that e, written at pos, has the type that what must have.
func (s *scope) require(e *code.Expr, want *schema.Type, pos syntax.Pos, what string) *code.Expr {
	if promoted := s.promote(e, want); promoted != nil {
		return promoted
	}
	s.errorf(pos, "type-mismatch", "%s must be %s, but this is %s", what, want, e.Type).Hint(s.conversionHint(e.Type, want))
	return invalid()
}

func (s *scope) conversionHint(have, want *schema.Type) string {
	switch {
	case have.Kind == schema.Optional && have.Elem == want:
		return "unwrap it with `!`, or give a default with `?:`"
	case have.Kind == schema.Tuple && want.Kind == schema.Tuple:
		return tupleDifference(have, want)
	case castable(have, want):
		return "SPL never converts by itself; write a cast: `(" + want.Spell(s.typeNames) + ")`"
	}
	return ""
}

func tupleDifference(have, want *schema.Type) string {
	for _, attribute := range want.Attributes {
		switch t := have.Attribute(attribute.Name); {
		case t == nil:
			return "the attribute `" + attribute.Name + "` is missing"
		case join(t, attribute.Type) != attribute.Type:
			return "the attribute `" + attribute.Name + "` is " + t.String() + ", not " + attribute.Type.String()
		}
	}
	for _, attribute := range have.Attributes {
		if want.Index(attribute.Name) < 0 {
			return "the attribute `" + attribute.Name + "` is one too many"
		}
	}
	return "the attributes are in another order"
}

// castable is the table of casts.
func castable(from, to *schema.Type) bool {
	switch {
	case from == to:
		return true
	case from.Kind == schema.Void:
		return false
	case to.Kind == schema.Optional:
		return from.Kind == schema.Null || castable(contentOf(from), to.Elem)
	case from.IsString() || to.IsString():
		return !from.Holds(schema.Null)
	case from.IsCollection() && from.Kind == to.Kind:
		for i, part := range from.Parts() {
			if target := to.Parts()[i]; part != target && (!contentOf(part).IsPrimitive() && part.Kind != schema.Null || !contentOf(target).IsPrimitive() || !castable(part, target)) {
				return false
			}
		}
		return true
	case from.Kind == schema.Tuple && to.Kind == schema.Tuple:
		for _, attribute := range to.Attributes {
			if t := from.Attribute(attribute.Name); t == nil || t != attribute.Type && (attribute.Type.Kind != schema.Optional || t != attribute.Type.Elem && t.Kind != schema.Null) {
				return false
			}
		}
		return true
	case to.IsComplex():
		return from.IsComplex() || from.Kind == schema.List && from.Elem.IsReal()
	}
	return from.IsReal() && to.IsReal() || castablePair(from, to) || castablePair(to, from)
}

// castablePair lists the casts that go both ways.
func castablePair(a, b *schema.Type) bool {
	return a.Kind == schema.Enum && b.IsIntegral() ||
		a.Kind == schema.Timestamp && b.Kind == schema.Float64 ||
		a.Kind == schema.Blob && b.Kind == schema.List && b.Elem.Kind == schema.Uint8 ||
		a.Kind == schema.XML && b.Is(schema.Tuple, schema.XML)
}

func (s *scope) castTo(e *code.Expr, to *schema.Type) *code.Expr {
	if e.Type == to {
		return e
	}
	if bounded := withBound(e, to); bounded != nil {
		return bounded
	}
	return s.fold(&code.Expr{Op: code.Cast, Type: to, Pos: e.Pos, Args: []*code.Expr{e}})
}

// cast checks an explicit cast, or the one that a declaration applies to its initializer.
func (s *scope) cast(written syntax.Expr, to *schema.Type, pos diag.Pos) *code.Expr {
	e := s.typed(written, to)
	if promoted := s.promote(e, to); promoted != nil {
		if to.IsInvalid() {
			return invalid()
		}
		return promoted
	}
	if to.IsCollection() {
		e = cmp.Or(s.promote(e, to.WithBound(0)), e)
	}
	if castable(e.Type, to) {
		return s.castTo(e, to)
	}
	d := s.errorAt(pos, "bad-cast", "%s cannot be cast to %s", e.Type, to)
	if e.Type.Kind == schema.Boolean && to.IsNumeric() {
		d.Hint("write `b ? 1 : 0`")
	}
	d.Hint(s.conversionHint(e.Type, to))
	return invalid()
}
