package main

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/project"
)

// bundleFolder holds the copy of a project's files. No namespace can have this name.
const bundleFolder = "toolkit-files"

// maxCopied is the most bytes in a folder that is copied.
const maxCopied = 1 << 30

// bundle gathers the files that applications read at run time, and says where their copies go,
// so that the output folder can be moved. It is safe for concurrent use.
type bundle struct {
	found *findings
	// dataDirectory is the one that the user named, if any.
	dataDirectory string
	homes         map[*project.Toolkit]string

	lock   sync.Mutex
	places map[project.Place]bool
	// folders has the originals of the folders that are copied whole, by their paths in the output.
	folders map[string]string
	// withData has the projects whose data directory is among those.
	withData map[*project.Toolkit]bool
}

func newBundle(found *findings, dataDirectory string) *bundle {
	b := &bundle{
		found: found, dataDirectory: dataDirectory,
		homes: map[*project.Toolkit]string{}, places: map[project.Place]bool{}, folders: map[string]string{},
		withData: map[*project.Toolkit]bool{},
	}
	top, taken := found.mirrored(), names{}
	homeOf := func(toolkit *project.Toolkit) string {
		if project.Contains(top, toolkit.Root) {
			return path.Join(mirror(top, toolkit.Root), bundleFolder)
		}
		return path.Join("toolkits", filepath.Base(filepath.Clean("/"+strings.Trim(toolkit.Title()+"-"+toolkit.Version, "-"))))
	}
	for _, toolkit := range found.Toolkits {
		b.homes[toolkit] = taken.claim(homeOf(toolkit))
	}
	for _, app := range found.apps {
		for i, toolkit := range app.toolkits[:len(app.saved)] {
			// A saved application stands in for its project, wherever that lies.
			home := path.Join(path.Dir(app.file), bundleFolder)
			if i > 0 {
				home = homeOf(toolkit)
			}
			b.homes[toolkit] = taken.claim(home)
		}
	}
	return b
}

// relocate gives the URL of a place's copy, as the application's module sees it.
func (b *bundle) relocate(app *application, place project.Place) string {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.places[place] = true
	return urlFrom(app.file, path.Join(b.homes[place.Toolkit], place.Path))
}

// urlFrom leads from a module to another path in the output.
func urlFrom(module, name string) string { return relativeURL(path.Dir("/"+module), "/"+name) }

func relativeURL(folder, target string) string {
	relative := project.Relative(folder, target)
	if !strings.HasPrefix(relative, "../") {
		relative = "./" + relative
	}
	return (&url.URL{Path: relative}).EscapedPath()
}

// dataDirectories gives the URLs, of which the first that exists is an application's default data
// directory. One that the user named is meant where it lies, as with sc; if it is part of the project,
// its copy stands in on other machines. Otherwise the default is the copy of the project's data folder.
func (b *bundle) dataDirectories(app *application) (urls []string) {
	if b.dataDirectory != "" {
		urls = []string{project.FileURL(b.dataDirectory)}
	}
	if app.toolkits == nil {
		return urls
	}
	own, original := app.toolkits[0], cmp.Or(b.dataDirectory, app.dataFolder())
	if !isFolder(original) || !project.Contains(own.Root, original) {
		return urls
	}
	name := path.Join(b.homes[own], project.Relative(own.Root, original))
	b.lock.Lock()
	defer b.lock.Unlock()
	b.folders[name] = original
	b.withData[own] = true
	return append(urls, urlFrom(app.file, name))
}

// files returns the originals of all that is to be copied, by their paths in the output.
func (b *bundle) files(out string, problems *diag.List) map[string]string {
	files, tops := map[string]string{}, maps.Clone(b.folders)
	for toolkit := range b.withData {
		if toolkit.NamesParentFolder() {
			b.places[project.Place{Toolkit: toolkit, Path: "."}] = true
		}
	}
	for place := range b.places {
		files[b.homes[place.Toolkit]] = place.Toolkit.Root
		for _, entry := range place.Reach() {
			tops[path.Join(b.homes[place.Toolkit], entry)] = filepath.Join(place.Toolkit.Root, entry)
		}
	}
	for name, original := range tops {
		resources := b.found.Resources(original, out, maxCopied)
		if resources == nil {
			problems.Warnf(wholeFile(original), "not-copied", "this folder holds more than 1 GiB, and is not copied to the output").
				Hint("copy or link it to " + filepath.Join(out, name) + "; a data directory can also be given with -d at start")
		}
		for _, relative := range resources {
			files[path.Join(name, relative)] = filepath.Join(original, relative)
		}
	}
	return files
}

// copyFiles brings the copies in the output up to date.
func (p *pass) copyFiles(problems *diag.List) {
	originals := p.bundle.files(p.Output, problems)
	p.folder.DropCopies(originals)
	type transfer struct {
		name string
		err  error
	}
	var transfers []*transfer
	for name := range originals {
		transfers = append(transfers, &transfer{name: name})
	}
	inParallel(transfers, func(t *transfer) { t.err = p.folder.Copy(t.name, originals[t.name]) }, func(t *transfer) {
		if t.err == nil {
			return
		}
		d := p.writeError(t.err)
		// Applications write among their data, so a changed copy is to be expected.
		if _, changed := errors.AsType[*output.Conflict](t.err); changed {
			d.Severity = diag.Warning
		}
		problems.Add(d)
	})
}
