// Package report says what became of a build's applications, as JSON and as a page.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// Status says how far an application is from running.
type Status string

// The statuses.
const (
	Converted     Status = "converted"
	NeedsBindings Status = "needs-bindings"
	Failed        Status = "failed"
)

// App is one application.
type App struct {
	Main   string `json:"main"`
	Source string `json:"source"`
	// Output and Graph, a page that draws the application, are relative to the output folder.
	Output string   `json:"output"`
	Graph  string   `json:"graph,omitempty"`
	Status Status   `json:"status"`
	Needs  []string `json:"needs"`
	// Toolkits are those, besides its own, that it took a name from.
	Toolkits    []Toolkit          `json:"toolkits,omitempty"`
	Diagnostics []*diag.Diagnostic `json:"diagnostics"`
}

// Toolkit is a toolkit that an application uses.
type Toolkit struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Folder  string `json:"folder"`
}

// Missing is an operator or a function that needs a binding.
type Missing struct {
	Name string `json:"name"`
	// Unlocks counts the applications that lack nothing else, and NeededBy all that lack it.
	Unlocks  int `json:"unlocks"`
	NeededBy int `json:"neededBy"`
	// Running counts the applications that run once this one and those ranked above it are supplied.
	Running int `json:"running"`
}

// Summary counts the applications by status.
type Summary struct {
	Converted     int `json:"converted"`
	NeedsBindings int `json:"needsBindings"`
	Failed        int `json:"failed"`
}

// Report is the outcome of a build.
type Report struct {
	Summary Summary   `json:"summary"`
	Missing []Missing `json:"missing"`
	Apps    []App     `json:"apps"`
	// Problems belong to no application.
	Problems []*diag.Diagnostic `json:"problems"`
}

// New counts and ranks.
func New(apps []App, problems []*diag.Diagnostic) *Report {
	counts := map[Status]int{}
	for _, app := range apps {
		counts[app.Status]++
	}
	return &Report{
		Summary: Summary{counts[Converted], counts[NeedsBindings], counts[Failed]},
		Missing: rank(apps, counts[Converted]), Apps: append([]App{}, apps...), Problems: append([]*diag.Diagnostic{}, problems...),
	}
}

func rank(apps []App, running int) []Missing {
	waiting := map[string][]int{}
	lacks := make([]int, len(apps))
	for i, app := range apps {
		if app.Status == NeedsBindings {
			lacks[i] = len(app.Needs)
			for _, need := range app.Needs {
				waiting[need] = append(waiting[need], i)
			}
		}
	}
	ranked := []Missing{}
	for _, name := range slices.Sorted(maps.Keys(waiting)) {
		missing := Missing{Name: name, NeededBy: len(waiting[name])}
		for _, i := range waiting[name] {
			if lacks[i] == 1 {
				missing.Unlocks++
			}
		}
		ranked = append(ranked, missing)
	}
	slices.SortStableFunc(ranked, func(a, b Missing) int { return cmp.Or(b.Unlocks-a.Unlocks, b.NeededBy-a.NeededBy) })
	for row := range ranked {
		for _, i := range waiting[ranked[row].Name] {
			if lacks[i]--; lacks[i] == 0 {
				running++
			}
		}
		ranked[row].Running = running
	}
	return ranked
}

// Count gives a number with its noun, such as "2 applications".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

//go:embed report.html
var page string

// Files returns report.json and report.html.
func (r *Report) Files() (map[string][]byte, error) {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = template.Must(template.New("report").Funcs(template.FuncMap{
		"count": Count,
		"link":  func(path string) string { return "./" + (&url.URL{Path: path}).EscapedPath() },
		"valid": func(text string) string { return strings.ToValidUTF8(text, "\ufffd") },
	}).Parse(page)).Execute(&html, r)
	return map[string][]byte{"report.json": append(text, '\n'), "report.html": html.Bytes()}, err
}

// Headline is the message of the application's first error.
func (a App) Headline() string {
	if i := slices.IndexFunc(a.Diagnostics, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error }); i >= 0 {
		return a.Diagnostics[i].Message
	}
	return ""
}
