package main

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
	"github.com/spl2js/spl2js/compiler/bindings"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/notes/source"
	"github.com/spl2js/spl2js/pipes/diag"
	"github.com/spl2js/spl2js/spl/project"
)

// defaultBindings is the user's module, in the output folder.
const defaultBindings = "bindings.mjs"

// furtherStubs is ours, and holds the stubs that are needed after the user's file was written.
const furtherStubs = "bindings.todo.mjs"

// readBindings finds what the user's module supplies, and the sources that they port from. An empty path stands for no module.
func (v *conversion) readBindings(path string, c console) (err error) {
	if v.sources, err = source.Open(v.SourceRoot); err != nil {
		return err
	}
	var diags diag.List
	if v.bound = nil; path != "" {
		v.bound = bindings.Read(path, &diags)
	}
	if c.show(diags.Sorted()...); diags.Errors() > 0 {
		return failed
	}
	return nil
}

func (b *buildCommand) bindingsFile() string {
	return cmp.Or(b.Bindings, filepath.Join(b.Output, defaultBindings))
}

// urlOf leads from an application's module to a file of the user's. Node resolves it from where the
// former really is, so links on the way to the output folder count.
func (b *buildCommand) urlOf(app *application, path string) string {
	folder := b.Output
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && !project.Contains(folder, path) {
		folder = resolved
	}
	return relativeURL(filepath.Dir(filepath.Join(folder, app.file)), path)
}

// scaffold writes stubs for what the applications lack, and says where they are. The user's file
// is written only if there is none.
func (p *pass) scaffold(apps []*application, problems *diag.List) (advice string) {
	defer survive(p.bindingsFile(), problems)
	var unbound []*js.Binding
	for _, app := range apps {
		if app.output != nil {
			unbound = append(unbound, app.unbound...)
		}
	}
	if unbound != nil {
		advice = "Fill in " + p.bindingsFile() + ".\n"
	}
	text, err := os.ReadFile(p.bindingsFile())
	mentioned := map[string]bool{}
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' }) {
		mentioned[word] = true
	}
	unbound = slices.DeleteFunc(unbound, func(binding *js.Binding) bool { return mentioned[binding.Export] })
	switch {
	case len(unbound) == 0:
		err = p.folder.Remove(furtherStubs)
	case os.IsNotExist(err):
		err = output.WriteFile(p.bindingsFile(), bytes.NewReader(bindings.Scaffold(unbound)), 0o666)
	case err == nil:
		_, err = p.folder.Write(map[string][]byte{furtherStubs: bindings.Scaffold(unbound)})
		advice += "Stubs that it lacks are in " + filepath.Join(p.Output, furtherStubs) + ", for you to copy.\n"
	}
	if err != nil {
		problems.Add(p.writeError(err))
	}
	return advice
}
