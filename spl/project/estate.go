package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/spl2js/spl2js/pipes/diag"
)

// Estate is all the SPL at some paths, with the toolkits that it may use. It is safe for concurrent use.
type Estate struct {
	// Files are those at the paths, as opposed to those on the toolkit path.
	Files    []*File
	Toolkits []*Toolkit
	// Problems are about folders and toolkit descriptions, and so belong to no SPL file.
	Problems []*diag.Diagnostic
	// Folders are all that were searched.
	Folders []string

	// sources has a func() *File for each absolute path.
	sources  sync.Map
	byFolder map[string]*Toolkit
	// byName and byNamespace are in the order of Toolkits.
	byName, byNamespace map[string][]*Toolkit
	// libraries are on the toolkit path and hold no application.
	libraries []*Toolkit
	// loose has, by the folder above them, those with neither a description nor an application.
	loose map[string][]*Toolkit
	// searched has the absolute folders of which everything was read.
	searched []string
	// spelled gives the path, as the user would write it, of each absolute folder that was searched.
	spelled map[string]string
}

// Load reads the folders and files at the paths. Each entry of toolkitPath is a toolkit, a folder
// of toolkits, or a file that lists them.
func Load(paths, toolkitPath []string) (*Estate, error) {
	e := &Estate{byFolder: map[string]*Toolkit{}, spelled: map[string]string{}}
	all := &listing{}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no file or folder named %s", path)
		case err != nil:
			return nil, err
		case info.IsDir():
			e.search(all, path)
		case isSource(filepath.Base(path)):
			all.sources = append(all.sources, filepath.Clean(path))
		default:
			return nil, fmt.Errorf("%s is not a folder, a .spl file or a .json graph", path)
		}
	}
	asked := distinct(all.sources)
	e.Problems, all.errors = all.errors, nil
	entries := e.expandToolkitPath(toolkitPath)
	for _, entry := range entries {
		e.search(all, entry)
	}
	for _, d := range all.errors {
		e.Problems = append(e.Problems, warning(d))
	}
	e.Folders = distinct(all.folders)
	for _, folder := range e.Folders {
		e.spelled[absolute(folder)] = folder
	}
	files := inParallel(distinct(append(slices.Clone(asked), all.sources...)), e.source)
	for _, path := range asked {
		e.Files = append(e.Files, e.source(path))
	}
	for _, folder := range all.marked {
		e.toolkitAt(absolute(folder))
	}
	e.assignFiles(files)
	e.assignNatives(distinct(all.models), distinct(all.java))
	e.index(entries)
	return e, nil
}

func (e *Estate) search(all *listing, folder string) {
	if e.wasSearched(absolute(folder)) && slices.ContainsFunc(all.folders, func(f string) bool { return absolute(f) == absolute(folder) }) {
		return
	}
	found := &listing{}
	found.addTree(filepath.Clean(folder))
	e.searched = append(e.searched, absolute(folder))
	all.sources, all.models = append(all.sources, found.sources...), append(all.models, found.models...)
	all.java, all.marked = append(all.java, found.java...), append(all.marked, found.marked...)
	all.folders, all.errors = append(all.folders, found.folders...), append(all.errors, found.errors...)
}

func (e *Estate) wasSearched(folder string) bool {
	return slices.ContainsFunc(e.searched, func(top string) bool { return within(folder, top) })
}

// distinct keeps the first spelling of each path, and sorts them.
func distinct(paths []string) []string {
	spellings := map[string]string{}
	for _, path := range slices.Backward(paths) {
		spellings[absolute(path)] = path
	}
	var sorted []string
	for _, key := range slices.Sorted(maps.Keys(spellings)) {
		sorted = append(sorted, spellings[key])
	}
	return sorted
}

func inParallel[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, input := range inputs {
		group.Go(func() error {
			outputs[i] = work(input)
			return nil
		})
	}
	_ = group.Wait() // No task returns an error.
	return outputs
}

func (e *Estate) source(path string) *File { return e.neighbour(path, nil) }

// neighbour parses a file once. If this is the first time, it belongs to the toolkit.
func (e *Estate) neighbour(path string, toolkit *Toolkit) *File {
	once, _ := e.sources.LoadOrStore(absolute(path), sync.OnceValue(func() *File {
		file := readSource(path)
		if toolkit != nil {
			file.Toolkit, file.Source.Name = toolkit, Relative(toolkit.Root, path)
		}
		return file
	}))
	return once.(func() *File)()
}

func (e *Estate) toolkitAt(folder string) *Toolkit {
	if known := e.byFolder[folder]; known != nil {
		return known
	}
	t := &Toolkit{Root: e.spelled[folder], folder: folder, models: map[string][]string{}, marked: isMarked(folder)}
	if t.Root == "" {
		t.Root = filepath.FromSlash(Relative(".", folder))
		if strings.HasPrefix(t.Root, filepath.Join("..", "..", "..")) {
			t.Root = folder
		}
	}
	if !e.wasSearched(folder) {
		t.estate = e
	}
	e.byFolder[folder] = t
	return t
}

