package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spl2js/spl2js/internal/harness"
)

func needPython(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the bridge needs python3")
	}
}

func topologyCase(name string) string {
	return filepath.Join(testdata, "conformance", "topology", name)
}

func bridged(more ...string) func(work string) []string {
	return func(work string) []string { return append([]string{"--python", "--source-root", work}, more...) }
}

func TestPythonBridge(t *testing.T) {
	needPython(t)
	for _, pattern := range []string{"conformance/topology/py*/expected", "topology/py*/expected"} {
		each(t, pattern, func(t *testing.T, path string) { runCaseWith(t, filepath.Dir(path), bridged()) })
	}
}

// TestFullyPorted needs no Python.
func TestFullyPorted(t *testing.T) {
	each(t, "topology/ported/*.mjs", func(t *testing.T, file string) {
		runCaseWith(t, topologyCase(strings.TrimSuffix(filepath.Base(file), ".mjs")), func(string) []string { return []string{"--bindings", file} })
	})
}

func TestHalfPorted(t *testing.T) {
	needPython(t)
	ported, _ := filepath.Abs(filepath.Join(testdata, "topology", "ported", "py_word_count.mjs"))
	for _, half := range []string{"lines filter_lambda map_lambda", "words RunningCount"} {
		exports := "text$WordCount$" + strings.ReplaceAll(half, " ", ", text$WordCount$")
		file := tree(t, map[string]string{"half.mjs": fmt.Sprintf("export { %s } from %q;", exports, ported)})
		runCaseWith(t, topologyCase("py_word_count"), bridged("--bindings", filepath.Join(file, "half.mjs")))
	}
}

func TestCallableScaffold(t *testing.T) {
	folder, out := topologyCase("java_trade_vwap"), t.TempDir()
	spl2js("build", folder, "--source-root", folder, "-o", out).requireStatus(t, 0)
	requireContains(t, readFile(t, out, "bindings.mjs"), "from App.java:49 in trades.App.main (map)", "   36 |     static String vwap(",
		"@param {Array<any>} window trades.App$Trade", "\nfunction trades$Vwap$Prix_moyen_pondéré(window, context)")
	if exists(filepath.Join(out, "runtime", "topology", "spl2js_bridge")) {
		t.Error("the bridge is shipped without --python")
	}
	requireContains(t, node(filepath.Join(out, "Vwap.mjs")).requireStatus(t, 1).stderr, "cannot start without bindings for", "trades::Vwap.Parse")
}

func TestNamesakesHaveTheirOwnBindings(t *testing.T) {
	spl, out := readFile(t, topologyCase("py_word_count"), "WordCount.spl"), t.TempDir()
	both := tree(t, map[string]string{"a/text/WordCount.spl": spl, "b/text/WordCount.spl": spl})
	spl2js("build", both, "-o", out).requireStatus(t, 0)
	requireContains(t, readFile(t, out, "bindings.mjs"), "function a$text$WordCount$words(", "function b$text$WordCount$words(")
}

func TestSourceMustBeTheRevisionBuilt(t *testing.T) {
	needPython(t)
	folder := topologyCase("py_word_count")
	moved := tree(t, map[string]string{"app.py": "\n" + readFile(t, folder, "app.py")})
	requireContains(t, spl2js("run", folder, "--python", "--source-root", moved).requireStatus(t, 1).stderr, "app.py:10: the lines that the SPL was built from is not here")
	requireContains(t, spl2js("run", folder, "--python", "--source-root", t.TempDir()).requireStatus(t, 1).stderr, "/app/app.py", "--source-root")
}

func TestPythonFindsTheApplicationsFiles(t *testing.T) {
	needPython(t)
	const python = "com.ibm.streamsx.topology.functional.python::"
	folder, out := tree(t, map[string]string{
		"etc/words": "built in",
		"words.py":  "import streamsx.ec as ec\ndef read(): return open(ec.get_application_directory() + '/etc/words')",
		"Main.spl": `composite Main { graph
  stream<rstring string> Words = ` + python + `Source() { param toolkitDir: getThisToolkitDir(); pyModule: "words"; pyName: "read"; }
  () as Show = ` + python + `ForEach(Words) { param toolkitDir: getThisToolkitDir(); pyModule: "builtins"; pyName: "print"; }
}`}), t.TempDir()
	spl2js("build", folder, "--python", "-o", out).requireStatus(t, 0)
	if err := os.Remove(filepath.Join(folder, "etc", "words")); err != nil {
		t.Fatal(err)
	}
	compareLines(t, "stdout", node(filepath.Join(out, "Main.mjs")).requireStatus(t, 0).stdout, "built in\n", false)
}

