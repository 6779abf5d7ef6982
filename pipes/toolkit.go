package pipes

import (
	"io/fs"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
)

// locate is the builtin that finds a toolkit's file at run time. Its argument is a literal.
const locate = "spl.bundle::locate"

// Toolkit is a folder that holds files of a saved application.
type Toolkit struct {
	Name, Version string
	// Folder leads there from the saved file, with slashes.
	Folder string
	// Entries are the files and folders at its top that the application may read.
	Entries []string
	// Data says that its data folder is the default data directory.
	Data bool
}

// SavedPlace is how a saved application names a path within one of its Toolkits.
func SavedPlace(toolkit int, path string) string { return strconv.Itoa(toolkit) + "/" + path }

func (g *Graph) parsePlace(literal *code.Expr) (toolkit int, path string, ok bool) {
	text, _ := literal.Value.(string)
	number, path, _ := strings.Cut(text, "/")
	toolkit, err := strconv.Atoi(number)
	return toolkit, path, err == nil && toolkit >= 0 && toolkit < len(g.Toolkits) && fs.ValidPath(path) && filepath.IsLocal(path)
}

// ResolvePlaces replaces each SavedPlace in a graph that was just read by its URL, so that the graph can be compiled.
func (g *Graph) ResolvePlaces(url func(toolkit int, path string) string) {
	seen := map[any]bool{}
	walk(reflect.ValueOf(g), func(pointer any) bool {
		if seen[pointer] {
			return false
		}
		if e, ok := pointer.(*code.Expr); ok && e.Op == code.Builtin && e.Name == locate {
			toolkit, path, _ := g.parsePlace(e.Args[0])
			e.Args[0] = new(*e.Args[0])
			e.Args[0].Value = url(toolkit, path)
		}
		seen[pointer] = true
		return true
	})
}
