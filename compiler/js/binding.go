package js

import (
	"maps"
	"slices"
	"strings"
)

// Binding is a function that the user must supply, in a module of their own.
type Binding struct {
	// Name is what reports call it, such as a qualified SPL name, and Export its name in that module.
	Name, Export string
	// Stub writes a typed and commented function for the user to fill in.
	Stub func(w *Writer)
	// Uses says where the application needs it, a line each.
	Uses []string
	// Optional says that the application runs without it.
	Optional bool
	// Guide, if set, stands at the head of the scaffold in place of the guide to operators.
	Guide string
}

// ExportName is the name under which the binding for a qualified SPL name is exported.
func ExportName(qualified string) string {
	return stem(strings.NewReplacer("::", "_", ".", "_").Replace(qualified))
}

// Bind returns the user's function for a binding. Of those with one export, the first gives the stub.
func (m *Module) Bind(binding *Binding) Expr {
	if m.bindings == nil {
		m.bindings = map[string]*Binding{}
	}
	if known := m.bindings[binding.Export]; known != nil {
		known.Uses = append(known.Uses, binding.Uses...)
	} else {
		m.bindings[binding.Export] = binding
	}
	return Property(m.BindingsName(), binding.Export)
}

// BindingsName is the name under which the user's module is imported.
func (m *Module) BindingsName() Expr {
	return m.Helper((*Binding)(nil), "bindings", func(*Writer, Expr) {})
}

// Bindings returns what the module needs from the user, by name.
func (m *Module) Bindings() []*Binding {
	return slices.SortedFunc(maps.Values(m.bindings), func(a, b *Binding) int { return strings.Compare(a.Export, b.Export) })
}

// Doc writes lines of any text as a JSDoc comment.
func (w *Writer) Doc(lines ...string) {
	text := "/**"
	for _, line := range lines {
		text += strings.TrimRight("\n * "+strings.ReplaceAll(commentText(line), "*/", `*\/`), " \t")
	}
	if len(lines) == 1 {
		text = strings.Replace(text, "\n *", "", 1)
	} else {
		text += "\n"
	}
	w.add(item{text: text + " */"})
}

// CloseItem ends a block that is a member of an object literal.
func (w *Writer) CloseItem() { w.closeWith("},") }

// CloseStatement ends a block that is an expression, such as the object after `return`.
func (w *Writer) CloseStatement() { w.closeWith("};") }

func (w *Writer) closeWith(text string) {
	w.leave()
	w.add(item{text: text})
}

// Unwritten is the body of a stub.
func (w *Writer) Unwritten() { w.Line(`throw new Error("not written yet")`) }
