// Package runtime embeds the ES modules that generated code imports.
package runtime

import (
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed adapters/*.mjs app/*.mjs builtins/*.mjs formats/*.mjs json/*.mjs kafka/*.mjs links/*.mjs operators/*.mjs pipes/*.mjs
//go:embed recovery/*.mjs regex/*.mjs targets/*.mjs threads/*.mjs time/*.mjs topology/*.mjs values/*.mjs xml/*.mjs package.json
var files embed.FS

// paths says where each module lies. Its name is unique among all the folders.
var paths = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	found, _ := fs.Glob(files, "*/*.mjs")
	for _, file := range found {
		byName[NameOf(file)] = file
	}
	return byName
})

// NameOf returns the name of the module at a path or a relative specifier.
func NameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".mjs") }

// Modules returns the names of all modules.
var Modules = sync.OnceValue(func() []string { return slices.Clip(slices.Sorted(maps.Keys(paths()))) })

// Module is one file of the runtime.
type Module struct {
	// Path is where it lies below the runtime's folder.
	Name, Path, Text string
	exports          map[string]bool
	imports          []string
}

var modules sync.Map

// Find returns the module with that name, or nil.
func Find(name string) *Module {
	if known, ok := modules.Load(name); ok {
		return known.(*Module)
	}
	text, err := files.ReadFile(paths()[name])
	if err != nil {
		return nil
	}
	m := &Module{Name: name, Path: paths()[name], Text: string(text), exports: map[string]bool{}}
	for line := range strings.Lines(m.Text) {
		m.scan(line)
	}
	modules.Store(name, m)
	return m
}

// scan reads a line of our own modules, in which each export is a declaration at the margin.
func (m *Module) scan(line string) {
	if declaration, ok := strings.CutPrefix(line, "export "); ok {
		_, rest, _ := strings.Cut(strings.TrimPrefix(declaration, "async "), " ")
		m.exports[rest[:max(strings.IndexAny(rest, " (;"), 0)]] = true
	}
	_, specifier, found := strings.Cut(line, `await import("`)
	for _, loader := range []string{`require("./`, `new Worker(new URL("./`} {
		if _, file, loads := strings.Cut(line, loader); loads {
			specifier, found = "./"+file, true
		}
	}
	if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "} from ") {
		_, specifier, found = strings.Cut(line, `"`)
	}
	if found {
		m.imports = append(m.imports, specifier[:strings.IndexByte(specifier, '"')])
	}
}

// Exports reports whether the module exports a name.
func (m *Module) Exports(name string) bool { return m != nil && m.exports[name] }

// Closure returns the named modules with all that they import, and the npm packages that these
// need, each with its pinned version.
func Closure(names []string) ([]*Module, map[string]string) {
	found, packages := map[string]*Module{}, map[string]string{}
	var visit func(name string)
	visit = func(name string) {
		if found[name] != nil {
			return
		}
		found[name] = Find(name)
		for _, specifier := range found[name].imports {
			if strings.HasPrefix(specifier, ".") {
				visit(NameOf(specifier))
			}
			for dependency, version := range pinned() {
				if specifier == dependency || strings.HasPrefix(specifier, dependency+"/") {
					packages[dependency] = version
				}
			}
		}
	}
	for _, name := range names {
		visit(name)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *Module) int { return strings.Compare(a.Name, b.Name) }), packages
}

var pinned = sync.OnceValue(func() map[string]string {
	var manifest struct{ Dependencies map[string]string }
	text, _ := files.ReadFile("package.json")
	if err := json.Unmarshal(text, &manifest); err != nil {
		panic(err)
	}
	return manifest.Dependencies
})
