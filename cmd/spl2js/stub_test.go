package main

import (
	"path/filepath"
	"testing"
)

func TestStubInConsistentRegionOffersSaving(t *testing.T) {
	t.Parallel()
	module := buildOne(t, tree(t, map[string]string{"Main.spl": `composite Main { graph
		@consistent(trigger = periodic, period = 1.0) stream<int32 n> S = my::Source() {}
		() as Out = FileSink(S) { param file: "out.csv"; } }`}))
	requireContains(t, readFile(t, filepath.Dir(module), "bindings.mjs"), "    save() {\n", "    restore(state) {\n")
}
