// Package builtin is the one table of SPL's builtin functions. The checker reads its signatures,
// and the compiler its lowerings.
//
// Each file <namespace>.txt has groups of rows, with blank lines between them:
//
//	<collection T> int32 size(T values) | folded
//	    T:list => $0.length
//	    $0.size
//
// Lines at the margin are signatures, with flags after the bar. Those of one group share its
// indented lines, the lowerings, of which a call takes the first whose guard holds. A guard names
// a type variable or an argument's position, and a kind or constraint. Package compiler/logic
// describes the template that follows.
package builtin

import (
	"embed"
	"slices"
	"strings"
	"sync"
)

// Row is one signature.
type Row struct {
	Namespace, Name string
	Signature       string
	// Folded says that IBM's compiler evaluates a call whose arguments are all constants.
	Folded bool
	// Deep says that the function may change any part of a mutable argument, not just its top level.
	Deep bool
	// Intrinsic says that the checker replaces each call, so that it needs no lowering.
	Intrinsic bool
	Lowerings []Lowering
}

// Lowering is how a call is written, if the type of Subject satisfies Constraint or Subject is empty.
type Lowering struct{ Subject, Constraint, Template string }

// Qualified returns the name with its namespace.
func (r *Row) Qualified() string { return r.Namespace + "::" + r.Name }

//go:embed *.txt
var files embed.FS

// All returns every row.
var All = sync.OnceValue(func() []*Row {
	var rows []*Row
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		text, _ := files.ReadFile(entry.Name())
		for group := range strings.SplitSeq(string(text), "\n\n") {
			rows = append(rows, parseGroup(strings.TrimSuffix(entry.Name(), ".txt"), group)...)
		}
	}
	return rows
})

func parseGroup(namespace, group string) []*Row {
	var rows []*Row
	var lowerings []Lowering
	for line := range strings.Lines(group) {
		text := strings.TrimSpace(line)
		switch {
		case text == "" || strings.HasPrefix(text, "//"):
		case line[0] == ' ':
			lowering := Lowering{Template: text}
			if guard, template, ok := strings.Cut(text, " => "); ok && strings.Contains(guard, ":") && !strings.Contains(guard, " ") {
				lowering.Subject, lowering.Constraint, _ = strings.Cut(guard, ":")
				lowering.Template = template
			}
			lowerings = append(lowerings, lowering)
		default:
			signature, rest, _ := strings.Cut(text, " | ")
			head, _, _ := strings.Cut(signature, "(")
			flags := strings.Fields(rest)
			rows = append(rows, &Row{
				Namespace: namespace, Name: head[strings.LastIndexByte(head, ' ')+1:], Signature: signature,
				Folded: slices.Contains(flags, "folded"), Deep: slices.Contains(flags, "deep"), Intrinsic: slices.Contains(flags, "intrinsic"),
			})
		}
	}
	for _, row := range rows {
		row.Lowerings = lowerings
	}
	return rows
}

var byName = sync.OnceValue(func() map[string][]*Row {
	index := map[string][]*Row{}
	for _, row := range All() {
		index[row.Qualified()] = append(index[row.Qualified()], row)
	}
	return index
})

// Named returns the overloads of a qualified name.
func Named(qualified string) []*Row { return byName()[qualified] }

// Find returns the row with that qualified name and signature, or nil.
func Find(qualified, signature string) *Row {
	for _, row := range Named(qualified) {
		if row.Signature == signature {
			return row
		}
	}
	return nil
}
