package main

import (
	"strings"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

func TestDataFlowsOneWay(t *testing.T) {
	const module = "github.com/spl2js/spl2js/"
	forbidden := map[string][]string{
		"pipes": {"notes", "spl", "compiler"}, "notes": {"spl", "compiler"}, "spl": {"compiler"}, "compiler": {"spl"},
	}
	listing, err := harness.Command(t, "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layer := func(path string) string {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return top
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		for _, dependency := range paths[1:] {
			for _, other := range forbidden[layer(paths[0])] {
				if strings.HasPrefix(dependency, module) && layer(dependency) == other {
					t.Errorf("%s depends on %s", paths[0], dependency)
				}
			}
		}
	}
}
