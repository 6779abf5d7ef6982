package check

import (
	"math"
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// alias is a named type, resolved when first needed, because definitions come in any order.
type alias struct {
	def       *syntax.TypeDef
	scope     *scope
	resolved  *schema.Type
	resolving bool
}

func (a *alias) resolve() *schema.Type {
	switch {
	case a.resolved != nil:
	case a.resolving:
		a.scope.errorf(a.def.Name.Pos, "recursive-type", "the type `%s` is defined in terms of itself", a.def.Name.Name)
		return invalidType
	default:
		a.resolving = true
		a.resolved = a.scope.typ(a.def.Type)
		a.scope.nameType(a.def.Name.Name, a.resolved)
	}
	return a.resolved
}

// nameType remembers the first name of a tuple or enum, for messages and for generated code.
func (c *Checker) nameType(name string, t *schema.Type) {
	if _, named := c.typeNames[t]; !named && name != "" && t.Is(schema.Tuple, schema.Enum) && !t.IsInvalid() {
		c.typeNames[t] = name
		c.Graph.Types = append(c.Graph.Types, pipes.NamedType{Name: name, Type: t})
	}
}

func (c *Checker) globalAlias(def project.Def) *alias {
	if c.aliases[def.Type] == nil {
		c.aliases[def.Type] = &alias{def: def.Type, scope: c.fileScope(def.File)}
	}
	return c.aliases[def.Type]
}

func enumType(enum *syntax.EnumType) *schema.Type {
	var values []string
	for _, value := range enum.Values {
		values = append(values, value.Name)
	}
	return schema.EnumOf(values...)
}

func (s *scope) typ(written syntax.Type) *schema.Type {
	if !s.spend(written.Position()) {
		return invalidType
	}
	t := s.anyType(written)
	if t.Size() > maxTypeSize || t.Height() > syntax.MaxNesting {
		s.errorf(written.Position(), "limit", "this type has more than %d parts, or nests more than %d deep", maxTypeSize, syntax.MaxNesting)
		return invalidType
	}
	return t
}

func (s *scope) anyType(t syntax.Type) *schema.Type {
	switch t := t.(type) {
	case *syntax.TypeName:
		if found := s.findType(t); found != nil {
			return found
		}
		s.undefinedType(t)
		return invalidType
	case *syntax.EnumType:
		for i, value := range t.Values {
			if slices.Index(enumType(t).Values, value.Name) < i {
				s.errorf(value.Pos, "duplicate-name", "the enum has two values named `%s`", value.Name)
			}
		}
		return enumType(t)
	case *syntax.TupleType:
		return s.tupleType(t)
	}
	return s.builtinType(t.(*syntax.BuiltinType))
}

func (s *scope) builtinType(t *syntax.BuiltinType) *schema.Type {
	s.warnOfSchema(t)
	var args []*schema.Type
	for _, arg := range t.Args {
		args = append(args, s.typ(arg))
	}
	result := constructType(t, args)
	if t.Word == "optional" && args[0].Kind == schema.Optional {
		s.errorf(t.Pos, "bad-type", "an optional cannot hold another optional")
		return invalidType
	}
	if t.Bound == nil {
		return result
	}
	bound := s.expr(t.Bound)
	if n, ok := bound.Value.(int64); ok && 0 < n && n <= math.MaxUint32 {
		return result.WithBound(int(n))
	}
	if !anyInvalid(bound) {
		s.errorf(t.Bound.Position(), "bad-type", "a bound must be a constant whole number above 0")
	}
	return invalidType
}

// constructType gives the unbounded type that a word makes of its arguments.
func constructType(t *syntax.BuiltinType, args []*schema.Type) *schema.Type {
	switch kind := schema.KindNamed(t.Word); kind {
	case schema.List:
		return schema.ListOf(args[0])
	case schema.Set:
		return schema.SetOf(args[0])
	case schema.Map:
		return schema.MapOf(args[0], args[1])
	case schema.Optional:
		return schema.OptionalOf(args[0])
	case schema.XML:
		return schema.XMLOf(t.Schema)
	default:
		return schema.Of(kind)
	}
}

func (s *scope) tupleType(t *syntax.TupleType) *schema.Type {
	var attributes []schema.Attribute
	seen := map[string]*schema.Type{}
	for _, attribute := range t.Attributes {
		if seen[attribute.Name.Name] != nil {
			s.errorf(attribute.Name.Pos, "duplicate-name", "the tuple has two attributes named `%s`", attribute.Name.Name)
			continue
		}
		seen[attribute.Name.Name] = s.typ(attribute.Type)
		attributes = append(attributes, schema.Attribute{Name: attribute.Name.Name, Type: seen[attribute.Name.Name]})
	}
	for _, part := range t.Extends {
		base := s.typ(part)
		if base.Kind != schema.Tuple {
			if !base.IsInvalid() {
				s.errorf(part.Position(), "bad-type", "a tuple type is needed here, but this is %s", base)
			}
			return invalidType
		}
		for _, attribute := range base.Attributes {
			switch earlier := seen[attribute.Name]; {
			case earlier == nil:
				attributes, seen[attribute.Name] = append(attributes, attribute), attribute.Type
			case earlier != attribute.Type && !earlier.IsInvalid() && !attribute.Type.IsInvalid():
				s.errorf(part.Position(), "bad-type", "the attribute `%s` is %s here, but %s before", attribute.Name, attribute.Type, earlier)
			}
		}
	}
	return schema.TupleOf(attributes...)
}

// findType returns the type that a name refers to, or nil.
func (s *scope) findType(t *syntax.TypeName) *schema.Type {
	if t.Name[0] == '$' {
		return s.typeArgument(t)
	}
	if t.Member != "" {
		if holder := s.staticsOf(t.Namespace, t.Name, t.Pos); holder != nil {
			if a, ok := holder.names[t.Member].(*alias); ok && a.def.Static {
				return a.resolve()
			}
		}
		return nil
	}
	if t.Namespace == "" {
		if found := s.nearType(t.Name, t.Pos); found != nil {
			return found
		}
	}
	if y, ok := s.global(t.Namespace, t.Name, t.Pos, symbol.isType); ok {
		return s.globalAlias(y.def).resolve()
	}
	if s.site != nil {
		return s.site.findType(t)
	}
	return nil
}

// nearType looks for a type among the local ones, the operator's ports, and the composite's names.
func (s *scope) nearType(name string, pos syntax.Pos) *schema.Type {
	if s.site == nil {
		for level := s; level != nil; level = level.parent {
			if a, ok := level.names[name].(*alias); ok {
				return a.resolve()
			}
		}
		if t := s.operator.portType(name); t != nil {
			return t
		}
	}
	if s.instance != nil {
		if stream := s.stream(name); stream != nil && (!stream.resolving || s.instance.names[name] == nil) {
			return stream.typeAt(s, pos)
		}
		if a, ok := s.instance.names[name].(*alias); ok {
			if s.static && !a.def.Static {
				s.errorf(pos, "bad-type", "`%s` is not `static`, so a static type cannot be made of it", name)
			}
			return a.resolve()
		}
	}
	return nil
}

func (s *scope) undefinedType(t *syntax.TypeName) {
	holder := s.staticsOf(t.Namespace, t.Name, t.Pos)
	if holder == nil || t.Member == "" {
		s.undefined("type", t.Namespace, t.Name, t.Pos, symbol.isType)
		return
	}
	var statics []string
	for _, def := range holder.Def.Composite.Types {
		if def.Static {
			statics = append(statics, def.Name.Name)
		}
	}
	s.errorf(t.Pos, "undefined-name", "`%s` has no static type named `%s`", t.Name, t.Member).
		Hint(diag.Suggest(t.Member, "static types", statics))
}

// staticsOf returns the types of the composite with that name, apart from any invocation, or nil.
func (s *scope) staticsOf(namespace, name string, pos syntax.Pos) *Instance {
	y, ok := s.global(namespace, name, pos, symbol.isComposite)
	if !ok {
		return nil
	}
	if s.statics[y.def.Composite] == nil {
		s.statics[y.def.Composite] = s.newInstance(y.def, "", nil)
	}
	return s.statics[y.def.Composite]
}

// asTypeName reads an expression as the name of a type, which the parser cannot tell apart.
func asTypeName(e syntax.Expr) *syntax.TypeName {
	switch e := e.(type) {
	case *syntax.Name:
		return &syntax.TypeName{At: e.At, Namespace: e.Namespace, Name: e.Name}
	case *syntax.Selector:
		if t := asTypeName(e.Subject); t != nil && t.Member == "" {
			t.Member = e.Name
			return t
		}
	}
	return nil
}

// actualType reads the value of a parameter as a type.
func (s *scope) actualType(actual *syntax.Actual) *schema.Type {
	if actual.Type != nil {
		return s.typ(actual.Type)
	}
	if name := asTypeName(actual.Values[0]); name != nil && len(actual.Values) == 1 {
		return s.typ(name)
	}
	s.errorf(actual.Pos, "bad-argument", "a type is needed here")
	return invalidType
}

func typeValue(t *schema.Type, pos diag.Pos) *code.Expr {
	return &code.Expr{Op: code.TypeValue, Type: t, Pos: pos}
}
