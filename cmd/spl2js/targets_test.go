package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/internal/harness"
)

// buildTargets builds a folder of testdata/targets, a Pipes graph and any more SPL into a copy of that folder.
func buildTargets(t *testing.T, target string, more ...string) string {
	t.Helper()
	out, shared := stage(t, filepath.Join(testdata, "targets", target)), filepath.Join(testdata, "targets")
	graph, document := filepath.Join(testdata, "pipes", "member.json"), filepath.Join(testdata, "pipes", "ada.json")
	if err := writeFiles(out, map[string][]byte{
		"bindings.mjs":    []byte(readFile(t, shared, "bindings.mjs")),
		"ada.json":        []byte(readFile(t, document)),
		"member.expected": []byte(spl2js("run", graph, "--input", document).requireStatus(t, 0).stdout),
	}); err != nil {
		t.Fatal(err)
	}
	for _, path := range append(more, graph, filepath.Join(shared, target)) {
		spl2js("build", path, "-o", out, "--target", target, "--blocks", filepath.Join(shared, "user.sjs")).requireStatus(t, 0)
	}
	return out
}

// install gives a folder the packages of a package.json.
func install(t *testing.T, folder, manifest string) {
	t.Helper()
	var log lockedBuffer
	installed, err := cached(map[string][]byte{"package.json": []byte(manifest)}, console{err: &log})
	if err == nil {
		err = os.Symlink(filepath.Join(filepath.Dir(installed), "node_modules"), filepath.Join(folder, "node_modules"))
	}
	if err != nil {
		t.Fatal(err, log.String())
	}
}

func TestHyperionPlugins(t *testing.T) {
	t.Parallel()
	out := buildTargets(t, "hyperion", filepath.Join(testdata, "examples", "uppercase"))
	install(t, out, readFile(t, out, "package.json"))
	harness.Run(t, out, "node", "plugins.test.mjs")
}

func TestModulesInTypeScript(t *testing.T) {
	t.Parallel()
	out := buildTargets(t, "module")
	tools := gjson.Get(readFile(t, "../../compiler/runtime/package.json"), "devDependencies").Raw
	install(t, out, `{"devDependencies": `+tools+`, "dependencies": `+gjson.Get(readFile(t, out, "package.json"), "dependencies").Raw+"}")
	tsc := []string{"node", "node_modules/typescript/bin/tsc", "--strict", "--exactOptionalPropertyTypes", "--module", "nodenext", "--target", "es2023"}
	// Node's own declarations do not pass this compiler, so ours are checked apart from them.
	declarations, _ := filepath.Glob(filepath.Join(out, "*.d.mts"))
	harness.Run(t, out, slices.Concat(tsc, []string{"--lib", "es2023,dom"}, declarations)...)
	harness.Run(t, out, slices.Concat(tsc, []string{"--lib", "es2023", "--types", "node", "--skipLibCheck", "use.mts"})...)
	harness.Run(t, out, "node", "use.mjs")
}

func TestModulesInABrowser(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	out, reports := buildTargets(t, "module"), make(chan string, 8)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(out)))
	routes.HandleFunc("POST /report", func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		reports <- string(text)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	// The browser's own processes outlive it for a moment, and write to its profile.
	profile, err := os.MkdirTemp("", "browser")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(profile) }()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	limit, cancel := harness.Limit(t.Context())
	process := exec.CommandContext(limit, browser, append(args, server.URL+"/page.html")...)
	process.Cancel, process.WaitDelay = func() error { return process.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	defer func() { cancel(); _ = process.Wait() }()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case got := <-reports:
		compareLines(t, "the page's report", got, "héllo world\n\"bye\"\nü,1\né 5000\nSplError at Parts.spl:12\n"+readFile(t, out, "member.expected"), false)
	case <-limit.Done():
		t.Fatal("the page reported nothing")
	}
}

func TestWhatATargetRefuses(t *testing.T) {
	const pass, beacon = " { graph stream<In> Out = Filter(In) {} }", "stream<int32 n> A = Beacon() {} "
	for _, c := range []struct{ target, source, want string }{
		{"node", "composite M(input stream<int32 n> In; output Out)" + pass, "`M` can be built with --target module"},
		{"module", "composite M(input In; output Out)" + pass, "nothing gives its port `In` a type"},
		{"module", "composite M(input stream<int32 n> In; output Gone)" + pass, "no operator of `M` has the output stream `Gone`"},
		{"module", "composite M(input stream<int32 n> In; output stream<int64 n> Out)" + pass, "the output `Out` carries"},
		{"module", "composite M(input stream<int32 n> In; output Out) { param expression<int32> $least; graph stream<In> Out = Filter(In) { param filter: n > $least; } }",
			"nothing invokes a main composite, so give the parameter a default"},
		{"hyperion", "composite M(input stream<int32 n> In, stream<int32 n> More; output Out)" + pass, "at most one input, and `M` has 2"},
		{"hyperion", "composite M(input stream<complex64 z> In; output Out)" + pass, "a JSON message cannot hold `z`"},
		{"hyperion", "composite M(input stream<int32 n> In; output Out) { graph stream<In> Out = Filter(In) {} config checkpoint: periodic(1.0); }", "a Hyperion plugin cannot recover"},
		{"hyperion", "composite M { graph " + beacon + "}", "`M` has no sink"},
		{"hyperion", "composite M { graph " + beacon + "() as B = Custom(A) {} () as C = Custom(A) {} }", "`M` has 2: B, C"},
	} {
		got := spl2js("build", tree(t, map[string]string{"M.spl": c.source}), "-o", t.TempDir(), "--target", c.target)
		requireContains(t, got.requireStatus(t, 1).stderr, c.want)
	}
}
