package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

func TestSavedGraphsGiveTheSameProgram(t *testing.T) {
	for _, pattern := range []string{"conformance/language/*", "conformance/operators/*", "conformance/topology/*", "programs/*", "examples/*", "bench/*", "bindings/*", "linked/*", "timed/*", "recovery/*", "saved/v1"} {
		each(t, pattern, func(t *testing.T, path string) {
			found, err := new(selection).find([]string{path})
			if err != nil {
				t.Skip(err)
			}
			for _, app := range found.apps {
				saved := app.save(nil, ".")
				if saved == nil {
					continue
				}
				loaded := graphApplication(&diag.Source{Path: "saved.json", Text: string(saved)})
				if again := loaded.save(nil, "."); string(again) != string(saved) {
					t.Fatalf("%s is saved differently the second time: %v", app.name, loaded.diags.Sorted())
				}
				app.relocate, loaded.relocate, loaded.file = nil, nil, app.file
				for _, each := range []*application{app, loaded} {
					new(conversion).generate(each, each.graph(nil))
				}
				if want, got := app.output, loaded.output; (want == nil) != (got == nil) || want != nil && !reflect.DeepEqual(got.Files, want.Files) {
					t.Errorf("%s differs when built from its saved graph", app.name)
				}
			}
		})
	}
}

const countdown = `int32 fall(int32 n) { return n <= 0 ? 0 : fall(n - 1) + 2; }
composite Main {
  graph
    stream<int32 n, rstring s> Numbers = Beacon() { param iterations: 2u; output Numbers: n = (int32)IterationCount(), s = "é"; }
    () as Show = Custom(Numbers) { logic state: mutable list<int32> seen = []; onTuple Numbers: { appendM(seen, fall(n)); println(seen); } }
}`

func TestSavedGraphRuns(t *testing.T) {
	folder := tree(t, map[string]string{"Main.spl": countdown})
	source, saved := filepath.Join(folder, "Main.spl"), filepath.Join(folder, "Main.json")
	spl2js("graph", source, "--format", "pipes", "-o", saved).requireStatus(t, 0)
	if got := spl2js("run", saved).requireStatus(t, 0).stdout; got != "[0]\n[0,2]\n" {
		t.Errorf("it printed %q", got)
	}
	spl2js("build", source, "-o", filepath.Join(folder, "a")).requireStatus(t, 0)
	spl2js("build", saved, "-o", filepath.Join(folder, "b")).requireStatus(t, 0)
	if readFile(t, folder, "a", "Main.mjs") != readFile(t, folder, "b", "Main.mjs") {
		t.Error("the two builds differ")
	}
	requireContains(t, spl2js("graph", source, "--format", "pipes", "-o", source).requireStatus(t, 1).stderr, "is the input")
	requireContains(t, spl2js("check", source, "--target", "dhf").requireStatus(t, 1).stderr, "[DHF_INPUT_NODE_NOT_FOUND]")
}

// Each value of a saved file is replaced in turn. No panic gets out, and text that reaches the
// output does so in a string or a comment, where its quotes and its line break are escaped.
func TestDamagedGraphs(t *testing.T) {
	const intruder = `"\"'` + "`" + `\n;intruder();"`
	saved := string(pipes.Save(textApplication(countdown, "", false).graph(nil)))
	random, code := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`(?m)^\s*;intruder`)
	refused := 0
	for _, span := range regexp.MustCompile(`[:\[,]("(?:[^"\\]|\\.)*"|\d+)`).FindAllStringSubmatchIndex(saved, -1) {
		damage := intruder
		if saved[span[2]] != '"' {
			damage = []string{"-1", "1", "2", "99", "null", "{}", "[]"}[random.IntN(7)]
		}
		app := graphApplication(&diag.Source{Path: "saved.json", Text: saved[:span[2]] + damage + saved[span[3]:]})
		app.file = "Main.mjs"
		if graph := app.graph(nil); graph != nil {
			new(conversion).generate(app, graph)
		}
		if said := fmt.Sprint(app.diags.Sorted()); strings.Contains(said, "[internal]") || app.output != nil && code.Match(app.output.Files[app.file]) {
			t.Errorf("with %s after %s: %s", damage, saved[max(span[2]-40, 0):span[2]], said)
		}
		if app.output == nil {
			refused++
		}
	}
	if refused < 100 {
		t.Errorf("only %d damaged files were refused", refused)
	}
}
