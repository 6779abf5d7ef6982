package view

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"github.com/dop251/goja"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

//go:embed page/*.mjs page/*.css page/page.html
var files embed.FS

func asset(name string) string {
	text, _ := files.ReadFile("page/" + name)
	return string(text)
}

// script joins modules into one plain script. Each must come after those that it imports.
func script(modules ...string) string {
	var out strings.Builder
	for _, module := range modules {
		for line := range strings.Lines(asset(module + ".mjs")) {
			if !strings.HasPrefix(line, "import ") {
				out.WriteString(strings.TrimPrefix(line, "export "))
			}
		}
	}
	return out.String()
}

// SVG draws the picture, with the script that draws it in a page.
func (p *Picture) SVG() ([]byte, error) {
	s, err := p.newScene(thorough)
	if err != nil {
		return nil, err
	}
	var open []int
	for _, b := range p.boxes {
		if b.opened() {
			open = append(open, b.index)
		}
	}
	arguments, _ := json.Marshal([]any{s, open, asset("drawing.css")})
	engine := goja.New()
	if err := engine.Set("given", string(arguments)); err != nil {
		return nil, err
	}
	drawn, err := engine.RunString(script("placing", "drawing") + "drawFile(...JSON.parse(given))")
	if err != nil {
		return nil, err
	}
	return []byte(drawn.String()), nil
}

// Texts is what a page shows beside the picture, apart from the graph's own source.
type Texts struct {
	// Module is the generated code, and Lines says which of its lines, counted from 1, each node became.
	Module *diag.Source
	Lines  map[*pipes.Node][2]int
	// Failure says why there is no Module.
	Failure string
	// Original finds what a note points at.
	Original func(pipes.Location) Original
}

// Original is a statement of the program that an application was generated from.
type Original struct {
	Source *diag.Source
	// Last is the line on which the statement ends.
	Last int
	// Absence says why there is no Source.
	Absence string
}

// excerpt points into a page's files. File is -1 if the text is not known.
type excerpt struct {
	Title   string `json:"title"`
	File    int    `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Last    int    `json:"last,omitempty"`
	Absence string `json:"absence,omitempty"`
}

type detail struct {
	// Instance and Kind are the physical ones.
	Instance  string    `json:"instance,omitempty"`
	Kind      string    `json:"kind,omitempty"`
	Originals []excerpt `json:"originals,omitempty"`
	Source    *excerpt  `json:"source,omitempty"`
	Generated *excerpt  `json:"generated,omitempty"`
}

type pageData struct {
	*scene
	Details  []detail `json:"details"`
	Files    []string `json:"files"`
	Function bool     `json:"function,omitempty"`
	Failure  string   `json:"failure,omitempty"`

	numbers map[*diag.Source]int
}

func (d *pageData) file(source *diag.Source) int {
	if source == nil || source.Text == "" {
		return -1
	}
	if _, known := d.numbers[source]; !known {
		d.numbers[source], d.Files = len(d.Files), append(d.Files, source.Text)
	}
	return d.numbers[source]
}

func (d *pageData) detail(node *pipes.Node, texts Texts) detail {
	if node == nil {
		return detail{}
	}
	result := detail{Instance: plain(node.Name), Kind: plain(node.Kind)}
	for _, location := range node.Locations {
		original := texts.Original(location)
		if original.Source != nil {
			location.File = original.Source.Name
		}
		result.Originals = append(result.Originals, excerpt{
			Title: plain(location.String()), File: d.file(original.Source), Line: location.Line, Last: original.Last, Absence: original.Absence,
		})
	}
	if at := node.Pos; at.Source != nil {
		result.Source = &excerpt{Title: plain(at.InProject()), File: d.file(at.Source), Line: at.Line, Column: at.Column}
	}
	if lines, ok := texts.Lines[node]; ok {
		at := diag.Pos{Source: texts.Module, Line: lines[0], Column: 1}
		result.Generated = &excerpt{Title: plain(strings.TrimSuffix(at.InProject(), ":1")), File: d.file(at.Source), Line: lines[0], Last: lines[1]}
	}
	return result
}

// The names of the Shared files.
const sharedStyle, sharedScript = "graph.css", "graph.js"

// Shared returns the style and the script of pages, by file name. Browsers load no module from a
// file, so the script is a plain one.
func Shared() map[string][]byte {
	return map[string][]byte{
		sharedStyle:  []byte(asset("drawing.css") + asset("page.css")),
		sharedScript: []byte("\"use strict\";\n{\n" + script("placing", "drawing", "camera", "listing", "panes", "page") + "}\n"),
	}
}

// Page makes an HTML page that needs no other file.
func (p *Picture) Page(texts Texts) ([]byte, error) {
	shared := Shared()
	return p.page(texts, thorough, "<style>\n"+string(shared[sharedStyle])+"</style>", "<script>\n"+string(shared[sharedScript])+"</script>")
}

// LightPage makes one of many pages: it spends less on layout, and takes the Shared files from
// the folder at a URL that ends in a slash.
func (p *Picture) LightPage(texts Texts, folder string) ([]byte, error) {
	folder = html.EscapeString(folder)
	return p.page(texts, quick, `<link rel="stylesheet" href="`+folder+sharedStyle+`">`, `<script src="`+folder+sharedScript+`"></script>`)
}

func (p *Picture) page(texts Texts, effort int, style, script string) ([]byte, error) {
	s, err := p.newScene(effort)
	if err != nil {
		return nil, err
	}
	data := &pageData{scene: s, Files: []string{}, Function: p.function, Failure: texts.Failure, numbers: map[*diag.Source]int{}}
	for _, b := range p.boxes {
		data.Details = append(data.Details, data.detail(b.node, texts))
	}
	// Marshal escapes <, so no text can end the element that holds the data.
	encoded, err := json.Marshal(data)
	var out bytes.Buffer
	fmt.Fprintf(&out, asset("page.html"), html.EscapeString(s.Boxes[0].Name), style, encoded, script)
	return out.Bytes(), err
}
