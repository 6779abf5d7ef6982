package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/spl2js/spl2js/compiler/target"
)

// requireSound converts any text, and requires an error in the input or JavaScript that parses.
// It returns whether the text was accepted.
func requireSound(t *testing.T, text string) bool {
	t.Helper()
	app := textApplication(text, "", false)
	var output *target.Output
	if graph := app.graph(nil); graph != nil {
		output = target.Generate(graph, "Main.mjs", target.Options{}, &app.diags)
	}
	for _, d := range app.diags.Sorted() {
		if d.Code == "internal" {
			t.Fatalf("%s\n%s", d, text)
		}
	}
	if (output == nil) != (app.diags.Errors() > 0) {
		t.Fatalf("there must be output or an error, and not both:\n%s", text)
	}
	if output == nil {
		return false
	}
	if parsed := api.Transform(string(output.Files["Main.mjs"]), api.TransformOptions{Format: api.FormatESModule}); len(parsed.Errors) > 0 {
		t.Fatalf("%s in %s\n%s", parsed.Errors[0].Text, parsed.Errors[0].Location.LineText, text)
	}
	return true
}

func samplePrograms() (programs []string) {
	for _, pattern := range []string{"conformance/*/*/Main.spl", "programs/*/Main.spl", "examples/*/*.spl", "bindings/*/Main.spl"} {
		paths, _ := filepath.Glob(filepath.Join(testdata, pattern))
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil && len(text) < 8000 {
				programs = append(programs, string(text))
			}
		}
	}
	return programs
}

var tokenPattern = regexp.MustCompile(`//.*|"(?:\\.|[^"\\])*"|\$?\w+(?:\.\d\w*)?|\s+|.`)

// mutate makes one slip. Most put a token in place of another of its kind, so as to get past the parser.
func mutate(random *rand.Rand, program string) string {
	tokens := slices.DeleteFunc(tokenPattern.FindAllString(program, -1), func(token string) bool { return strings.HasPrefix(token, "//") })
	kind := func(token string) int {
		for i, firsts := range []string{" \n\t", "0123456789", `"`, "+-*/%&|^!", "(){}[]<>;:,.="} {
			if strings.IndexByte(firsts, token[0]) >= 0 {
				return i
			}
		}
		return -1
	}
	for {
		i, j := random.IntN(len(tokens)), random.IntN(len(tokens))
		switch {
		case kind(tokens[i]) == 0 || kind(tokens[i]) != kind(tokens[j]):
			continue
		case tokens[i] == ";" && slices.Contains(tokens[i+1:], ";"):
			tokens = slices.Delete(tokens, i+1, i+2+slices.Index(tokens[i+1:], ";"))
		case kind(tokens[i]) == 4 && random.IntN(20) > 0:
			continue
		default:
			tokens[i] = tokens[j]
		}
		return strings.Join(tokens, "")
	}
}

func TestAcceptedProgramsGiveJavaScriptThatParses(t *testing.T) {
	t.Parallel()
	random, programs, accepted := rand.New(rand.NewPCG(1, 2)), samplePrograms(), 0
	for range 600 {
		if requireSound(t, mutate(random, programs[random.IntN(len(programs))])) {
			accepted++
		}
	}
	if accepted < 60 {
		t.Errorf("only %d of the programs were accepted, so this shows little", accepted)
	}
}

// FuzzSPL changes the bytes of a program, and FuzzSlips its tokens.
func FuzzSPL(f *testing.F) {
	for _, program := range samplePrograms() {
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, text string) { requireSound(t, text) })
}

func FuzzSlips(f *testing.F) {
	programs := samplePrograms()
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := programs[random.IntN(len(programs))]
		for range 30 {
			if changed := mutate(random, text); requireSound(t, changed) {
				text = changed
			}
		}
	})
}
