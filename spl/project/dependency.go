package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// Program returns a new view of the estate for an application of a toolkit. In view are, in order:
// that toolkit; those that it depends on, directly or not; the libraries on the toolkit path; and
// the loose files beside it. Of the toolkits with one name, only one version is ever in view.
func (e *Estate) Program(own *Toolkit) *Program {
	p := &Program{
		Toolkits: []*Toolkit{own}, estate: e, URL: Place.URL,
		chosen: map[string]*Toolkit{own.Title(): own}, conflicts: map[*Toolkit]*diag.Diagnostic{},
	}
	// A choice can bring in a dependency that rules out an earlier choice, which is then made again.
	wanted := map[string][]Dependency{}
	for i := 0; i < len(p.Toolkits); i++ {
		for _, dependency := range p.Toolkits[i].Dependencies {
			name := dependency.Name
			if name == own.Title() || slices.Contains(wanted[name], dependency) {
				continue
			}
			wanted[name] = append(wanted[name], dependency)
			before, best := p.chosen[name], p.best(name, wanted[name])
			if p.chosen[name] = best; best != before {
				p.Toolkits = append(p.Toolkits, best)
			}
		}
	}
	p.Toolkits = slices.DeleteFunc(p.Toolkits, func(t *Toolkit) bool { return p.chosen[t.Title()] != t })
	libraries := e.libraries
	if !own.marked {
		libraries = slices.Concat(libraries, e.loose[filepath.Dir(own.folder)])
	}
	for _, t := range libraries {
		if p.admits(t) && !slices.Contains(p.Toolkits, t) {
			p.Toolkits = append(p.Toolkits, t)
		}
	}
	return p
}

// best picks among the toolkits of one name: a version that fits, one from the toolkit path, the
// highest, the nearest. If none fits, using the one that it picks is a conflict.
func (p *Program) best(name string, wanted []Dependency) *Toolkit {
	unmet := func(t *Toolkit) int {
		return slices.IndexFunc(wanted, func(d Dependency) bool { return t.Version != "" && !d.allows(t.Version) })
	}
	if len(p.estate.byName[name]) == 0 {
		return nil
	}
	best := slices.MinFunc(p.estate.byName[name], func(a, b *Toolkit) int {
		return cmp.Or(first(unmet(a) < 0, unmet(b) < 0), first(a.onPath, b.onPath), compareVersions(b.Version, a.Version), p.nearer(a, b))
	})
	if i := unmet(best); i >= 0 {
		p.conflicts[best] = new(diag.List).Errorf(wanted[i].Pos, "toolkit-version",
			"the toolkit `%s` is needed in version %s, but %s has version %s", name, wanted[i].Versions, best.Root, best.Version).
			Hint("name a version that fits with -t, or widen the range")
		// With only one version at hand, the user's choice is plain.
		if !p.estate.hasOtherVersion(best) {
			warning(p.conflicts[best])
		}
	}
	return best
}

func (e *Estate) hasOtherVersion(toolkit *Toolkit) bool {
	return slices.ContainsFunc(e.byName[toolkit.Title()], func(t *Toolkit) bool { return t.Version != toolkit.Version })
}

// admits reports whether a toolkit has the version of its name that the application gets.
// Toolkits without a description have no name to share.
func (p *Program) admits(t *Toolkit) bool {
	if t.Name == "" {
		return true
	}
	if p.chosen[t.Name] == nil {
		p.chosen[t.Name] = p.best(t.Name, nil)
	}
	return p.chosen[t.Name].Version == t.Version
}

// offered returns the other toolkits that have a namespace, the likeliest first. Projects often
// reuse the names of namespaces, so one that is already in view is added to only
// by a library that describes itself.
func (p *Program) offered(namespace string, inView bool) []*Toolkit {
	var found []*Toolkit
	for _, t := range p.estate.byNamespace[namespace] {
		// Every project shares the default namespace, where a stranger's SPL could quietly replace a builtin.
		if namespace == "" && (t.hasApplications || filepath.Dir(t.folder) != filepath.Dir(p.Toolkits[0].folder) || t.part("").files != nil) {
			continue
		}
		if (!inView || t.marked && !t.hasApplications) && !slices.Contains(p.Toolkits, t) && p.admits(t) {
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b *Toolkit) int { return cmp.Or(first(a.onPath, b.onPath), p.nearer(a, b)) })
	return found
}

// first orders what is true before what is false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// nearer orders toolkits by how many folders they share with the application's own.
func (p *Program) nearer(a, b *Toolkit) int {
	above := ancestors(p.Toolkits[0].folder)
	distance := func(t *Toolkit) int {
		return slices.IndexFunc(above, func(folder string) bool { return within(t.folder, folder) })
	}
	return distance(a) - distance(b)
}

// expandToolkitPath returns the folders that the entries stand for. A Makefile often names one of
// IBM's that is not on this machine, which matters only if a name from it is used.
func (e *Estate) expandToolkitPath(entries []string) []string {
	var folders []string
	for _, entry := range entries {
		info, err := os.Stat(entry)
		switch {
		case strings.TrimSpace(entry) == "":
		case err != nil:
			e.Problems = append(e.Problems, warning(fileError(entry, "toolkit-path", "this entry of the toolkit path does not exist")))
		case info.IsDir():
			folders = append(folders, entry)
		default:
			var list struct {
				Toolkits []struct {
					Directory string `xml:"directory,attr"`
				} `xml:"toolkit"`
			}
			if d := readXML(entry, &list); d != nil {
				e.Problems = append(e.Problems, d)
			}
			for _, toolkit := range list.Toolkits {
				if !filepath.IsAbs(toolkit.Directory) {
					toolkit.Directory = filepath.Join(filepath.Dir(entry), toolkit.Directory)
				}
				folders = append(folders, toolkit.Directory)
			}
		}
	}
	return folders
}

func warning(d *diag.Diagnostic) *diag.Diagnostic {
	d.Severity = diag.Warning
	return d
}
