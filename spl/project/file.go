package project

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/syntax"
)

// MaxFileSize is the most bytes that a source file or a model may have.
const MaxFileSize = 64 << 20

// File is a parsed file of a toolkit.
type File struct {
	*syntax.File
	Toolkit *Toolkit
	defs    map[string][]Def
}

// Def is something that a name can refer to at the top level of a file.
type Def struct {
	File *File
	*syntax.Definition
	// Enum is set if the name is not the definition's own, but a value of this enum within it.
	Enum *syntax.EnumType
}

// Qualified returns the definition's name with its namespace.
func (d Def) Qualified() string { return qualify(d.File.Namespace, d.Name().Name) }

func qualify(namespace, name string) string {
	return (&syntax.Name{Namespace: namespace, Name: name}).String()
}

func newFile(parsed *syntax.File, toolkit *Toolkit) *File {
	file := &File{parsed, toolkit, map[string][]Def{}}
	for _, definition := range parsed.Definitions {
		name := definition.Name().Name
		file.defs[name] = append(file.defs[name], Def{file, definition, nil})
		if definition.Type == nil {
			continue
		}
		for _, enum := range syntax.Enums(definition.Type.Type) {
			for _, value := range enum.Values {
				file.defs[value.Name] = append(file.defs[value.Name], Def{file, definition, enum})
			}
		}
	}
	return file
}

// Lookup returns what the file defines under a name.
func (f *File) Lookup(name string) []Def { return f.defs[name] }

// IsMixedMode reports whether the file is Perl and SPL, of which we cannot know what it defines.
func (f *File) IsMixedMode() bool { return strings.HasSuffix(f.Source.Path, ".splmm") }

func isSource(name string) bool {
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(name, ".spl") || strings.HasSuffix(name, ".splmm"))
}

// readSource parses a file. One that cannot be read or parsed at all has the reason as its only error.
func readSource(path string) (file *File) {
	text, err := readText(path)
	whole := func(code, format string, args ...any) *File {
		parsed := &syntax.File{Source: &diag.Source{Path: path, Text: text}}
		if match := namespaceLine().FindStringSubmatch(text); match != nil {
			parsed.Namespace = match[1]
		}
		parsed.Errors = append(parsed.Errors, new(diag.List).Errorf(diag.Pos{Source: parsed.Source}, code, format, args...))
		return newFile(parsed, nil)
	}
	defer func() {
		if cause := recover(); cause != nil {
			file = whole("internal", "spl2js failed while reading this file, which is a bug of ours: %v", cause)
		}
	}()
	switch {
	case err != nil:
		return whole("unreadable", "%v", err)
	case strings.HasSuffix(path, ".splmm"):
		file = whole("needs-preprocessor", "this is mixed-mode SPL, which needs IBM's Perl preprocessor")
		file.Errors[0].Hint("build it once with `sc`, and convert the .spl file that this writes beside it")
		return file
	}
	return newFile(syntax.Parse(path, "", text), nil)
}

// These find what they can in text that does not parse.
var (
	namespaceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\x{feff}?\s*namespace\s+([\w.]+)\s*;`) })
	portlessHead  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\x{feff}?[ \t]*(?:public\s+)?composite\s+(\w+)\s*(?:\(\s*\))?\s*(?://.*\s*)*\{`)
	})
)

// lostComposites names the composites without ports that the file's errors keep us from reading.
func (f *File) lostComposites() []string {
	if len(f.Errors) == 0 {
		return nil
	}
	var names []string
	for _, match := range portlessHead().FindAllStringSubmatch(f.Source.Text, -1) {
		if f.Lookup(match[1]) == nil && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", refusal("it is not a regular file")
	case info.Size() > MaxFileSize:
		return "", refusal("it is larger than 64 MiB")
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

// refusal is why a file is not read.
type refusal string

func (r refusal) Error() string { return "cannot read the file: " + string(r) }
