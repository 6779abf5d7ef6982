package project

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Place is a file or folder of a toolkit, whose path an application asks for.
type Place struct {
	Toolkit *Toolkit
	// Path is slash-separated and relative to the toolkit's root.
	Path string
}

// URL gives the absolute URL of the place on this machine.
func (p Place) URL() string { return FileURL(filepath.Join(p.Toolkit.Root, p.Path)) }

// FileURL gives the absolute URL of a path on this machine.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute(path)), "/")}).String()
}

// absolute fails only without a working directory, and then no relative path can be read either.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

// Reach names what an application may get to from the place, relative to the toolkit's root: the
// place itself, the folders that IBM's bundles hold or info.xml adds, and whatever else at the top
// of the toolkit a string in its SPL starts to name. The rest may be large, or none of the toolkit's.
func (p Place) Reach() []string {
	t := p.Toolkit
	var reach []string
	if p.Path != "." {
		reach = append(reach, p.Path)
	}
	patterns := []string{"etc", "opt", "data"}
	for _, pattern := range t.Bundled {
		first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "./"), "/")
		patterns = append(patterns, first)
	}
	for _, file := range t.sources() {
		for _, match := range pathLiteral().FindAllStringSubmatch(file.Source.Text, -1) {
			if patterns = append(patterns, match[2]); match[1] != "" && match[3] != "/" {
				patterns = append(patterns, match[2]+"*")
			}
		}
	}
	entries, _ := os.ReadDir(t.Root)
	for _, entry := range entries {
		if !isSource(entry.Name()) && slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := filepath.Match(pattern, entry.Name())
			return matches
		}) {
			reach = append(reach, entry.Name())
		}
	}
	return reach
}

// NamesParentFolder reports whether a string in the toolkit's SPL starts as a path that leads out of the data directory.
func (t *Toolkit) NamesParentFolder() bool {
	return slices.ContainsFunc(t.sources(), func(file *File) bool { return strings.Contains(file.Source.Text, `"../`) })
}

// pathLiteral matches a string's first step as a path: any slashes before it, the name, and what ends it.
var pathLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']((?:\.*/)*)([^"'/\\*?\[\n]+)(/?)`) })

// sources returns the files that are known so far to be the toolkit's.
func (t *Toolkit) sources() []*File {
	files := slices.Clone(t.Files)
	if t.estate != nil {
		for _, once := range t.parts.Range {
			files = append(files, once.(func() *part)().files...)
		}
	}
	return files
}

// Resources lists a file, or a folder with all in it, as slash-separated paths from there. Within a
// folder it leaves out SPL, hidden files, other projects and the output folder. It gives up, and
// returns nil, at more than limit bytes.
func (e *Estate) Resources(top, output string, limit int64) []string {
	found := []string{"."}
	for i := 0; i < len(found); i++ {
		entries, _ := os.ReadDir(filepath.Join(top, found[i]))
		for _, entry := range entries {
			name := path.Join(found[i], entry.Name())
			full := filepath.Join(top, name)
			info, err := os.Stat(full)
			switch {
			case err != nil || entry.Name()[0] == '.' || isSource(entry.Name()):
			case info.Mode().IsRegular():
				if limit -= info.Size(); limit < 0 {
					return nil
				}
				found = append(found, name)
			case info.IsDir() && (entry.IsDir() || leadsOnward(full)) && absolute(full) != absolute(output):
				if other := e.byFolder[absolute(full)]; other == nil || !other.hasApplications {
					found = append(found, name)
				}
			}
		}
	}
	return found
}
