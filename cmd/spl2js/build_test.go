package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

// printing gives a main composite that prints an expression.
func printing(name, expression string) string {
	return "composite " + name + " {\n graph () as P = Custom() { logic onProcess: println(" + expression + "); } }\n"
}

// reported gives the main, status and output of each application in a folder's report.
func reported(t *testing.T, out string) (lines []string) {
	t.Helper()
	var report struct {
		Apps []struct{ Main, Status, Output string }
	}
	if err := json.Unmarshal([]byte(readFile(t, out, "report.json")), &report); err != nil {
		t.Fatal(err)
	}
	for _, app := range report.Apps {
		lines = append(lines, strings.TrimSpace(app.Main+" "+app.Status+" "+app.Output))
	}
	return lines
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestBuildEstate(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{
		"a/my/Main.spl": "namespace my;" + printing("Main", "1"), "b/my/Main.spl": "namespace my;" + printing("Main", "2"),
		"c/New.spl": printing("Main", "3"), "c/Old.spl": printing("Main", "4"), "c/Types.spl": "composite Types { type static T = int32; }",
		"d/Bad.spl": printing("Bad", `"</pre><script>" + 1`), "d/Torn.spl": "composite Torn {\n graph (", "e/Perl.splmm": "composite Perl {\n<% %> }",
		"runtime/running.spl": printing("running", "5"),
	})
	out := filepath.Join(root, "output")
	for range 2 {
		got := spl2js("build", root, "-o", out).requireStatus(t, 1)
		requireContains(t, got.stderr, "Perl.splmm: warning:", "IBM's Perl preprocessor", "7 applications: 5 converted, 0 waiting for bindings, 2 failed")
		want := []string{
			"my::Main converted a/my/Main.mjs", "my::Main converted b/my/Main.mjs", "Main converted c/Main.New.mjs", "Main converted c/Main.Old.mjs",
			"Bad failed", "Torn failed", "running converted runtime_/running.mjs",
		}
		if lines := reported(t, out); !slices.Equal(lines, want) {
			t.Fatalf("got:\n%s", strings.Join(lines, "\n"))
		}
	}
	requireContains(t, node(filepath.Join(out, "c/Main.Old.mjs")).stdout, "4")
	requireContains(t, readFile(t, out, "report.html"), "&lt;/pre&gt;&lt;script&gt;")
	spl2js("build", root, "-o", out, "-M", "Types").requireStatus(t, 0)
	node(filepath.Join(out, "c/Types.mjs")).requireStatus(t, 0)
	requireContains(t, spl2js("build", root, "-o", out, "-M", "Perl").requireStatus(t, 1).stderr, "Perl.splmm: error:")
	requireContains(t, spl2js("run", root).requireStatus(t, 2).stderr, "choose one with -M")
	requireContains(t, spl2js("build", filepath.Join(root, "a"), "-M", "Main").requireStatus(t, 1).stderr, "did you mean `my::Main`")
}

func TestEditsAreKept(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{"in/A.spl": printing("A", "1") + printing("B", "2") + printing("C", "3"), "out/A.mjs": "mine"})
	out := filepath.Join(root, "out")
	build := func(flags ...string) result {
		return spl2js(append([]string{"build", filepath.Join(root, "in"), "-o", out}, flags...)...)
	}
	requireContains(t, build().requireStatus(t, 1).stderr, "was not written by spl2js", "--force")
	must(t, os.WriteFile(filepath.Join(out, "B.mjs"), []byte("edited"), 0o666))
	requireContains(t, build().requireStatus(t, 1).stderr, "was edited")
	build("-C").requireStatus(t, 0)
	if got := readFile(t, out, "A.mjs") + readFile(t, out, "B.mjs"); got != "mineedited" || exists(filepath.Join(out, "C.mjs")) {
		t.Fatalf("after -C, A and B hold %q, and C should be gone", got)
	}
	build("--force").requireStatus(t, 0)
	requireContains(t, readFile(t, out, "A.mjs"), "converted from")
}

