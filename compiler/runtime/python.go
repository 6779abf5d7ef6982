package runtime

import (
	"embed"
	"io/fs"
)

//go:embed topology/spl2js_bridge/*.py
var python embed.FS

// Companions returns the files other than modules that must lie beside this one, by their paths.
func (m *Module) Companions() map[string][]byte {
	if m.Name != "pythonChild" {
		return nil
	}
	companions := map[string][]byte{}
	names, _ := fs.Glob(python, "*/*/*")
	for _, name := range names {
		companions[name], _ = python.ReadFile(name)
	}
	return companions
}
