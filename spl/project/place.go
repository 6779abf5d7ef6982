package project

import (
	"net/url"
	"path/filepath"
	"strings"
)

// Place is a file or folder of a toolkit, whose path an application asks for.
type Place struct {
	Toolkit *Toolkit
	// Path is slash-separated and relative to the toolkit's root.
	Path string
}

// URL says where the running application will find a place.
func (p *Program) URL(place Place) string {
	if p.Relocate != nil {
		return p.Relocate(place)
	}
	return FileURL(filepath.Join(place.Toolkit.Root, place.Path))
}

// FileURL gives the absolute URL of a path on this machine.
func FileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute(path)), "/")}).String()
}

// absolute fails only without a working directory, and then no relative path can be read either.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}
