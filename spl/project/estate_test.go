package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func load(t *testing.T, path string, toolkitPath ...string) *Estate {
	t.Helper()
	estate, err := Load([]string{path}, toolkitPath)
	if err != nil {
		t.Fatal(err)
	}
	return estate
}

func app(name string) string {
	return "composite " + name + " { graph stream<int32 n> S = Beacon() {} }\n"
}

// info gives an info.xml. Each dependency is a name, a blank and a range.
func info(name, version string, dependencies ...string) string {
	text := `<i:toolkitInfoModel xmlns:i="i" xmlns:c="c"><i:identity><i:name>` + name + `</i:name><i:version>` + version + `</i:version></i:identity><i:dependencies>`
	for _, dependency := range dependencies {
		name, versions, _ := strings.Cut(dependency, " ")
		text += `<i:toolkit><c:name>` + name + `</c:name><c:version>` + versions + `</c:version></i:toolkit>`
	}
	return text + `</i:dependencies></i:toolkitInfoModel>`
}

func TestDiscovery(t *testing.T) {
	root := tree(t, map[string]string{
		"dotted/a.b.c/Main.spl":        "namespace a.b.c;" + app("Main"),
		"nested/a/b/c/Main.spl":        "namespace a.b.c;" + app("Main"),
		"mixed/a.b/c/Main.spl":         "namespace a.b.c;" + app("Main"),
		"mixed/samples/one/Main.spl":   app("Main"),
		"misnamed/info.xml":            info("misnamed", "1"),
		"misnamed/src/App.spl":         "namespace a.b;" + app("App"),
		"parts/Parts.spl":              "composite Types { type static T = int32; }" + app("Part") + "composite Whole { graph () as P = Part() {} }",
		"other/Part.spl":               app("Part"),
		"library/l/Job.spl":            "namespace l; public " + app("Job") + "public composite Needy { param type $T; graph stream<$T> S = Beacon() {} }",
		"user/Main.spl":                "use l::*; composite User { graph () as J = Job() {} }",
		"broken/b/Broken.spl":          "namespace b;\ncomposite Broken {\n graph oops }",
		"perl/Perl.splmm":              "<% my $n = 2; %>\ncomposite Perl {\n}",
		"perl/Built.splmm":             "<% %>\ncomposite Built {\n}",
		"perl/Built.spl":               app("Built"),
		"earlier/" + OutputMarker:      "{}",
		"earlier/copy/Main.spl":        app("Copy"),
		".hidden/Main.spl":             app("Hidden"),
		"dotted/a.b.c/._Main.spl":      "\x00\x05",
		"dotted/node_modules/Main.spl": app("Foreign"),
	})
	if err := os.Symlink(root, filepath.Join(root, "dotted", "circle")); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, main := range load(t, root).Applications() {
		got = append(got, fmt.Sprint(main.Qualified(), " ", Relative(root, main.File.Toolkit.Root), " ", main.File.Source.Name, " ", main.Definition != nil))
	}
	want := []string{
		"b::Broken broken b/Broken.spl false", "a.b.c::Main dotted a.b.c/Main.spl true", "a.b::App misnamed src/App.spl true",
		"a.b.c::Main mixed a.b/c/Main.spl true", "Main mixed/samples/one Main.spl true", "a.b.c::Main nested a/b/c/Main.spl true",
		"Part other Part.spl true", "Whole parts Parts.spl true", "Built perl Built.spl true", "User user Main.spl true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

// provider says which toolkit gives a name to the first application, and what conflicts there then are.
func provider(estate *Estate, root, namespace, name string) string {
	program := estate.Program(estate.Applications()[0].File.Toolkit)
	defs := program.Namespace(namespace).Lookup(name)
	if defs == nil {
		return "none"
	}
	answer := Relative(root, defs[0].File.Toolkit.Root)
	for _, d := range program.Conflicts() {
		answer += " " + string(d.Severity)
	}
	return answer
}

func TestVersions(t *testing.T) {
	for _, c := range []struct {
		dependencies []string
		want         string
	}{
		{nil, "kits/2.0.0"},
		{[]string{"lib 1.0.0"}, "kits/2.0.0"},
		{[]string{"lib [1.0.0,2.0.0)"}, "kits/1.10.0"},
		{[]string{"lib [1.0, 1.9]"}, "kits/1.9.0"},
		{[]string{"lib (1.9.0,1.10.0)"}, "kits/2.0.0 error"},
		{[]string{"lib <garbled"}, "kits/2.0.0 error"},
		{[]string{"absent 1.0", "lib 1.0.0", "strict 1.0.0"}, "kits/1.9.0"},
	} {
		files := map[string]string{
			"app/Main.spl": app("Main"), "app/info.xml": info("app", "1", c.dependencies...),
			"kits/strict/info.xml": info("strict", "1.0.0", "lib [1.0.0,1.9.5)"),
			"list.xml":             `<toolkitList><toolkit directory="kits"/></toolkitList>`,
		}
		for _, version := range []string{"1.9.0", "1.10.0", "2.0.0"} {
			files["kits/"+version+"/info.xml"], files["kits/"+version+"/l/T.spl"] = info("lib", version), "namespace l; type T = int32;"
		}
		root := tree(t, files)
		for how, estate := range map[string]*Estate{
			"the tree": load(t, root),
			"-t":       load(t, filepath.Join(root, "app"), filepath.Join(root, "nowhere"), "", filepath.Join(root, "kits")),
			"a list":   load(t, filepath.Join(root, "app", "Main.spl"), filepath.Join(root, "list.xml")),
		} {
			if got := provider(estate, root, "l", "T"); got != c.want {
				t.Errorf("%v from %s: got %s, want %s", c.dependencies, how, got, c.want)
			}
		}
	}
}

func TestProjectsStayApart(t *testing.T) {
	root := tree(t, map[string]string{
		"a/one/my/Main.spl":  "namespace my;" + app("Main"),
		"a/one/lib/Util.spl": "type Loose = int32;",
		"a/two/my/Main.spl":  "namespace my; type Theirs = int32;" + app("Main"),
		"a/two/Top.spl":      "type Top = int32;",
		"a/kit/k/K.spl":      "namespace k; type K = int32;",
		"a/ops/info.xml":     info("ops", "1"),
		"a/ops/Op/Op.xml":    "<operatorModel><cppOperatorModel/></operatorModel>",
		"0/kit/k/K.spl":      "namespace k; type K = int64;",
	})
	estate := load(t, root)
	if estate.Program(estate.Applications()[0].File.Toolkit).Namespace("").Operator("Op") == nil {
		t.Error("the operator of the toolkit beside the project was not found")
	}
	for name, want := range map[[2]string]string{{"my", "Theirs"}: "none", {"", "Top"}: "none", {"", "Loose"}: "a/one", {"k", "K"}: "a/kit"} {
		if got := provider(estate, root, name[0], name[1]); got != want {
			t.Errorf("%v: got %s, want %s", name, got, want)
		}
	}
}

func TestFileAlone(t *testing.T) {
	root := tree(t, map[string]string{
		"p/a.b/Main.spl": "namespace a.b;" + app("Main"), "p/a.b/Other.spl": "namespace a.b; type Near = int32;" + app("Other"),
		"p/x.y/z/T.spl": "namespace x.y.z; type Far = int32;",
	})
	estate := load(t, filepath.Join(root, "p/a.b/Main.spl"))
	if len(estate.Applications()) != 1 || provider(estate, root, "a.b", "Near") != "p" || provider(estate, root, "x.y.z", "Far") != "p" {
		t.Error("a file that is named alone should be the only application, and see the rest of its project")
	}
}

func TestDescriptionsAsSaved(t *testing.T) {
	clean := info("café", "1.2")
	wide := "\xff\xfe"
	for _, r := range `<?xml version="1.0" encoding="UTF-16"?>` + clean {
		wide += string([]byte{byte(r), byte(r >> 8)})
	}
	for text, want := range map[string]string{
		"\ufeff" + clean: "café", wide: "café",
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(clean, "é", "\xe9", 1): "café",
		"": "holds no XML", clean[:60]: "not well-formed",
	} {
		estate := load(t, tree(t, map[string]string{"info.xml": text}))
		if got := fmt.Sprint(estate.Toolkits[0].Name, estate.Problems); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
