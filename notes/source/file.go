package source

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxLines is the most lines that an excerpt has.
const maxLines = 80

// File is one source file.
type File struct {
	// Path is slash-separated, and relative to the root.
	Path  string
	Lines []string
}

// Excerpt is a run of lines. One with no lines stands for nothing found.
type Excerpt struct {
	// First is the number of the first line, from 1.
	First int
	Lines []string
}

func newFile(name, text string) *File {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	return &File{name, strings.Split(strings.TrimSuffix(strings.ToValidUTF8(text, "\ufffd"), "\n"), "\n")}
}

func (f *File) isPython() bool { return path.Ext(f.Path) == ".py" }

// mayDeclare tells Java files of one name apart, by the package of a qualified class.
func (f *File) mayDeclare(class string) bool {
	dot := strings.LastIndexByte(class, '.')
	if path.Ext(f.Path) != ".java" || dot < 0 {
		return true
	}
	return slices.ContainsFunc(f.Lines, func(line string) bool {
		name, isPackage := strings.CutPrefix(strings.TrimSpace(line), "package ")
		name, _, _ = strings.Cut(name, ";")
		return isPackage && strings.TrimSpace(name) == class[:dot]
	})
}

// Statement returns a line, from 1, with those that the brackets opened in it run on to. For a Python
// definition it includes the body.
func (f *File) Statement(line int) Excerpt {
	if line < 1 || line > len(f.Lines) {
		return Excerpt{}
	}
	first, end := line-1, f.closing(line-1)
	if f.isPython() {
		head := first
		for end < len(f.Lines) && strings.HasPrefix(strings.TrimSpace(f.Lines[head]), "@") {
			head, end = end, f.closing(end)
		}
		if declared(f.Lines[head]) != "" {
			end = f.bodyEnd(head, end)
		}
	}
	return Excerpt{line, f.Lines[first:min(end, first+maxLines)]}
}

// closing returns the index after the line on which all brackets opened from a line on are closed.
func (f *File) closing(index int) int {
	comment, depth := "//", 0
	if f.isPython() {
		comment = "#"
	}
	for ; index < len(f.Lines); index++ {
		line, quote := f.Lines[index], byte(0)
		for i := 0; i < len(line) && (quote != 0 || !strings.HasPrefix(line[i:], comment)); i++ {
			switch c := line[i]; {
			case c == '\\':
				i++
			case c == quote:
				quote = 0
			case quote != 0:
			case c == '"' || c == '\'':
				quote = c
			case c == '(' || c == '[' || c == '{':
				depth++
			case c == ')' || c == ']' || c == '}':
				depth--
			}
		}
		braceFollows := index+1 < len(f.Lines) && !f.isPython() && strings.TrimSpace(f.Lines[index+1]) == "{"
		if depth <= 0 && !strings.HasSuffix(line, `\`) && !braceFollows {
			return index + 1
		}
	}
	return index
}

func (f *File) bodyEnd(head, end int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i := end; i < len(f.Lines); i++ {
		if text := strings.TrimSpace(f.Lines[i]); text == "" || text[0] == '#' {
			continue
		}
		if indent(f.Lines[i]) <= indent(f.Lines[head]) {
			break
		}
		end = i + 1
	}
	return end
}

func words(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// declared returns the name that a line of Python defines, or "".
func declared(line string) string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "class ") {
		return append(words(line), "")[1]
	}
	return ""
}

// Definition returns the function, method or class of that name, if the file has just one.
func (f *File) Definition(name string) Excerpt {
	found := 0
	for i, line := range f.Lines {
		if name == "" || !strings.Contains(line, name) || !f.defines(line, name) {
			continue
		}
		if found > 0 {
			return Excerpt{}
		}
		found = i + 1
	}
	return f.Statement(found)
}

func (f *File) defines(line, name string) bool {
	if f.isPython() {
		return declared(line) == name
	}
	all := words(line)
	at := slices.Index(all, name)
	if at < 1 {
		return false
	}
	isMethod := slices.Contains([]string{"public", "protected", "private", "static"}, all[0]) &&
		strings.Contains(line, " "+name+"(") && !strings.Contains(line[:strings.Index(line, name)], "=")
	return all[at-1] == "class" || isMethod && !slices.Contains(f.classes(), name)
}

func (f *File) classes() (names []string) {
	for _, line := range f.Lines {
		all := words(line)
		if at := slices.Index(all, "class"); at >= 0 && at+1 < len(all) {
			names = append(names, all[at+1])
		}
	}
	return names
}
