// Package project finds SPL on disk: toolkits, their namespaces, and the main composites.
package project

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/spl2js/spl2js/spl/syntax"
)

// File is a parsed file of a toolkit.
type File struct {
	*syntax.File
	Toolkit *Toolkit
	defs    map[string][]Def
}

// Def is something that a name can refer to at the top level of a file.
type Def struct {
	File *File
	*syntax.Definition
	// Enum is set if the name is not the definition's own, but a value of this enum within it.
	Enum *syntax.EnumType
}

// Qualified returns the definition's name with its namespace.
func (d Def) Qualified() string {
	return (&syntax.Name{Namespace: d.File.Namespace, Name: d.Name().Name}).String()
}

func newFile(parsed *syntax.File, toolkit *Toolkit) *File {
	file := &File{parsed, toolkit, map[string][]Def{}}
	for _, definition := range parsed.Definitions {
		name := definition.Name().Name
		file.defs[name] = append(file.defs[name], Def{file, definition, nil})
		if definition.Type == nil {
			continue
		}
		for _, enum := range syntax.Enums(definition.Type.Type) {
			for _, value := range enum.Values {
				file.defs[value.Name] = append(file.defs[value.Name], Def{file, definition, enum})
			}
		}
	}
	return file
}

// Lookup returns what the file defines under a name.
func (f *File) Lookup(name string) []Def { return f.defs[name] }

// Namespace is what the files of one namespace define together.
type Namespace struct {
	Files []*File
	defs  map[string][]Def
}

// Lookup returns what the namespace defines under a name.
func (n *Namespace) Lookup(name string) []Def { return n.defs[name] }

// Names returns every name that the namespace defines.
func (n *Namespace) Names() []string {
	var names []string
	for name := range n.defs {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Program is the set of toolkits that an application sees. It is safe for concurrent use.
type Program struct {
	// Toolkits starts with the application's own.
	Toolkits []*Toolkit
	// Relocate gives the URL, relative to the module, of the copy of a place. If nil, the original is used.
	Relocate   func(Place) string
	namespaces sync.Map
}

// Namespace returns the namespace with that name. It has no files if no toolkit has it.
func (p *Program) Namespace(name string) *Namespace {
	if known, ok := p.namespaces.Load(name); ok {
		return known.(*Namespace)
	}
	namespace := &Namespace{defs: map[string][]Def{}}
	if name == "spl" {
		namespace.Files = []*File{standardTypes()}
	} else {
		for _, toolkit := range p.Toolkits {
			namespace.Files = append(namespace.Files, toolkit.filesOf(name)...)
		}
	}
	for _, file := range namespace.Files {
		for defined, defs := range file.defs {
			namespace.defs[defined] = append(namespace.defs[defined], defs...)
		}
	}
	known, _ := p.namespaces.LoadOrStore(name, namespace)
	return known.(*Namespace)
}

//go:embed standard.spl
var standardSource string

var standardTypes = sync.OnceValue(func() *File {
	return newFile(syntax.Parse("spl/standard.spl", "spl/standard.spl", standardSource), &Toolkit{})
})
