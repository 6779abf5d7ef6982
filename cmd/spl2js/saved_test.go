package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
)

const (
	firstVersion = testdata + "/saved/v1"
	formatList   = testdata + "/saved/format.txt"
)

// formatNames lists all that a saved file can name.
func formatNames(t *testing.T) []string {
	names := map[string]bool{}
	add := func(format string, args ...any) { names[fmt.Sprintf(format, args...)] = true }
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(part reflect.Type) {
		if seen[part] {
			return
		}
		switch seen[part] = true; part.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			visit(part.Elem())
		case reflect.Struct:
			for field := range part.Fields() {
				if field.IsExported() {
					add("member %s.%s %s", part, field.Name, field.Type)
					visit(field.Type)
				}
			}
		}
	}
	visit(reflect.TypeFor[pipes.Graph]())
	for _, match := range regexp.MustCompile(`(Op|StmtKind|Storage) += "(\w+)"`).FindAllStringSubmatch(readFile(t, "../../pipes/code/expr.go")+readFile(t, "../../pipes/code/stmt.go"), -1) {
		add("code %s %s", match[1], match[2])
	}
	for kind := schema.Void; kind <= schema.Optional; kind++ {
		add("type %s", kind)
	}
	for _, row := range builtin.All() {
		if !row.Intrinsic {
			add("builtin %s %s", row.Namespace, row.Signature)
		}
	}
	for _, kind := range []string{pipes.Parallel, pipes.GraphInput, pipes.GraphOutput} {
		add("operator %s", kind)
	}
	for _, operator := range toolkit.All() {
		add("operator %s", operator.Kind)
		for _, param := range operator.Params {
			add("operator %s param %s", operator.Kind, param.Name)
			for _, word := range param.Words {
				add("operator %s param %s %s", operator.Kind, param.Name, word)
			}
		}
		for _, function := range operator.Functions {
			add("operator %s function %s", operator.Kind, function)
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func TestSavedFormatOnlyGrows(t *testing.T) {
	t.Parallel()
	names, pinned := formatNames(t), strings.FieldsFunc(readFile(t, formatList), func(r rune) bool { return r == '\n' })
	for _, name := range pinned {
		if _, kept := slices.BinarySearch(names, name); !kept {
			t.Errorf("users' saved graphs may hold %q, so it must stay", name)
		}
	}
	switch {
	case t.Failed() || len(names) == len(pinned):
	case !*update:
		t.Errorf("saved graphs can hold %d new names; pin them with -update", len(names)-len(pinned))
	default:
		if err := os.WriteFile(formatList, []byte(strings.Join(names, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// The file was saved once, by the first version, and is never saved again.
func TestFirstVersionStillRuns(t *testing.T) {
	t.Parallel()
	work := stage(t, firstVersion)
	if err := os.Remove(filepath.Join(work, "Main.spl")); err != nil {
		t.Fatal(err)
	}
	requireExpected(t, work, spl2js("run", filepath.Join(work, "Main.json")))
}

func TestSavedGraphBuildsAMovableProgram(t *testing.T) {
	t.Parallel()
	project, top := stage(t, firstVersion), filepath.Join(t.TempDir(), "é ü#%")
	saved, direct, built := filepath.Join(top, "Main.json"), filepath.Join(top, "direct"), filepath.Join(top, "built")
	spl2js("graph", project, "-o", saved).requireStatus(t, 0)
	spl2js("build", project, "-o", direct).requireStatus(t, 0)
	spl2js("build", saved, "-o", built).requireStatus(t, 0)
	if text := readFile(t, built, "Main.mjs"); text != readFile(t, direct, "Main.mjs") || strings.Contains(text+readFile(t, saved), filepath.Dir(project)+"/") {
		t.Error("the builds differ, or one names a folder of this machine")
	}
	if err := os.RemoveAll(project); err != nil {
		t.Fatal(err)
	}
	compareLines(t, "stdout", node(filepath.Join(built, "Main.mjs")).requireStatus(t, 0).stdout, readFile(t, firstVersion, "expected/stdout"), false)
	compareLines(t, "out.csv", readFile(t, built, bundleFolder, "data/out.csv"), readFile(t, firstVersion, "expected/data/out.csv"), false)
	requireContains(t, spl2js("check", saved).requireStatus(t, 0).stderr, "[files-not-found]")
}

func TestSavedParametersAreChecked(t *testing.T) {
	t.Parallel()
	const program = `composite Main { graph
		stream<int32 n> A = Beacon() { param iterations: 1u; period: 0.5; }
		stream<A> B = Filter(A) { param filter: n > 0; }
		() as C = FileSink(B) { param file: "out"; format: csv; separator: ";"; }
	}`
	rename := func(from, to string) func(*pipes.Node) {
		return func(node *pipes.Node) { node.Params.Get(from).Name = to }
	}
	for _, c := range []struct {
		operator, want string
		damage         func(*pipes.Node)
	}{
		{"A", "initDelay", rename("iterations", "initDelay")},
		{"A", "period", rename("iterations", "period")},
		{"C", "file", rename("file", "eolMarker")},
		{"C", "format", func(node *pipes.Node) { node.Params.Value("format").Name = "cvs" }},
		{"B", "filter", func(node *pipes.Node) { p := node.Params.Get("filter"); p.Values = append(p.Values, p.Values[0]) }},
		{"B", "filter", func(node *pipes.Node) { p := node.Params.Get("filter"); p.Values = p.Values[0].Args[:1] }},
	} {
		graph := textApplication(program, "", false).graph(nil)
		c.damage(graph.Nodes[slices.IndexFunc(graph.Nodes, func(node *pipes.Node) bool { return node.Name == c.operator })])
		folder := tree(t, map[string]string{"Main.json": string(pipes.Save(graph))})
		requireContains(t, spl2js("check", filepath.Join(folder, "Main.json")).requireStatus(t, 1).stderr, `the parameter "`+c.want+`" does not fit`)
	}
}

func TestSavedGraphIsRefused(t *testing.T) {
	t.Parallel()
	saved := readFile(t, firstVersion, "Main.json")
	for _, c := range [][3]string{
		{`{"version":1,`, `{"version":2,`, "a later spl2js saved this application, in version 2"},
		{`"op":"cast"`, `"op":"spread"`, `a later spl2js saved it: Main.spl`},
		{`"op":"cast"`, `"op":"cast","lazy":true`, `the member "lazy"`},
		{`spl.collection::size`, `spl.collection::extent`, "spl.collection::extent is unknown"},
		{`"value":"0/."`, `"value":"0/../.."`, "does not fit"},
		{`"name":"<="`, `"name":"+"`, `does not fit the expression "binary"`},
	} {
		c[0], c[1] = strings.ReplaceAll(c[0], "<", `\u003c`), strings.ReplaceAll(c[1], "<", `\u003c`)
		folder := tree(t, map[string]string{"Main.json": strings.Replace(saved, c[0], c[1], 1)})
		requireContains(t, spl2js("check", filepath.Join(folder, "Main.json")).requireStatus(t, 1).stderr, c[2])
	}
}
