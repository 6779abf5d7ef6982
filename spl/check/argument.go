package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

// argument is what a composite parameter stands for in one instance: a piece of syntax, checked
// anew at each use.
type argument struct {
	formal *syntax.Formal
	// actual is nil if the argument is missing, which has been reported.
	actual *syntax.Actual
	// author is the instance in whose text actual stands, and owner the one that has the parameter.
	author, owner *Instance
	// aliases holds the streams that the invocation names with `as`.
	aliases map[string]*Stream
}

func (s *scope) findArgument(name string) *argument {
	if s.instance == nil {
		return nil
	}
	return s.instance.arguments[name]
}

// argument returns the parameter with that name, if it has one of the modes and a value.
func (s *scope) argument(name string, pos syntax.Pos, modes ...string) *argument {
	arg := s.findArgument(name)
	switch {
	case arg == nil:
		d := s.errorf(pos, "undefined-name", "there is no composite parameter named `%s`", name)
		if s.instance != nil {
			d.Hint(diag.Suggest(name, "parameters", slices.Sorted(maps.Keys(s.instance.arguments))))
		}
	case !slices.Contains(modes, arg.formal.Mode):
		s.errorf(pos, "bad-argument", "`%s` has the mode %s, but %s is needed here", name, arg.formal.Mode, diag.Alternatives(modes))
	case arg.actual != nil:
		return arg
	}
	return nil
}

// inside returns the scope of an argument's text when it is used from s.
func (s *scope) inside(arg *argument) *scope {
	inner := s.child()
	inner.file, inner.instance, inner.site, inner.aliases = arg.author.Def.File, arg.author, s, arg.aliases
	return inner
}

// stream returns the stream of the instance that goes by a name here, or nil.
func (s *scope) stream(name string) *Stream { return cmp.Or(s.aliases[name], s.instance.streams[name]) }

// expandArgument follows parameters to the single expression that e stands for, with its scope.
func (s *scope) expandArgument(e syntax.Expr) (*scope, syntax.Expr) {
	if name, ok := e.(*syntax.Name); ok {
		if arg := s.findArgument(name.Name); arg != nil && arg.actual != nil && len(arg.actual.Values) == 1 && arg.formal.Type == nil {
			return s.inside(arg).expandArgument(arg.actual.Values[0])
		}
	}
	return s, e
}

// scoped is an expression with the scope in which to check it.
type scoped struct {
	*scope
	syntax.Expr
}

// spread replaces each parameter that stands for several values by those values.
func (s *scope) spread(values []syntax.Expr) []scoped {
	var all []scoped
	for _, value := range values {
		from, e := s.expandArgument(value)
		if name, ok := e.(*syntax.Name); ok {
			if arg := from.findArgument(name.Name); arg != nil && arg.actual != nil && len(arg.actual.Values) > 1 {
				all = append(all, from.inside(arg).spread(arg.actual.Values)...)
				continue
			}
		}
		all = append(all, scoped{from, e})
	}
	return all
}

func (s *scope) valueArgument(e *syntax.Name) *code.Expr {
	arg := s.argument(e.Name, e.Pos, "expression", "attribute")
	if arg == nil {
		return invalid()
	}
	inner := s.inside(arg)
	if len(arg.actual.Values) != 1 {
		return inner.fail(arg.actual.Pos, "bad-argument", "`%s` must be one expression", e.Name)
	}
	written := arg.actual.Values[0]
	if arg.formal.Type != nil {
		want := arg.owner.scope.typ(arg.formal.Type)
		return inner.require(inner.typed(written, want), want, written.Position(), "`"+e.Name+"`")
	}
	value := inner.expr(written)
	if arg.formal.Mode == "attribute" && !anyInvalid(value) && !isInputAttribute(value) {
		return inner.fail(written.Position(), "bad-argument", "`%s` must be an attribute of an input stream", e.Name)
	}
	return value
}

// attributeArgument follows a name that is a parameter to that of the attribute it stands for, or to "".
// It also reports whether the argument says whose attribute that is, as In.price does.
func (s *scope) attributeArgument(name string, pos syntax.Pos) (attribute string, qualified bool) {
	if name[0] != '$' {
		return name, false
	}
	arg := s.argument(name, pos, "attribute", "expression")
	if arg == nil {
		return "", false
	}
	inner := s.inside(arg)
	if len(arg.actual.Values) == 1 {
		switch actual := arg.actual.Values[0].(type) {
		case *syntax.Name:
			return inner.attributeArgument(actual.Name, actual.Pos)
		case *syntax.Selector:
			attribute, _ = inner.attributeArgument(actual.Name, actual.Pos)
			return attribute, true
		}
	}
	inner.errorf(arg.actual.Pos, "bad-argument", "`%s` must be the name of an attribute", name)
	return "", false
}

func isInputAttribute(e *code.Expr) bool {
	root, _ := e.Root()
	return e.Op == code.Attribute && root.Var != nil && root.Var.Storage == code.Input
}

func (s *scope) typeArgument(t *syntax.TypeName) *schema.Type {
	arg := s.argument(t.Name, t.Pos, "type")
	if arg == nil {
		return invalidType
	}
	return s.inside(arg).actualType(arg.actual)
}

// nameArgument follows a function or operator parameter to the name that it stands for, or to nil.
func (s *scope) nameArgument(name *syntax.Name, mode string) (*syntax.Name, *scope) {
	if name.Name[0] != '$' {
		return name, s
	}
	arg := s.argument(name.Name, name.Pos, mode)
	if arg == nil {
		return nil, s
	}
	if len(arg.actual.Values) == 1 {
		if actual, ok := arg.actual.Values[0].(*syntax.Name); ok {
			return s.inside(arg).nameArgument(actual, mode)
		}
	}
	s.inside(arg).errorf(arg.actual.Pos, "bad-argument", "`%s` must be the name of a %s", name.Name, mode)
	return nil, s
}

// functionArgument returns the name that a call means, and the scopes from which to look it up.
// IBM looks up a function argument from the composite's file, and not from its author's.
func (s *scope) functionArgument(written *syntax.Name) (*syntax.Name, []*scope) {
	name, author := s.nameArgument(written, "function")
	homes := []*scope{s}
	if author != s {
		homes = append(homes, author)
	}
	for site := s.site; site != nil; site = site.site {
		homes = append(homes, site)
	}
	return name, homes
}

// checkLiteralArgument checks the type of an argument that means the same everywhere, even if nothing uses it.
func (in *Instance) checkLiteralArgument(formal *syntax.Formal) {
	if actual := in.arguments[formal.Name].actual; formal.Type != nil && actual != nil && len(actual.Values) == 1 {
		switch actual.Values[0].(type) {
		case *syntax.Number, *syntax.String, *syntax.Word:
			in.scope.valueArgument(&syntax.Name{At: syntax.At{Pos: formal.Pos}, Name: formal.Name})
		}
	}
}
