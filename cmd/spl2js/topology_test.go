package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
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
	for _, pattern := range []string{"conformance/topology/py*/expected"} {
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
	if exists(filepath.Join(out, "runtime", "spl2js_bridge")) {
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
