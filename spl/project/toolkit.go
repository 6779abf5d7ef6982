package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Toolkit is a tree of SPL files. An application's folder is one too.
type Toolkit struct {
	Root string
	// Files are those that were asked for: all below a folder, or the one that was named.
	Files []*File
	// partial is set when one file was named. Its neighbours are then read only when needed.
	partial bool
	read    sync.Map
}

// Open reads the toolkit at a folder, or the one that a .spl file belongs to.
func Open(path string) (*Toolkit, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return openFile(path), nil
	}
	toolkit := &Toolkit{Root: path}
	err = filepath.WalkDir(path, func(found string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case found != path && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case !entry.IsDir() && filepath.Ext(found) == ".spl":
			toolkit.Files = append(toolkit.Files, toolkit.file(found))
		}
		return nil
	})
	return toolkit, err
}

func openFile(path string) *Toolkit {
	toolkit := &Toolkit{Root: filepath.Dir(path), partial: true}
	file := toolkit.file(path)
	for _, folder := range namespaceFolders(file.Namespace) {
		if absolute, _ := filepath.Abs(toolkit.Root); strings.HasSuffix(absolute, string(filepath.Separator)+folder) {
			toolkit.Root = filepath.Join(toolkit.Root, strings.Repeat("../", strings.Count(folder, string(filepath.Separator))+1))
			file.Source.Name = filepath.ToSlash(filepath.Join(folder, filepath.Base(path)))
			break
		}
	}
	toolkit.Files = []*File{file}
	return toolkit
}

// namespaceFolders gives the places of a namespace within its toolkit: a.b/ or a/b/.
func namespaceFolders(namespace string) []string {
	return []string{namespace, filepath.Join(strings.Split(namespace, ".")...)}
}

// file reads and parses a file once. A file that cannot be read has that as its error.
func (t *Toolkit) file(path string) *File {
	path = filepath.Clean(path)
	key, _ := filepath.Abs(path)
	once, _ := t.read.LoadOrStore(key, sync.OnceValue(func() *File {
		name, _ := filepath.Rel(t.Root, path)
		text, err := os.ReadFile(path)
		parsed := syntax.Parse(path, filepath.ToSlash(name), string(text))
		if err != nil {
			parsed.Errors = append(parsed.Errors, &diag.Diagnostic{
				Severity: diag.Error, Code: "unreadable", Pos: diag.Pos{Source: parsed.Source}, Message: err.Error(),
			})
		}
		return newFile(parsed, t)
	}))
	return once.(func() *File)()
}

func (t *Toolkit) filesOf(namespace string) []*File {
	candidates := t.Files
	if t.partial {
		for _, folder := range namespaceFolders(namespace) {
			entries, _ := os.ReadDir(filepath.Join(t.Root, folder))
			for _, entry := range entries {
				if filepath.Ext(entry.Name()) == ".spl" {
					candidates = append(candidates[:len(candidates):len(candidates)], t.file(filepath.Join(t.Root, folder, entry.Name())))
				}
			}
		}
	}
	var files []*File
	seen := map[*File]bool{}
	for _, file := range candidates {
		if file.Namespace == namespace && !seen[file] {
			files, seen[file] = append(files, file), true
		}
	}
	return files
}

// Composites returns the composites of the files that were asked for.
func (t *Toolkit) Composites() []Def {
	var composites []Def
	for _, file := range t.Files {
		for _, definition := range file.Definitions {
			if definition.Composite != nil {
				composites = append(composites, Def{File: file, Definition: definition})
			}
		}
	}
	return composites
}

// Mains returns the applications: the composites with a graph and no ports that no other invokes.
func (t *Toolkit) Mains() []Def {
	composites := t.Composites()
	invoked := map[string]bool{}
	for _, def := range composites {
		for _, invocation := range def.Composite.Graph {
			if name := invocation.Operator.Text; len(invocation.Inputs)+len(invocation.Head.Outputs) == 0 {
				invoked[name[strings.LastIndexByte(name, ':')+1:]] = true
			}
		}
	}
	var mains []Def
	for _, def := range composites {
		if c := def.Composite; len(c.Graph) > 0 && len(c.Inputs)+len(c.Outputs) == 0 && !invoked[c.Name.Name] {
			mains = append(mains, def)
		}
	}
	return mains
}
