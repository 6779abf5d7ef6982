package check

import (
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

func (s *scope) name(e *syntax.Name) *code.Expr {
	if found := s.findValue(e); found != nil {
		return found
	}
	if s.operator != nil && e.Namespace == "" && slices.ContainsFunc(s.operator.inputs, func(p *port) bool { return p.Type.Kind == schema.Invalid }) {
		// The name may be an attribute of the faulty type.
		return invalid()
	}
	if s.lenient {
		return s.symbol(e.String(), e.Pos)
	}
	if s.operator != nil && e.Namespace == "" {
		if found := s.outputAsValue(e); found != nil {
			return found
		}
		for _, p := range s.operator.inputs {
			if p.Type.Index(e.Name) >= 0 || slices.Contains(p.names, e.Name) {
				return s.fail(e.Pos, "no-tuple-here", "`%s` cannot be used here, because no tuple of `%s` is being processed", e.Name, p.Name)
			}
		}
	}
	s.undefined("variable or attribute", e.Namespace, e.Name, e.Pos, symbol.isEnumValue)
	return invalid()
}

// symbol is a word whose meaning belongs to an operator.
func (s *scope) symbol(name string, pos syntax.Pos) *code.Expr {
	return &code.Expr{Op: code.Symbol, Type: voidType, Name: name, Pos: s.file.At(pos)}
}

// findValue returns the value that a name refers to, or nil.
func (s *scope) findValue(e *syntax.Name) *code.Expr {
	if e.Name[0] == '$' {
		return s.valueArgument(e)
	}
	if e.Namespace == "" {
		if found := s.nearValue(e); found != nil {
			return found
		}
	}
	if y, ok := s.global(e.Namespace, e.Name, e.Pos, symbol.isEnumValue); ok {
		s.globalAlias(y.def).resolve()
		return s.literal(enumType(y.def.Enum), e.Name, e.Pos)
	}
	return nil
}

func (s *scope) nearValue(e *syntax.Name) *code.Expr {
	for level := s; level != nil; level = level.parent {
		switch entity := level.names[e.Name].(type) {
		case *code.Var:
			return s.read(entity, e.Pos)
		case enumValue:
			return s.literal(entity.Type, e.Name, e.Pos)
		}
		if found := s.portValue(level, e); found != nil {
			return found
		}
	}
	for from := s; from != nil && from.instance != nil; from = from.site {
		if value, ok := from.instance.names[e.Name].(enumValue); ok {
			return s.literal(value.Type, e.Name, e.Pos)
		}
		// An argument may name its author's stream, which the composite knows by a port's name.
		if stream := from.stream(e.Name); stream != nil {
			for _, p := range s.visiblePorts() {
				if slices.ContainsFunc(p.streams, stream.feeds) {
					return s.read(p.Tuple, e.Pos)
				}
			}
		}
	}
	return nil
}

// portValue looks among the attributes and the names of the ports that one level makes visible.
func (s *scope) portValue(level *scope, e *syntax.Name) *code.Expr {
	var owners []*port
	for _, p := range level.ports {
		if p.Type.Index(e.Name) >= 0 {
			owners = append(owners, p)
		}
	}
	if len(owners) > 0 {
		if state, ok := level.local(e.Name).(*code.Var); ok && state.Storage == code.State {
			return s.fail(e.Pos, "ambiguous-name", "`%s` is both a state variable and an attribute of `%s`", e.Name, owners[0].Name)
		}
		if len(owners) > 1 {
			return s.fail(e.Pos, "ambiguous-name", "`%s` could be `%s.%[1]s` or `%[3]s.%[1]s`", e.Name, owners[0].Name, owners[1].Name)
		}
		return s.read(owners[0].Tuple, e.Pos).Select(e.Name)
	}
	for _, p := range level.ports {
		if slices.Contains(p.names, e.Name) {
			return s.read(p.Tuple, e.Pos)
		}
	}
	return nil
}

func (s *scope) read(v *code.Var, pos syntax.Pos) *code.Expr {
	e := v.Read()
	e.Pos = s.file.At(pos)
	return e
}

func (s *scope) selector(e *syntax.Selector) *code.Expr {
	switch name, qualified := s.attributeArgument(e.Name, e.Pos); {
	case name == "":
		return invalid()
	case qualified:
		// As on IBM Streams, the tuple that the argument names takes the place of the subject.
		return s.valueArgument(&syntax.Name{At: e.At, Name: e.Name})
	case name != e.Name:
		e = &syntax.Selector{At: e.At, Subject: e.Subject, Name: name}
	}
	if value := s.qualifiedEnumValue(e); value != nil {
		return value
	}
	subject := s.expr(e.Subject)
	switch t := subject.Type; {
	case subject.Op == code.Symbol:
		return s.symbol(subject.Name+"."+e.Name, e.Pos)
	case t.Index(e.Name) >= 0:
		return s.node(code.Attribute, e.Name, t.Attribute(e.Name), e.Pos, subject)
	case t.Kind == schema.Tuple:
		s.errorf(e.Pos, "undefined-name", "%s has no attribute `%s`", t, e.Name).Hint(diag.Suggest(e.Name, "attributes", t.Names()))
	case t.Kind == schema.Optional:
		s.errorf(e.Pos, "type-mismatch", "%s may be null, so it has no attributes", t).Hint("unwrap it first: `(x!)." + e.Name + "`")
	case !t.IsInvalid():
		s.errorf(e.Pos, "type-mismatch", "only a tuple has attributes, but this is %s", t)
	}
	return invalid()
}

// qualifiedEnumValue resolves Type.value, Composite.value and Composite.Type.value, or gives nil.
func (s *scope) qualifiedEnumValue(e *syntax.Selector) *code.Expr {
	holder := asTypeName(e.Subject)
	if holder == nil {
		return nil
	}
	if holder.Name[0] == '$' {
		if arg := s.findArgument(holder.Name); arg == nil || arg.formal.Mode != "type" {
			return nil
		}
	} else if s.findValue(&syntax.Name{At: holder.At, Namespace: holder.Namespace, Name: holder.Name}) != nil {
		return nil
	}
	var enums []*schema.Type
	if t := s.findType(holder); t != nil && t.Kind == schema.Enum {
		enums = []*schema.Type{t}
	} else if statics := s.staticsOf(holder.Namespace, holder.Name, holder.Pos); statics != nil && holder.Member == "" {
		for _, def := range statics.Def.Composite.Types {
			for _, enum := range syntax.Enums(def.Type) {
				if def.Static {
					enums = append(enums, enumType(enum))
				}
			}
		}
	} else {
		return nil
	}
	var values []string
	for _, enum := range enums {
		if values = append(values, enum.Values...); slices.Contains(enum.Values, e.Name) {
			return s.literal(enum, e.Name, e.Pos)
		}
	}
	s.errorf(e.Pos, "undefined-name", "`%s` has no enum value `%s`", holder.Name, e.Name).Hint(diag.Suggest(e.Name, "values", values))
	return invalid()
}
