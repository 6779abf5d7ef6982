package bindings

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
)

//go:embed preamble.txt
var preamble string

// shownUses is the most uses of one binding that the scaffold lists.
const shownUses = 8

// Scaffold returns a module with a stub for each binding, for the user to fill in.
// Bindings of several applications that have one export get one stub.
func Scaffold(needed []*js.Binding) []byte {
	first, uses := map[string]*js.Binding{}, map[string][]string{}
	for _, binding := range needed {
		if first[binding.Export] == nil {
			first[binding.Export] = binding
		}
		uses[binding.Export] = append(uses[binding.Export], binding.Uses...)
	}
	text, operators, _ := strings.Cut(preamble, "\n\n")
	text += "\n"
	for _, binding := range needed {
		if guide := cmp.Or(binding.Guide, operators); !strings.Contains(text, guide) {
			text += "\n" + guide
		}
	}
	for _, export := range slices.Sorted(maps.Keys(first)) {
		w := js.NewModule().NewWriter()
		w.Comment(first[export].Name + ", as used here:")
		distinct := slices.Compact(slices.Sorted(slices.Values(uses[export])))
		for _, use := range distinct[:min(len(distinct), shownUses)] {
			w.Comment(strings.Split("  "+strings.ReplaceAll(use, "\n", "\n  "), "\n")...)
		}
		if len(distinct) > shownUses {
			w.Comment(fmt.Sprintf("  and in %d more places", len(distinct)-shownUses))
		}
		first[export].Stub(w)
		text += "\n" + w.Print().Text
	}
	return []byte(text)
}
