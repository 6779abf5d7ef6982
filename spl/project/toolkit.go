package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Toolkit is a tree of SPL files and models. An application's project is one too.
type Toolkit struct {
	// Root is the folder, as the user would write it.
	Root string
	Info
	// Files leaves out those that were not asked for, if only part of the toolkit was.
	Files []*File

	// folder is Root, made absolute.
	folder string
	// marked is set if there is an info.xml or a toolkit.xml.
	marked bool
	// garbled is the place of a description that cannot be read.
	garbled diag.Pos
	// onPath is set if the toolkit path names the toolkit or the folder that it lies directly in.
	onPath bool
	// hasApplications is set if there is a composite that could be a main one.
	hasApplications bool
	// estate is set if only part of the toolkit was asked for. The rest is read when needed.
	estate *Estate
	// models has the paths of the XML models, by namespace.
	models map[string][]string
	// described has what Java sources and then toolkit.xml say, which is second to the XML models.
	described []*natives
	parts     sync.Map
}

// FromText returns a toolkit of one file, which reads nothing from disk.
func FromText(name, text string) *Toolkit {
	toolkit := &Toolkit{}
	toolkit.Files = []*File{newFile(syntax.Parse(name, name, text), toolkit)}
	return toolkit
}

// Title is the toolkit's name, or else that of its folder.
func (t *Toolkit) Title() string {
	if t.Name != "" {
		return t.Name
	}
	return filepath.Base(t.folder)
}

// part is one toolkit's share of a namespace.
type part struct {
	toolkit    *Toolkit
	files      []*File
	defs       map[string][]Def
	hasNatives bool
	natives    func() *natives
}

func (p *part) empty() bool { return p.files == nil && !p.hasNatives }

func (t *Toolkit) part(namespace string) *part {
	once, ok := t.parts.Load(namespace)
	if !ok {
		once, _ = t.parts.LoadOrStore(namespace, sync.OnceValue(func() *part { return t.readPart(namespace) }))
	}
	return once.(func() *part)()
}

func (t *Toolkit) readPart(namespace string) *part {
	files, models := t.Files, t.models[namespace]
	if t.estate != nil && !isStandard(namespace) {
		files, models = t.neighbours(namespace)
	}
	p := &part{toolkit: t, defs: map[string][]Def{}}
	for _, file := range files {
		if file.Namespace == namespace && (!isStandard(namespace) || t.hasApplications) {
			p.files = append(p.files, file)
			for name, defs := range file.defs {
				p.defs[name] = append(p.defs[name], defs...)
			}
		}
	}
	p.hasNatives = !isStandard(namespace) && (models != nil ||
		slices.ContainsFunc(t.described, func(n *natives) bool { return slices.Contains(n.namespaces(), namespace) }))
	p.natives = sync.OnceValue(func() *natives { return t.readNatives(namespace, models) })
	return p
}

// neighbours adds, to the files that were asked for, the sources and models in a namespace's folders.
func (t *Toolkit) neighbours(namespace string) (files []*File, models []string) {
	files = slices.Clone(t.Files)
	folders := foldersOf(t.Root, namespace)
	for _, file := range t.Files {
		if file.Namespace == namespace {
			folders = append(folders, filepath.Dir(file.Source.Path))
		}
	}
	for _, folder := range distinct(folders) {
		found := &listing{}
		found.addFolder(folder)
		for _, path := range found.sources {
			if file := t.estate.neighbour(path, t); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
		for _, child := range found.children {
			within := &listing{}
			within.addFolder(child)
			models = append(models, within.models...)
		}
	}
	return files, models
}

// foldersOf gives the folders of a namespace that exist below a root: a.b.c/, a/b/c/, a.b/c/ and so on.
func foldersOf(root, namespace string) []string {
	if namespace == "" {
		return []string{root}
	}
	var folders []string
	words := strings.Split(namespace, ".")
	for i := range words {
		folder := filepath.Join(root, strings.Join(words[:i+1], "."))
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, foldersOf(folder, strings.Join(words[i+1:], "."))...)
		}
	}
	return folders
}

// rootOf climbs from an absolute folder past the folders that spell a namespace. It fails if they do not.
func rootOf(folder, namespace string) (string, bool) {
	for rest := "." + namespace; rest != "" && rest != "."; folder = filepath.Dir(folder) {
		var ok bool
		if rest, ok = strings.CutSuffix(rest, "."+filepath.Base(folder)); !ok {
			return "", false
		}
	}
	return folder, true
}

// within reports whether an absolute path is a folder or lies below it.
func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Contains reports whether a path is a folder or lies below it.
func Contains(folder, path string) bool { return within(absolute(path), absolute(folder)) }

// Relative gives the slash-separated path from a folder.
func Relative(folder, path string) string {
	relative, _ := filepath.Rel(absolute(folder), absolute(path)) // Absolute paths on one volume always relate.
	return filepath.ToSlash(relative)
}

// Folders returns, for a toolkit of which only part was asked for, the root and the folders in it.
func (t *Toolkit) Folders() []string {
	if t.estate == nil {
		return nil
	}
	found := &listing{}
	found.addFolder(t.Root)
	return append(found.folders, found.children...)
}
