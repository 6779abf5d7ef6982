// Package source finds the Python or Java text that a note points at.
//
// A note names a file of the machine that built the application. That name is never opened: it only
// chooses among the files that lie inside a root that the user gave.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes"
)

// maxSize is the most bytes that a source file may have.
const maxSize = 8 << 20

// ErrNotFound says that no file in the root has the name.
var ErrNotFound = errors.New("no such file in the source root")

// Root is a folder of sources. It may be shared between goroutines. A nil Root has no files.
type Root struct {
	// Folder is absolute, and free of symbolic links.
	Folder string
	// byName lists the slash-separated paths of the files, by their last part.
	byName func() map[string][]string
	files  sync.Map
}

// Open returns the root at a folder, or nil for an empty name. The folder is listed when first searched.
func Open(folder string) (*Root, error) {
	if folder == "" {
		return nil, nil
	}
	resolved, err := filepath.Abs(folder)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if info, _ := os.Stat(resolved); err != nil || info == nil || !info.IsDir() {
		return nil, fmt.Errorf("the source root %s is not a folder", folder)
	}
	r := &Root{Folder: resolved}
	r.byName = sync.OnceValue(r.list)
	return r, nil
}

// list need not follow links to folders: what they lead to is either listed anyway, or outside.
func (r *Root) list() map[string][]string {
	byName := map[string][]string{}
	_ = fs.WalkDir(os.DirFS(r.Folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case slices.Contains([]string{".py", ".java", ".scala"}, path.Ext(name)) && r.holds(name):
			byName[entry.Name()] = append(byName[entry.Name()], name)
		}
		return nil
	})
	return byName
}

func (r *Root) holds(name string) bool {
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.Folder, name))
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(r.Folder, resolved)
	info, _ := os.Stat(resolved)
	return err == nil && filepath.IsLocal(relative) && info != nil && info.Mode().IsRegular() && info.Size() <= maxSize
}

// Find returns the file whose path has the longest ending in common with a location's. Of several,
// one whose whole path is such an ending wins. If that leaves a choice, it is an error.
func (r *Root) Find(location pipes.Location) (*File, error) {
	if r == nil {
		return nil, ErrNotFound
	}
	noted := strings.ReplaceAll(location.File, `\`, "/")
	parts := strings.Split(path.Clean(noted), "/")
	least := 1
	if i := slices.Index(parts, "streamsx"); i >= 0 && i+2 < len(parts) && parts[i+1] == "topology" {
		// The library's own topology.py is not a user's file of that name.
		least = len(parts) - i
	}
	var best []*File
	bestScore := 0
	for _, name := range r.byName()[parts[len(parts)-1]] {
		own := strings.Split(name, "/")
		shared := 1
		for shared < min(len(own), len(parts)) && own[len(own)-1-shared] == parts[len(parts)-1-shared] {
			shared++
		}
		score := 2 * shared
		if shared == len(own) {
			score++
		}
		if shared < least || score < bestScore {
			continue
		}
		if file := r.read(name); file != nil && file.mayDeclare(location.Class) {
			if score > bestScore {
				best, bestScore = nil, score
			}
			best = append(best, file)
		}
	}
	switch len(best) {
	case 0:
		return nil, ErrNotFound
	case 1:
		return best[0], nil
	}
	return nil, fmt.Errorf("%s could be %s or %s in the source root", location.File, best[0].Path, best[1].Path)
}

func (r *Root) read(name string) *File {
	if known, ok := r.files.Load(name); ok {
		return known.(*File)
	}
	text, err := os.ReadFile(filepath.Join(r.Folder, name))
	if err != nil {
		return nil
	}
	file := newFile(name, string(text))
	r.files.Store(name, file)
	return file
}
