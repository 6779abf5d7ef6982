package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// OutputMarker is the file by which one of our own output folders is known, and not searched.
const OutputMarker = ".spl2js.json"

// listing is what a search of folders has found, by kind.
type listing struct {
	sources, models, java []string
	// marked has the folders with an info.xml or a toolkit.xml.
	marked []string
	// children has the subfolders that have not been searched.
	children []string
	// folders has all that were searched.
	folders []string
	errors  []*diag.Diagnostic
}

// addTree searches a folder and all below it.
func (l *listing) addTree(root string) {
	l.children = []string{root}
	for len(l.children) > 0 {
		last := len(l.children) - 1
		folder := l.children[last]
		l.children = l.children[:last]
		l.addFolder(folder)
	}
}

func (l *listing) addFolder(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.errors = append(l.errors, fileError(folder, "unreadable", "%v", err))
		return
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	marked := has("info.xml") || has("toolkit.xml")
	if l.folders != nil && !marked && isOutput(entries) {
		return
	}
	l.folders = append(l.folders, folder)
	if marked {
		l.marked = append(l.marked, folder)
	}
	base := filepath.Base(folder)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' || name == "node_modules":
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && leadsOnward(filepath.Join(folder, name)):
			l.children = append(l.children, filepath.Join(folder, name))
		case isSource(name):
			// What IBM's preprocessor has written stands for its source.
			if generated, mixed := strings.CutSuffix(name, "mm"); !mixed || !has(generated) {
				l.sources = append(l.sources, filepath.Join(folder, name))
			}
		case strings.HasSuffix(name, ".java"):
			l.java = append(l.java, filepath.Join(folder, name))
		case name == base+".xml" || base == "native.function" && strings.HasSuffix(name, ".xml"):
			l.models = append(l.models, filepath.Join(folder, name))
		}
	}
}

// isOutput tells a folder that we or IBM's compiler wrote, which holds copies of toolkits.
func isOutput(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == OutputMarker || strings.HasSuffix(e.Name(), ".adl")
	}) && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isSource(e.Name()) })
}

// leadsOnward reports whether a link leads to a folder that the way to the link has not passed through.
func leadsOnward(link string) bool {
	target, err := filepath.EvalSymlinks(absolute(link))
	if info, statErr := os.Stat(target); err != nil || statErr != nil || !info.IsDir() {
		return false
	}
	for _, folder := range ancestors(filepath.Dir(absolute(link))) {
		if passed, err := filepath.EvalSymlinks(folder); err != nil || within(passed, target) {
			return false
		}
	}
	return true
}

// ancestors returns an absolute folder and those above it, the nearest first.
func ancestors(folder string) []string {
	folders := []string{folder}
	for parent := filepath.Dir(folder); parent != folder; folder, parent = parent, filepath.Dir(parent) {
		folders = append(folders, parent)
	}
	return folders
}

// fileError is an error about a file as a whole.
func fileError(path, code, format string, args ...any) *diag.Diagnostic {
	return new(diag.List).Errorf(diag.Pos{Source: &diag.Source{Path: path, Name: filepath.Base(path)}}, code, format, args...)
}
