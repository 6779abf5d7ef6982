package bindings

import (
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/diag"
)

// File is a module of bindings that the user has written. A nil File has none.
type File struct {
	exports []string
}

// Read finds what a module exports, without running it. It returns nil if it reports an error.
func Read(path string, diags *diag.List) *File {
	absolute, _ := filepath.Abs(path)
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{absolute}, Bundle: true, Packages: api.PackagesExternal, Platform: api.PlatformNode,
		Format: api.FormatESModule, Metafile: true, Outfile: "bindings.mjs", LogLevel: api.LogLevelSilent,
	})
	for _, message := range result.Errors {
		pos := diag.Pos{Source: &diag.Source{Path: path}}
		if at := message.Location; at != nil {
			pos = diag.Pos{Source: diag.Excerpt(at.File, at.Line, at.LineText), Line: at.Line, Column: len([]rune(at.LineText[:at.Column])) + 1}
		}
		diags.Errorf(pos, "bad-bindings", "%s", message.Text)
	}
	if len(result.Errors) > 0 {
		return nil
	}
	file := &File{}
	for _, name := range gjson.Get(result.Metafile, "outputs.*.exports").Array() {
		file.exports = append(file.exports, name.Str)
	}
	return file
}

// Lacks returns the bindings that the file does not export.
func (f *File) Lacks(needed []*js.Binding) []*js.Binding {
	return slices.DeleteFunc(slices.Clone(needed), func(b *js.Binding) bool { return f != nil && slices.Contains(f.exports, b.Export) })
}

// Import writes the import of the user's module, if the code needs it. An empty specifier stands for none.
func Import(w *js.Writer, specifier string) {
	switch {
	case len(w.Module.Bindings()) == 0:
	case specifier == "":
		w.Line("const $0 = {}", w.Module.BindingsName())
	default:
		w.Line("import * as $0 from $1", w.Module.BindingsName(), js.Quote(specifier))
	}
}

// Missing is an expression for the names of the bindings that the user's module lacks when the
// application starts, or the zero Expr if it needs none.
func Missing(module *js.Module) js.Expr {
	var wanted []js.Field
	for _, binding := range module.Bindings() {
		if !binding.Optional {
			wanted = append(wanted, js.Field{Name: binding.Export, Value: js.Quote(binding.Name)})
		}
	}
	if wanted == nil {
		return js.Expr{}
	}
	return js.F("@bound.missing($0, $1)", module.BindingsName(), js.Object(wanted...))
}