func TestUsersPackagesAreKept(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{"A.spl": printing("bindings", "(xml)(rstring)getChannel()")})
	out := filepath.Join(root, "output")
	spl2js("build", root, "-o", out).requireStatus(t, 0)
	if got := reported(t, out); got[0] != "bindings converted bindings-2.mjs" {
		t.Errorf("the name of the user's bindings is taken: %v", got)
	}
	own := strings.Replace(readFile(t, out, "package.json"), `"dependencies": {`, `"dependencies": {"mine": "1",`, 1)
	must(t, os.WriteFile(filepath.Join(out, "package.json"), []byte(own), 0o666))
	spl2js("build", root, "-o", out).requireStatus(t, 0)
	requireContains(t, readFile(t, out, "package.json"), `"mine"`)
	must(t, os.WriteFile(filepath.Join(out, "package.json"), []byte(`{"dependencies": {"mine": "1"}}`), 0o666))
	requireContains(t, spl2js("build", root, "-o", out).requireStatus(t, 1).stderr, "package.json", "was edited")
}

func TestStandInForSc(t *testing.T) {
	t.Chdir(tree(t, map[string]string{
		"Main.spl":        printing("One", `getCompileTimeValue("who")`) + printing("Two", "2") + printing("Where", "dataDirectory()"),
		"inner/Main.spl":  printing("One", "nothing"),
		"data/input.txt":  "",
		"other/notes.txt": "",
	}))
	sc := func(line string) { spl2js(append([]string{"build"}, strings.Fields(line)...)...).requireStatus(t, 0) }
	sc("-C -M One")
	sc("-a -z -T -t /no/toolkits: --rebuild-toolkits -j 4 -x -O3 --c++std=c++11 -M One --output-dir ./output -- who=me")
	sc("-a -M Two --output-directory=output")
	sc("-a -C -M Two")
	if got := node("output/One.mjs").stdout; got != "\"me\"\n" || exists("output/Two.mjs") {
		t.Fatalf("One printed %q, and Two should be gone", got)
	}
	if sc("-C -M One"); exists("output") {
		t.Error("cleaning the last application should leave nothing")
	}
	sc("-M Where --data-dir other")
	other, _ := filepath.Abs("other")
	requireContains(t, node("output/Where.mjs").stdout, other+`"`)
	must(t, os.RemoveAll("other"))
	requireContains(t, node("output/Where.mjs").stdout, "output/toolkit-files/other")
}

func TestOutputCanBeMoved(t *testing.T) {
	t.Parallel()
	reads := func(name, file string) string {
		return fmt.Sprintf("stream<rstring s> %s = FileSource() { param file: %s; format: line; }\n", name, file)
	}
	root := tree(t, map[string]string{
		"in/a #p/n/Main.spl": "namespace n; composite Main { graph\n" + reads("A", `getApplicationDir() + "/etc/a"`) + reads("B", `"b"`) +
			reads("C", `getThisFileDir() + "/c"`) + reads("D", `getThisToolkitDir() + "/tables/d"`) + "stream<rstring s> E = k::Words() {}\n" +
			"() as P = Custom(A, B, C, D, E as I) { logic onTuple I: printString(s); } }",
		"in/a #p/etc/a": "a\n", "in/a #p/data/b": "b\n", "in/a #p/n/c": "c\n", "in/a #p/tables/d": "d\n", "in/a #p/secrets/key": "",
		"in/kit/k/Words.spl": "namespace k; public composite Words(output O) { graph " + reads("O", `getThisToolkitDir() + "/opt/e"`) + "}",
		"in/kit/opt/e":       "e\n",
	})
	at := func(name string) string { return filepath.Join(root, name) }
	letters := func(r result) {
		t.Helper()
		if got := slices.Sorted(strings.SplitSeq(r.requireStatus(t, 0).stdout, "")); strings.Join(got, "") != "abcde" {
			t.Errorf("got %q", r.stdout)
		}
	}
	letters(spl2js("run", at("in/a #p"), "-t", at("in/kit")))
	spl2js("build", at("in/a #p"), "-t", at("in/kit"), "-o", at("out")).requireStatus(t, 0)
	must(t, os.Rename(at("out"), at("moved é")), os.RemoveAll(at("in")))
	letters(node(at("moved é/n/Main.mjs")))
	if exists(at("moved é/toolkit-files/secrets")) {
		t.Error("a folder that the application does not name was copied")
	}
}

