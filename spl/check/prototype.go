package check

import (
	"slices"
	"sync"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

var prototypes sync.Map

// prototype parses a signature once. One from a toolkit's model that does not parse fits no call.
func prototype(signature string) *syntax.Prototype {
	if known, ok := prototypes.Load(signature); ok {
		return known.(*syntax.Prototype)
	}
	parsed, err := syntax.ParsePrototype(signature)
	if err != nil {
		parsed = &syntax.Prototype{}
	}
	prototypes.Store(signature, parsed)
	return parsed
}

// unifier matches the parameters of a prototype against the types of arguments.
type unifier struct {
	*syntax.Prototype
	// scope resolves the type names that are not variables.
	scope  *scope
	types  map[string]*schema.Type
	bounds map[string]int
}

// instantiate returns the call of a signature with these arguments, or nil if they do not fit.
// The names in the signature are those of a namespace.
func (s *scope) instantiate(namespace, signature string, args []*code.Expr) *code.Expr {
	p := prototype(signature)
	if p.Name == "" || len(p.Params) != len(args) {
		return nil
	}
	u := &unifier{p, s.fileScope(s.Program.ScopeOf(namespace)), map[string]*schema.Type{}, map[string]int{}}
	call := &code.Expr{Type: voidType, Overload: &code.Overload{Signature: signature, Types: u.types}}
	for i, param := range p.Params {
		arg := args[i]
		if !u.unify(param.Type, arg.Type) {
			// The parameter may have become an optional through an earlier argument.
			want := u.substitute(param.Type)
			if want == nil || param.Mutable {
				return nil
			}
			if arg = s.promote(arg, want); arg == nil {
				return nil
			}
		}
		if call.Args = append(call.Args, arg); param.Mutable {
			call.Overload.Mutable = append(call.Overload.Mutable, i)
		}
	}
	if p.Result != nil {
		if call.Type = u.substitute(p.Result); call.Type == nil {
			return nil
		}
	}
	return call
}

func (u *unifier) generic(pattern syntax.Type) *syntax.Generic {
	if name, ok := pattern.(*syntax.TypeName); ok {
		if i := slices.IndexFunc(u.Generics, func(g *syntax.Generic) bool { return g.Name == name.Name }); i >= 0 {
			return u.Generics[i]
		}
	}
	return nil
}

func (u *unifier) unify(pattern syntax.Type, t *schema.Type) bool {
	if g := u.generic(pattern); g != nil {
		if u.types[g.Name] == nil && t.Satisfies(g.Constraint) {
			u.types[g.Name] = t
		}
		return u.types[g.Name] == t
	}
	written, ok := pattern.(*syntax.BuiltinType)
	if !ok {
		return u.scope.typ(pattern) == t
	}
	if t.Kind.String() != written.Word || (t.Bound > 0) != (written.Bound != nil) {
		return false
	}
	if name, ok := written.Bound.(*syntax.Name); ok && u.bounds[name.Name] == 0 {
		u.bounds[name.Name] = t.Bound
	}
	for i, arg := range written.Args {
		if !u.unify(arg, t.Parts()[i]) {
			return false
		}
	}
	return u.substitute(pattern) == t
}

// substitute returns the type that a pattern stands for, or nil while it has unbound variables.
func (u *unifier) substitute(pattern syntax.Type) *schema.Type {
	if g := u.generic(pattern); g != nil {
		return u.types[g.Name]
	}
	written, ok := pattern.(*syntax.BuiltinType)
	if !ok {
		return u.scope.typ(pattern)
	}
	var args []*schema.Type
	for _, arg := range written.Args {
		if args = append(args, u.substitute(arg)); args[len(args)-1] == nil {
			return nil
		}
	}
	if name, ok := written.Bound.(*syntax.Name); ok {
		return constructType(written, args).WithBound(u.bounds[name.Name])
	}
	if written.Bound != nil {
		return u.scope.typ(written)
	}
	return constructType(written, args)
}