func faulty(main string, more ...string) result {
	return spl2js(append([]string{"run", filepath.Join(testdata, "topology", "faults"), "--python", "-M", "test::" + main}, more...)...)
}

const beforeTheFault = "inverting 0\n{'n': 2}\ninverting 1\n{'n': 3}\ninverting 2\n{'n': 6}\ninverting 3\n"

func TestPythonFaults(t *testing.T) {
	needPython(t)
	raised := faulty("Raises").requireStatus(t, 1)
	compareLines(t, "stdout", raised.stdout, beforeTheFault, false)
	requireContains(t, raised.stderr, `app.py", line 12, in invert`, "ZeroDivisionError", "in invert (", "from /app/app.py:22")

	caught := faulty("Catches").requireStatus(t, 0)
	compareLines(t, "stdout", caught.stdout, "inverting 2\n{'n': 6}\ninverting 3\ninverting 4\n{'n': -6}\n", false)
	requireContains(t, caught.stderr, "dropped a tuple", "ZeroDivisionError")

	requireContains(t, faulty("Ambiguous").requireStatus(t, 1).stderr, "app.py:28: ambiguous lambda")
}

// TestBatchesKeepOrder has ported code print, and then fail, ahead of Python that holds tuples back.
func TestBatchesKeepOrder(t *testing.T) {
	needPython(t)
	folder := tree(t, map[string]string{"b.mjs": `export function* test$Raises$range() {
  for (const n of [0, 1]) {
    console.log("making", n);
    yield n;
  }
  throw new Error("no more");
}`})
	got := faulty("Raises", "--bindings", filepath.Join(folder, "b.mjs")).requireStatus(t, 1)
	compareLines(t, "stdout", got.stdout, "making 0\ninverting 0\n{'n': 2}\nmaking 1\ninverting 1\n{'n': 3}\n", false)
	requireContains(t, got.stderr, "no more")
}

// TestObjectsCrossBothWays passes instances of the script's own classes to JavaScript and back.
func TestObjectsCrossBothWays(t *testing.T) {
	needPython(t)
	folder := tree(t, map[string]string{"b.mjs": `
export const test$Kinds$aggregate_lambda$$key = (sale) => sale.item;
export const test$Kinds$Kept = (total) => Object.assign(total, { cents: total.cents + 100 });
export const test$Kinds$scale = (n) => n * 10 + 1;
export const test$Kinds$Numbers = function* () {
  for (let n = 0; n < 6; n++) yield (console.log("making", n), n);
};`})
	runCaseWith(t, filepath.Join(testdata, "topology", "py_kinds"), bridged("--bindings", filepath.Join(folder, "b.mjs")))
}

func TestPythonEndsWithNode(t *testing.T) {
	needPython(t)
	out := t.TempDir()
	spl2js("build", filepath.Join(testdata, "topology", "faults"), "--python", "-M", "test::Sleeps", "-o", out).requireStatus(t, 0)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		app := harness.Command(t, "node", filepath.Join(out, "Sleeps.mjs"))
		pipe, _ := app.StdoutPipe()
		if err := app.Start(); err != nil {
			t.Fatal(err)
		}
		stdout := bufio.NewReader(pipe)
		if line, err := stdout.ReadString('\n'); err != nil {
			t.Errorf("the source gave %q before it slept: %v", line, err)
		}
		_ = app.Process.Signal(signal)
		// Python shares the pipe, which ends only when both processes have.
		late := time.AfterFunc(time.Minute, func() { _ = pipe.Close() })
		if _, _ = stdout.ReadString(0); !late.Stop() {
			t.Errorf("Python outlived Node after %v", signal)
		}
		_ = app.Wait()
	}
}
