// Package diag holds positions in users' files and the diagnostics that point at them.
package diag

import (
	"fmt"
	"strings"
	"sync"
)

// Source is one input file.
type Source struct {
	// Path is the file as the user would open it. Diagnostics show it.
	Path string
	// Name is the slash-separated path within the file's project. Generated code shows it,
	// so that output does not depend on where the project lies.
	Name string
	// Text is the content, or empty where only the name is known.
	Text string

	split sync.Once
	lines []string
}

// Line returns the text of a line, counted from 1, or "" if there is none.
func (s *Source) Line(number int) string {
	s.split.Do(func() { s.lines = strings.Split(s.Text, "\n") })
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return strings.TrimSuffix(s.lines[number-1], "\r")
}

// Pos is a place in a source. Line and Column count from 1, and Column counts characters.
// A Line of 0 stands for the file as a whole, and the zero Pos for no place at all.
type Pos struct {
	Source       *Source
	Line, Column int
}

// String gives path:line:column.
func (p Pos) String() string {
	if p.Source == nil {
		return "spl2js"
	}
	return p.after(p.Source.Path)
}

// InProject gives name:line:column, with the file's name within its project.
func (p Pos) InProject() string {
	if p.Source == nil {
		return ""
	}
	return p.after(p.Source.Name)
}

func (p Pos) after(file string) string {
	if p.Line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d:%d", file, p.Line, p.Column)
}

// Excerpt returns a source of which only one line is known.
func Excerpt(path string, line int, text string) *Source {
	return &Source{Path: path, Name: path, Text: strings.Repeat("\n", max(line-1, 0)) + text}
}
