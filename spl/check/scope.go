package check

import (
	"maps"
	"slices"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// scope is the context of a piece of syntax. A name is looked for in the chain of parents, then
// in the instance, then from the file.
type scope struct {
	*Checker
	parent *scope
	names  entities
	// ports are the inputs whose tuples and attributes this level makes visible.
	ports []*port

	file     *project.File
	instance *Instance
	// site is set within the argument of a composite parameter: it is where the parameter is used.
	// The parents are then the site's, but file and instance are those of the argument's author.
	site *scope
	// aliases is set with site: it holds those of the invocation that gives the argument.
	aliases  map[string]*Stream
	operator *invocation
	body     *body
	// lenient turns unknown names into symbols, for operators whose model is not known.
	lenient bool
	// unreached is set to the right of a constant that decides && or ||, where nothing is folded.
	unreached bool
	// static is set in the definition of a static type, which is the same for all instances.
	static bool
	// outputFunctions allows calls to the operator's own functions.
	outputFunctions bool
}

// entities maps a name to a *code.Var, an *alias, an enumValue or a *Stream.
type entities map[string]any

type enumValue struct{ *schema.Type }

func (c *Checker) fileScope(file *project.File) *scope { return &scope{Checker: c, file: file} }

func (s *scope) child() *scope {
	child := *s
	child.parent, child.names, child.ports = s, nil, nil
	return &child
}

func (s *scope) withPorts(ports ...*port) *scope {
	child := s.child()
	child.ports = ports
	return child
}

func (s *scope) outermostSite() *scope {
	for s.site != nil {
		s = s.site
	}
	return s
}

func (s *scope) declare(name syntax.Ident, entity any) {
	if s.names == nil {
		s.names = entities{}
	}
	s.declareIn(s.names, name, entity)
}

func (s *scope) declareIn(names entities, name syntax.Ident, entity any) {
	previous, taken := names[name.Name]
	if !taken || previous == entity {
		names[name.Name] = entity
		return
	}
	d := s.errorf(name.Pos, "duplicate-name", "`%s` is already declared in this scope", name.Name)
	if variable, ok := previous.(*code.Var); ok {
		d.See(variable.Pos, "the first `%s`", name.Name)
	}
}

// declareEnums enters the values of every enum written in a type.
func (s *scope) declareEnums(names entities, t syntax.Type) {
	for _, enum := range syntax.Enums(t) {
		for _, value := range enum.Values {
			s.declareIn(names, value, enumValue{enumType(enum)})
		}
	}
}

func (s *scope) declareLocalEnums(t syntax.Type) {
	if s.names == nil {
		s.names = entities{}
	}
	s.declareEnums(s.names, t)
}

// visiblePorts returns the inputs whose tuples can be read here.
func (s *scope) visiblePorts() []*port {
	for ; s != nil; s = s.parent {
		if s.ports != nil {
			return s.ports
		}
	}
	return nil
}

// local returns what the chain of parents declares under a name, leaving ports aside.
func (s *scope) local(name string) any {
	for ; s != nil; s = s.parent {
		if entity, ok := s.names[name]; ok {
			return entity
		}
	}
	return nil
}

// localNames lists the variables, attributes and other names near by, for suggestions.
func (s *scope) localNames() []string {
	var names []string
	if s.instance != nil {
		names = slices.AppendSeq(names, maps.Keys(s.instance.names))
	}
	for ; s != nil; s = s.parent {
		names = slices.AppendSeq(names, maps.Keys(s.names))
		for _, p := range s.ports {
			names = append(append(names, p.names...), p.Type.Names()...)
		}
	}
	return names
}
