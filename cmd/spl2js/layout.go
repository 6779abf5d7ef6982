package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/spl/project"
)

// reservedFolders are at the top of an output folder, and so cannot mirror folders of the input.
var reservedFolders = []string{"runtime", "bindings", "toolkits", "node_modules"}

// mirrored returns the folder that the output mirrors: the nearest that holds all that was asked
// for. A file that is named alone is seen from the root of its project.
func (f *findings) mirrored() string {
	folders := slices.DeleteFunc(slices.Clone(f.paths), func(path string) bool { return !isFolder(path) })
	for _, app := range f.apps {
		if app.program == nil {
			folders = append(folders, filepath.Dir(app.source))
		} else {
			folders = append(folders, app.program.Toolkits[0].Root)
		}
	}
	top := "."
	for i, folder := range folders {
		if i == 0 {
			top, _ = filepath.Abs(folder)
		}
		for !project.Contains(top, folder) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
}

// mirror gives the place in the output of a folder that lies within top.
func mirror(top, folder string) string {
	place := project.Relative(top, folder)
	first, rest, _ := strings.Cut(place, "/")
	if slices.Contains(reservedFolders, strings.ToLower(strings.TrimRight(first, "_"))) {
		return path.Join(first+"_", rest)
	}
	return place
}

// layOut gives each application a file of its own, even where letter case does not tell names apart.
// Namesakes in one folder are told apart by their source files, and failing that by a number.
func (f *findings) layOut() {
	top := f.mirrored()
	stems, namesakes, taken := make([]string, len(f.apps)), map[string]int{}, names{}
	mains := map[string]int{}
	taken.claim(stemOf(defaultBindings))
	taken.claim(stemOf(furtherStubs))
	for i, app := range f.apps {
		stems[i] = path.Join(mirror(top, filepath.Dir(app.source)), app.name[strings.LastIndexByte(app.name, ':')+1:])
		if app.program == nil {
			stems[i] = path.Join(mirror(top, filepath.Dir(app.source)), stemOf(app.source))
		}
		namesakes[strings.ToLower(stems[i])]++
		mains[app.name]++
	}
	for i, app := range f.apps {
		if namesakes[strings.ToLower(stems[i])] > 1 {
			stems[i] += "." + stemOf(app.source)
		}
		app.file = taken.claim(stems[i]) + ".mjs"
		if mains[app.name] > 1 {
			app.alias = strings.TrimSuffix(app.file, ".mjs")
		}
	}
}

func stemOf(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// names are paths in the output that are taken, in lower case.
type names map[string]bool

func (n names) claim(wanted string) string {
	name := wanted
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = fmt.Sprintf("%s-%d", wanted, i)
	}
	n[strings.ToLower(name)] = true
	return name
}