func TestFolderBesideTheDataIsCopied(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{"data/unused": "", "tables/a": "a\n", "Main.spl": `composite Main { graph
		stream<rstring s> A = FileSource() { param file: "../tables/a"; format: line; }
		() as P = Custom(A) { logic onTuple A: printString(s); } }`})
	compareLines(t, "stdout", node(buildOne(t, root)).requireStatus(t, 0).stdout, "a", false)
}

func TestPanicIsAnError(t *testing.T) {
	app := &application{source: "A.spl", read: func(map[string]string, *diag.List) *pipes.Graph { panic("oops") }}
	if app.graph(nil) != nil || app.entry().Status != "failed" {
		t.Error("the application should have failed")
	}
	requireContains(t, fmt.Sprint(app.diags.Sorted()), "A.spl: error:", "oops", "TestPanicIsAnError")
}

func TestCheckUnused(t *testing.T) {
	root := tree(t, map[string]string{"Main.spl": printing("Main", "1"), "l/Unused.spl": "namespace l; int32 f() { return nothing; }"})
	requireContains(t, spl2js("check", root).requireStatus(t, 1).stderr, "Unused.spl:1:")
	spl2js("check", root, "-M", "Main").requireStatus(t, 0)
}

func TestUsage(t *testing.T) {
	requireContains(t, spl2js("--version").requireStatus(t, 0).stdout, "spl2js ")
	requireContains(t, spl2js("build", "--help").requireStatus(t, 0).stdout, "Examples:", "--watch")
	requireContains(t, spl2js("completion", "bash", "--code").requireStatus(t, 0).stdout, "complete ")
	requireContains(t, spl2js("build", "--wach").requireStatus(t, 2).stderr, "--watch")
	requireContains(t, spl2js("build", "absent").requireStatus(t, 1).stderr, "no file or folder named absent")
}

func TestCopiesFollowTheirOriginals(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{"Main.spl": printing("Main", "1"), "data/in/gone": "", "data/changed": "1", "data/result": "1"})
	out := filepath.Join(root, "output")
	copies := filepath.Join(out, bundleFolder, "data")
	spl2js("build", root, "-o", out).requireStatus(t, 0)
	must(t, os.Remove(filepath.Join(root, "data/in/gone")), os.WriteFile(filepath.Join(root, "data/changed"), []byte("22"), 0o666),
		os.WriteFile(filepath.Join(copies, "result"), []byte("3"), 0o666))
	spl2js("build", root, "-o", out).requireStatus(t, 0)
	left, _ := os.ReadDir(filepath.Join(copies, "in"))
	if got := readFile(t, copies, "changed") + readFile(t, copies, "result"); got != "223" || left == nil || len(left) > 0 {
		t.Errorf("the copies hold %q, and in/ has %v", got, left)
	}
}

func TestScaffoldIsWrittenOnce(t *testing.T) {
	t.Parallel()
	needing := func(name string) string {
		return "composite " + name + " { graph stream<int32 n> S = kit::For" + name + "() {} }"
	}
	root := tree(t, map[string]string{"A.spl": needing("A"), "B.spl": needing("B")})
	out := filepath.Join(root, "output")
	requireContains(t, spl2js("build", root, "-o", out, "-M", "A").requireStatus(t, 0).stderr, "Fill in", "bindings.mjs")
	scaffold := readFile(t, out, "bindings.mjs")
	requireContains(t, spl2js("build", root, "-o", out, "--force").requireStatus(t, 0).stderr, furtherStubs)
	if further := readFile(t, out, furtherStubs); !strings.Contains(further, "kit_ForB") || strings.Contains(further, "kit_ForA") {
		t.Errorf("only the new stub should be in:\n%s", further)
	}
	spl2js("build", "-C", "-o", out, "--force").requireStatus(t, 0)
	if readFile(t, out, "bindings.mjs") != scaffold || exists(filepath.Join(out, furtherStubs)) {
		t.Error("the user's file should have stayed as it was, and ours should be gone")
	}
}
