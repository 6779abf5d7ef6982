// Package project finds SPL on disk: toolkits, their namespaces, the main composites, and the models
// of operators and functions that are written in C++ or Java.
//
// Load reads an Estate, whose files are parsed once and never changed. Each application then gets
// a Program: its own view of the estate, which says what toolkit serves a namespace.
package project

import (
	"embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Program is the set of toolkits that one application sees. It serves one goroutine.
type Program struct {
	// Toolkits are those that are always in view, starting with the application's own.
	Toolkits []*Toolkit
	// URL says where the running application will find a place.
	URL func(Place) string

	// estate offers the toolkits that are in view only for a namespace that needs them.
	estate     *Estate
	chosen     map[string]*Toolkit
	conflicts  map[*Toolkit]*diag.Diagnostic
	namespaces map[string]*Namespace
	used       []*Toolkit
}

// Used returns the toolkits, other than its own, in which the application has found a name so far.
func (p *Program) Used() []*Toolkit { return p.used }

// Conflicts reports each toolkit that was used though its version is not one that was asked for.
func (p *Program) Conflicts() []*diag.Diagnostic {
	var found []*diag.Diagnostic
	for _, toolkit := range p.used {
		if d := p.conflicts[toolkit]; d != nil {
			found = append(found, d)
		}
		if own := p.Toolkits[0]; own.garbled.Source != nil && p.estate.hasOtherVersion(toolkit) {
			found = append(found, new(diag.List).Errorf(own.garbled, "toolkit-version",
				"this file cannot be read, so it is not known which version of `%s` is meant", toolkit.Title()))
		}
	}
	return found
}

func (p *Program) use(toolkit *Toolkit) {
	if toolkit != p.Toolkits[0] && !slices.Contains(p.used, toolkit) {
		p.used = append(p.used, toolkit)
	}
}

// ScopeOf returns an empty file of a namespace, in which to resolve the names of a model's prototypes.
func (p *Program) ScopeOf(namespace string) *File {
	n := p.Namespace(namespace)
	if n.scope == nil {
		n.scope = newFile(&syntax.File{Source: &diag.Source{}, Header: syntax.Header{Namespace: namespace}}, p.Toolkits[0])
	}
	return n.scope
}

// Namespace is what the toolkits define under one name. Of several toolkits that define a name,
// the first is meant, except that functions overload each other.
type Namespace struct {
	Files []*File

	program *Program
	builtin *File
	parts   []*part
	scope   *File
}

// Namespace returns the namespace with that name. It is empty if no toolkit has it.
func (p *Program) Namespace(name string) *Namespace {
	if known := p.namespaces[name]; known != nil {
		return known
	}
	n := &Namespace{program: p}
	if parse := builtinFiles()[name]; parse != nil {
		n.builtin = parse()
		n.Files = []*File{n.builtin}
	}
	add := func(toolkits []*Toolkit) {
		for _, toolkit := range toolkits {
			if part := toolkit.part(name); !part.empty() {
				n.parts, n.Files = append(n.parts, part), append(n.Files, part.files...)
			}
		}
	}
	add(p.Toolkits)
	if p.estate != nil && !isStandard(name) {
		add(p.offered(name, n.parts != nil))
	}
	if p.namespaces == nil {
		p.namespaces = map[string]*Namespace{}
	}
	p.namespaces[name] = n
	return n
}

// isStandard tells the namespaces of IBM's standard toolkit, which is built in and never read from disk.
func isStandard(namespace string) bool {
	return namespace == "spl" || strings.HasPrefix(namespace, "spl.")
}

// Exists reports whether anything is defined in the namespace, if only by a model.
func (n *Namespace) Exists() bool { return n.builtin != nil || n.parts != nil }

// Lookup returns what the namespace's SPL defines under a name. A built-in definition hides all others.
func (n *Namespace) Lookup(name string) []Def {
	if n.builtin != nil && n.builtin.defs[name] != nil {
		return n.builtin.defs[name]
	}
	var defs []Def
	for _, part := range n.parts {
		if found := part.defs[name]; found != nil && defs == nil {
			defs = slices.Clip(found)
			n.program.use(part.toolkit)
		} else if found != nil && found[0].Function != nil && slices.Contains(n.program.Toolkits, part.toolkit) {
			defs = append(defs, found...)
		}
	}
	return defs
}

// Operator returns the model of a primitive operator, or nil.
func (n *Namespace) Operator(name string) *Operator {
	for _, part := range n.parts {
		if operator := part.natives().operators[name]; operator != nil {
			n.program.use(part.toolkit)
			return operator
		}
	}
	return nil
}

// Functions returns the overloads of a native function.
func (n *Namespace) Functions(name string) []Function {
	for _, part := range n.parts {
		if functions := part.natives().functions[name]; functions != nil {
			n.program.use(part.toolkit)
			return functions
		}
	}
	return nil
}

// ModelErrors reports the namespace's models that cannot be read, and so define nothing.
func (n *Namespace) ModelErrors() []*diag.Diagnostic {
	var found []*diag.Diagnostic
	for _, part := range n.parts {
		found = append(found, part.natives().errors...)
	}
	return found
}

// Names returns every name that the namespace's SPL defines.
func (n *Namespace) Names() []string {
	var names []string
	for _, file := range n.Files {
		names = slices.AppendSeq(names, maps.Keys(file.defs))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NativeNames returns the names of the namespace's primitive operators and native functions.
func (n *Namespace) NativeNames() []string {
	var names []string
	for _, part := range n.parts {
		names = slices.AppendSeq(names, maps.Keys(part.natives().operators))
		names = slices.AppendSeq(names, maps.Keys(part.natives().functions))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

//go:embed builtin/*.spl
var builtinSources embed.FS

// builtinFiles has our own SPL, one file for each namespace and named after it.
var builtinFiles = sync.OnceValue(func() map[string]func() *File {
	files := map[string]func() *File{}
	entries, _ := builtinSources.ReadDir("builtin")
	for _, entry := range entries {
		files[strings.TrimSuffix(entry.Name(), ".spl")] = sync.OnceValue(func() *File {
			name := "builtin/" + entry.Name()
			text, _ := builtinSources.ReadFile(name)
			return newFile(syntax.Parse(name, name, string(text)), &Toolkit{})
		})
	}
	return files
})
