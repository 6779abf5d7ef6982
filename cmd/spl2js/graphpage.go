package main

import (
	"errors"
	"path"
	"strings"

	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/pipes/view"
)

// pageFolder holds, within the output, what the pages of all applications load.
const pageFolder = "runtime/"

func pageSupport() map[string][]byte {
	files := map[string][]byte{}
	for name, text := range view.Shared() {
		files[pageFolder+name] = text
	}
	return files
}

// texts gathers what the page of an application shows, once that has been generated or has failed.
func (a *application) texts(root *source.Root) view.Texts {
	texts := view.Texts{Original: originals(root), Lines: map[*pipes.Node][2]int{}}
	if a.output == nil {
		texts.Failure = "This could not be converted: " + a.entry().Headline()
		return texts
	}
	texts.Module = &diag.Source{Name: path.Base(a.file), Text: string(a.output.Files[a.file])}
	for _, section := range a.output.Sections {
		first := section.First
		if texts.Module.Line(first) == "" {
			first++
		}
		texts.Lines[section.Node] = [2]int{first, section.Last}
	}
	return texts
}

func originals(root *source.Root) func(pipes.Location) view.Original {
	sources := map[*source.File]*diag.Source{}
	return func(location pipes.Location) view.Original {
		file, err := root.Find(location)
		switch {
		case root == nil:
			return view.Original{Absence: "To see it here, give its folder with --source-root."}
		case errors.Is(err, source.ErrNotFound):
			return view.Original{Absence: "The source root has no such file."}
		case err != nil:
			return view.Original{Absence: err.Error() + "."}
		case location.Line > len(file.Lines):
			return view.Original{Absence: file.Path + " in the source root has no such line."}
		}
		if sources[file] == nil {
			sources[file] = &diag.Source{Name: file.Path, Text: strings.Join(file.Lines, "\n")}
		}
		statement := file.Statement(location.Line)
		return view.Original{Source: sources[file], Last: statement.First + len(statement.Lines) - 1}
	}
}

// addPage puts the page of a converted application among its files, unless it is too large to draw.
func (a *application) addPage(graph *pipes.Graph, root *source.Root) {
	defer survive(a.source, &a.diags)
	if len(graph.Nodes) > view.MaxBoxes {
		return
	}
	picture, err := view.New(graph, false)
	if err != nil {
		return
	}
	if page, err := picture.LightPage(a.texts(root), strings.Repeat("../", strings.Count(a.file, "/"))+pageFolder); err == nil {
		a.page = strings.TrimSuffix(a.file, path.Ext(a.file)) + ".graph.html"
		a.output.Files[a.page] = page
	}
}