func isMarked(folder string) bool {
	return slices.ContainsFunc([]string{"info.xml", "toolkit.xml"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

// enclosing returns the nearest toolkit at or above an absolute folder, or nil.
func (e *Estate) enclosing(folder string) *Toolkit {
	for _, above := range ancestors(folder) {
		if toolkit := e.byFolder[above]; toolkit != nil {
			return toolkit
		}
	}
	return nil
}

// assignFiles finds each file's toolkit. A folder is the root of one if it has a description, or
// if the namespace folders of an application lead up to it. Any other file belongs to the nearest
// toolkit above it, and only failing that to one of its own.
func (e *Estate) assignFiles(files []*File) {
	folderOf := func(file *File) string { return filepath.Dir(absolute(file.Source.Path)) }
	rounds := []func(file *File, root string, matches bool) string{
		func(file *File, root string, matches bool) string {
			if matches && file.holdsApplication() {
				return root
			}
			return ""
		},
		func(file *File, root string, matches bool) string {
			if matches && file.Namespace != "" && e.enclosing(root) == nil {
				return root
			}
			return ""
		},
		func(file *File, _ string, _ bool) string {
			if above := e.enclosing(folderOf(file)); above != nil && (above.marked || !file.holdsApplication()) {
				return ""
			}
			return e.guessRoot(folderOf(file), file.Namespace)
		},
	}
	pending := slices.Clone(files)
	slices.SortStableFunc(pending, func(a, b *File) int { return len(folderOf(a)) - len(folderOf(b)) })
	for _, round := range rounds {
		pending = slices.DeleteFunc(pending, func(file *File) bool {
			root, matches := rootOf(folderOf(file), file.Namespace)
			if root = round(file, root, matches); root != "" {
				file.Toolkit = e.toolkitAt(root)
			}
			return root != ""
		})
	}
	for _, file := range files {
		if file.Toolkit == nil {
			root, matches := rootOf(folderOf(file), file.Namespace)
			if file.Toolkit = e.byFolder[root]; !matches || file.Toolkit == nil {
				file.Toolkit = e.enclosing(folderOf(file))
			}
		}
		t := file.Toolkit
		file.Source.Name = Relative(t.folder, file.Source.Path)
		t.Files, t.hasApplications = append(t.Files, file), t.hasApplications || file.holdsApplication()
	}
}

// guessRoot places a file whose folder does not spell its namespace: that folder is taken for a
// misnamed namespace folder if the one above it has a description or a data folder.
func (e *Estate) guessRoot(folder, namespace string) string {
	parent := filepath.Dir(folder)
	if namespace == "" || slices.Contains(e.searched, folder) || isMarked(folder) {
		return folder
	}
	if isMarked(parent) || e.spelled[filepath.Join(parent, "data")] != "" && e.spelled[filepath.Join(folder, "data")] == "" {
		return parent
	}
	return folder
}

// assignNatives gives each model and Java source to its toolkit, and reads the toolkits' descriptions.
func (e *Estate) assignNatives(models, java []string) {
	for _, path := range models {
		home := filepath.Dir(filepath.Dir(absolute(path)))
		toolkit := e.enclosing(home)
		if toolkit == nil {
			toolkit = e.toolkitAt(filepath.Dir(home))
		}
		namespace := strings.Trim(strings.ReplaceAll(Relative(toolkit.folder, home), "/", "."), ".")
		toolkit.models[namespace] = append(toolkit.models[namespace], path)
	}
	sources := map[*Toolkit][]string{}
	for _, path := range java {
		toolkit := e.enclosing(filepath.Dir(absolute(path)))
		sources[toolkit] = append(sources[toolkit], path)
	}
	for _, folder := range slices.Sorted(maps.Keys(e.byFolder)) {
		e.Toolkits = append(e.Toolkits, e.byFolder[folder])
	}
	e.Problems = append(e.Problems, slices.Concat(inParallel(e.Toolkits, func(t *Toolkit) []*diag.Diagnostic {
		paths := sources[t]
		if t.estate != nil {
			found := &listing{}
			found.addTree(filepath.Join(t.Root, "impl"))
			paths = found.java
		}
		t.described = append(t.described, readJava(paths, t))
		return t.readDescription()
	})...)...)
}

func (e *Estate) index(toolkitPath []string) {
	for _, entry := range toolkitPath {
		named := e.byFolder[absolute(entry)]
		for _, t := range e.Toolkits {
			t.onPath = t.onPath || t == named || (named == nil || !named.marked) && filepath.Dir(t.folder) == absolute(entry)
		}
	}
	e.byName, e.byNamespace = map[string][]*Toolkit{}, map[string][]*Toolkit{}
	e.loose = map[string][]*Toolkit{}
	for _, t := range e.Toolkits {
		if parent := filepath.Dir(t.folder); t.onPath && !t.hasApplications {
			e.libraries = append(e.libraries, t)
		} else if !t.marked && !t.hasApplications {
			e.loose[parent] = append(e.loose[parent], t)
		}
		e.byName[t.Title()] = append(e.byName[t.Title()], t)
		namespaces := slices.Collect(maps.Keys(t.models))
		for _, file := range t.Files {
			namespaces = append(namespaces, file.Namespace)
		}
		for _, described := range t.described {
			namespaces = append(namespaces, described.namespaces()...)
		}
		slices.Sort(namespaces)
		for _, namespace := range slices.Compact(namespaces) {
			e.byNamespace[namespace] = append(e.byNamespace[namespace], t)
		}
	}
}
