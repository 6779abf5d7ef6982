package project

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/spl/syntax"
)

// Application is a main composite.
type Application struct {
	// Def has no Definition if the file's errors keep us from reading the composite.
	Def
	// Name is the composite's own, without its namespace.
	Name string
}

// Qualified returns the name with its namespace.
func (a Application) Qualified() string { return qualify(a.File.Namespace, a.Name) }

// composites returns those of a file, and those that it has lost to its errors.
func (f *File) composites() []Application {
	var found []Application
	for _, definition := range f.Definitions {
		if definition.Composite != nil {
			found = append(found, Application{Def{File: f, Definition: definition}, definition.Name().Name})
		}
	}
	for _, name := range f.lostComposites() {
		found = append(found, Application{Def{File: f}, name})
	}
	return found
}

// couldBeMain passes a composite with no ports, unless it only holds types, or is offered to others
// with a parameter that they must give.
func (a Application) couldBeMain() bool {
	if a.Definition == nil {
		return true
	}
	c := a.Composite
	return len(c.Graph) > 0 && len(c.Inputs)+len(c.Outputs) == 0 && (!a.Public || !a.needsArgument())
}

func (a Application) needsArgument() bool {
	return a.Definition != nil && slices.ContainsFunc(a.Composite.Formals, func(f *syntax.Formal) bool { return f.Default == nil })
}

func (a Application) hasPorts() bool {
	return a.Definition != nil && len(a.Composite.Graph) > 0 && len(a.Composite.Inputs)+len(a.Composite.Outputs) > 0
}

func (a Application) needsInvoker() bool {
	return a.needsArgument() || a.hasPorts() && slices.ContainsFunc(a.Composite.Inputs, func(p *syntax.Port) bool { return p.Type == nil })
}

func (f *File) holdsApplication() bool {
	return slices.ContainsFunc(f.composites(), Application.couldBeMain)
}

// Named returns the composites that have a qualified name, of any kind.
func (e *Estate) Named(qualified string) []Application {
	var found []Application
	for _, file := range e.Files {
		for _, composite := range file.composites() {
			if composite.Qualified() == strings.TrimPrefix(qualified, "::") {
				found = append(found, composite)
			}
		}
	}
	return found
}

// Applications returns the composites with a graph and no ports that no other invokes.
func (e *Estate) Applications() []Application { return applications(e.Files, e.Program, false) }

// Outermost is Applications for the targets where a main composite may have ports.
func (e *Estate) Outermost() []Application { return applications(e.Files, e.Program, true) }

// Applications is Estate.Applications for a toolkit that stands alone.
func (t *Toolkit) Applications() []Application { return applications(t.Files, alone, false) }

// Outermost is Estate.Outermost for a toolkit that stands alone.
func (t *Toolkit) Outermost() []Application { return applications(t.Files, alone, true) }

func alone(t *Toolkit) *Program { return &Program{Toolkits: []*Toolkit{t}} }

// Uninvoked returns the composites with a graph that no other invokes: those that can be
// instantiated as they stand, and those that need an argument or the type of an input.
func (e *Estate) Uninvoked() (standing, needy []Application) {
	hasGraph := func(a Application) bool { return a.Definition != nil && len(a.Composite.Graph) > 0 }
	for _, composite := range uninvoked(e.Files, e.Program, true, hasGraph) {
		if composite.needsInvoker() {
			needy = append(needy, composite)
		} else {
			standing = append(standing, composite)
		}
	}
	return standing, needy
}

func applications(files []*File, programOf func(*Toolkit) *Program, ported bool) []Application {
	found := uninvoked(files, programOf, ported, func(a Application) bool { return a.couldBeMain() || ported && a.hasPorts() })
	// One that needs an argument, or the type of an input, cannot be main. If it is all there is, it was meant to be, and is told why not.
	if able := slices.DeleteFunc(slices.Clone(found), Application.needsInvoker); len(able) > 0 {
		return able
	}
	return found
}

func uninvoked(files []*File, programOf func(*Toolkit) *Program, ported bool, wanted func(Application) bool) []Application {
	invoked := map[*syntax.Definition]bool{}
	var found []Application
	for _, file := range files {
		for _, composite := range file.composites() {
			if wanted(composite) && !file.IsMixedMode() {
				found = append(found, composite)
			}
			if composite.Definition == nil {
				continue
			}
			for _, invocation := range composite.Composite.Graph {
				if !ported && len(invocation.Inputs)+len(invocation.Head.Outputs) > 0 {
					continue
				}
				for _, def := range meaning(invocation.Operator.Text, file, programOf) {
					// One that invokes itself stays, so that this is reported.
					invoked[def.Definition] = invoked[def.Definition] || def.Definition != composite.Definition
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(a Application) bool { return invoked[a.Definition] })
}

// meaning finds the SPL definitions of an operator's name as it is written in a file.
func meaning(written string, file *File, programOf func(*Toolkit) *Program) []Def {
	if own := file.Lookup(written); own != nil {
		return own
	}
	program := programOf(file.Toolkit)
	if namespace, name, qualified := strings.Cut(written, "::"); qualified {
		return program.Namespace(namespace).Lookup(name)
	}
	var named, wild []Def
	for _, use := range file.Uses {
		switch use.Name {
		case written:
			named = append(named, program.Namespace(use.Namespace).Lookup(written)...)
		case "*":
			wild = append(wild, program.Namespace(use.Namespace).Lookup(written)...)
		}
	}
	for _, level := range [][]Def{named, program.Namespace(file.Namespace).Lookup(written)} {
		if level != nil {
			return level
		}
	}
	return wild
}
