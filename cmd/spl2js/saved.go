package main

import (
	"path/filepath"
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/spl/project"
)

// A saved application holds its code, but not its data and toolkit files. It names their folders
// from where it lies, and a build copies from there as it would for the SPL.

// save returns the application as a Pipes file that is to lie in a folder, or nil after an error.
func (a *application) save(compileTimeValues map[string]string, folder string) []byte {
	entries := map[*project.Toolkit][]string{}
	a.relocate = func(place project.Place) string {
		if !slices.Contains(a.toolkits, place.Toolkit) {
			a.toolkits = append(a.toolkits, place.Toolkit)
		}
		// The place itself is copied in any case.
		entries[place.Toolkit] = project.Place{Toolkit: place.Toolkit, Path: "."}.Reach()
		return pipes.SavedPlace(slices.Index(a.toolkits, place.Toolkit), place.Path)
	}
	graph := a.graph(compileTimeValues)
	if graph == nil {
		return nil
	}
	for i, toolkit := range a.toolkits {
		if a.program != nil {
			graph.Toolkits = append(graph.Toolkits, pipes.Toolkit{
				Name: toolkit.Title(), Version: toolkit.Version, Entries: entries[toolkit], Data: i == 0 && a.dataFolder() != "",
			})
		}
		graph.Toolkits[i].Folder = project.Relative(folder, toolkit.Root)
	}
	return pipes.Save(graph)
}

// findToolkits notes where the toolkits of a saved application are. It does not look there.
func (a *application) findToolkits(graph *pipes.Graph) {
	a.saved = graph.Toolkits
	for _, toolkit := range graph.Toolkits {
		root := filepath.Join(filepath.Dir(a.source), filepath.FromSlash(toolkit.Folder))
		a.toolkits = append(a.toolkits, &project.Toolkit{Root: root, Info: project.Info{Name: toolkit.Name, Version: toolkit.Version, Bundled: toolkit.Entries}})
	}
}

// warnOfLostFiles says what a saved application was saved with, and cannot have now.
func (a *application) warnOfLostFiles() {
	for i, toolkit := range a.saved {
		entries := toolkit.Entries
		if toolkit.Data {
			entries = append([]string{"data"}, entries...)
		}
		root := a.toolkits[i].Root
		if lost := slices.IndexFunc(entries, func(entry string) bool { return !exists(filepath.Join(root, entry)) }); lost >= 0 {
			a.diags.Warnf(wholeFile(a.source), "files-not-found", "the application was saved with the files of %s, but there is no %s", toolkit.Name, filepath.Join(root, entries[lost])).
				Hint("move a saved application together with its project")
		}
	}
}

// dataFolder is that of the application's project, if it has one.
func (a *application) dataFolder() string {
	if a.toolkits == nil || a.saved != nil && !a.saved[0].Data {
		return ""
	}
	if data := filepath.Join(a.toolkits[0].Root, "data"); isFolder(data) {
		return data
	}
	return ""
}

// locate says where the running application will find a place.
func (a *application) locate(place project.Place) string {
	if a.relocate != nil {
		return a.relocate(place)
	}
	return place.URL()
}
