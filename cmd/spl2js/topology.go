package main

import (
	"path/filepath"
	"strings"

	"github.com/spl2js/spl2js/compiler/blocks/topology"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/spl/project"
)

// topology says where an application's Python or Java is. Without --source-root, --python looks in its toolkit.
func (v *conversion) topology(a *application) topology.Options {
	options := topology.Options{Sources: v.sources, Alias: a.alias}
	if !v.Python {
		return options
	}
	folder := v.SourceRoot
	if folder == "" {
		if folder = filepath.Dir(a.source); a.program != nil {
			folder = a.program.Toolkits[0].Root
		}
		// It holds the application, so it is a folder.
		options.Sources, _ = source.Open(folder)
	}
	if options.Bridge = project.FileURL(folder); a.urlOf != nil {
		options.Bridge = a.urlOf(folder)
	}
	options.Bridge = strings.TrimSuffix(options.Bridge, "/") + "/"
	return options
}
