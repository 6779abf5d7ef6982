package project

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spl2js/spl2js/pipes/diag"
)

// Info is what a toolkit says of itself. All of it may be missing.
type Info struct {
	Name, Version string
	Dependencies  []Dependency
	// Bundled has the patterns of the files that applications take along, besides the usual folders.
	Bundled []string
}

// Dependency is a toolkit that another asks for.
type Dependency struct {
	// Versions is a least version, or a range such as [1.2,2.0).
	Name, Versions string
	Pos            diag.Pos
}

func (d Dependency) allows(version string) bool {
	low, high, bounded := strings.Cut(strings.Trim(d.Versions, "[]()"), ",")
	above, below := compareVersions(version, low), compareVersions(version, high)
	return (above > 0 || above == 0 && !strings.HasPrefix(d.Versions, "(")) &&
		(!bounded || below < 0 || below == 0 && !strings.HasSuffix(d.Versions, ")"))
}

// compareVersions orders by three numbers, of which missing ones are 0, and then by the text that follows.
func compareVersions(a, b string) int {
	split := func(version string) (numbers []int, qualifier string) {
		parts := append(strings.SplitN(strings.TrimSpace(version), ".", 4), "", "", "")
		for _, part := range parts[:3] {
			number, _ := strconv.Atoi(part)
			numbers = append(numbers, number)
		}
		return numbers, parts[3]
	}
	aNumbers, aQualifier := split(a)
	bNumbers, bQualifier := split(b)
	return cmp.Or(slices.Compare(aNumbers, bNumbers), strings.Compare(aQualifier, bQualifier))
}

type dependencyElement struct {
	Name    string `xml:"name"`
	Version string `xml:"version"`
}

// readDescription reads toolkit.xml and then info.xml, from which the former was once generated.
func (t *Toolkit) readDescription() (problems []*diag.Diagnostic) {
	read := func(name string, into any) (string, bool) {
		path := filepath.Join(t.Root, name)
		if _, err := os.Stat(path); err != nil {
			return "", false
		}
		d := readXML(path, into)
		if t.garbled = (diag.Pos{}); d != nil {
			t.garbled = d.Pos
			problems = append(problems, warning(d).Hint("the toolkit is used without the name, version and dependencies that this would give"))
		}
		return path, d == nil
	}
	describe := func(path, name, version string, dependencies []dependencyElement) {
		t.Info = Info{Name: strings.TrimSpace(name), Version: strings.TrimSpace(version)}
		for _, d := range dependencies {
			pos := diag.Pos{Source: &diag.Source{Path: path, Name: filepath.Base(path)}}
			t.Dependencies = append(t.Dependencies, Dependency{strings.TrimSpace(d.Name), strings.TrimSpace(d.Version), pos})
		}
	}
	var index toolkitIndex
	if path, ok := read("toolkit.xml", &index); ok {
		describe(path, index.Toolkit.Name, index.Toolkit.Version, index.Toolkit.Dependencies)
		t.described = append(t.described, index.natives(path, t))
	}
	var info struct {
		Identity     dependencyElement   `xml:"identity"`
		Dependencies []dependencyElement `xml:"dependencies>toolkit"`
		Includes     []struct {
			Path string `xml:"path,attr"`
		} `xml:"sabFiles>include"`
	}
	if path, ok := read("info.xml", &info); ok {
		describe(path, info.Identity.Name, info.Identity.Version, info.Dependencies)
		for _, include := range info.Includes {
			t.Bundled = append(t.Bundled, include.Path)
		}
	}
	return problems
}

// readXML decodes a file, or says why it cannot.
func readXML(path string, into any) *diag.Diagnostic {
	text, err := readText(path)
	if err == nil {
		decoder := xml.NewDecoder(transform.NewReader(strings.NewReader(text), unicode.BOMOverride(transform.Nop)))
		decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
			if strings.HasPrefix(strings.ToLower(label), "utf-16") {
				return input, nil // Its byte order mark has already said so.
			}
			return charset.NewReaderLabel(label, input)
		}
		err = decoder.Decode(into)
	}
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return fileError(path, "bad-model", "this file holds no XML")
	}
	slip, ok := errors.AsType[*xml.SyntaxError](err)
	if !ok {
		return fileError(path, "bad-model", "%v", err)
	}
	d := fileError(path, "bad-model", "this is not well-formed XML: %s", slip.Msg)
	d.Pos.Source.Text, d.Pos.Line, d.Pos.Column = text, slip.Line, 1
	return d
}
