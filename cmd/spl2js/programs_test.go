package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLanguage(t *testing.T) { each(t, "conformance/language/*", runCase) }

func TestOperators(t *testing.T) { each(t, "conformance/operators/*", runCase) }

func TestTopology(t *testing.T) { each(t, "conformance/topology/spl_*", runCase) }

func TestPrograms(t *testing.T) { each(t, "programs/*", runCase) }

func TestExamples(t *testing.T) {
	each(t, "examples/*/expected", func(t *testing.T, path string) { runCase(t, filepath.Dir(path)) })
}

// runCase runs a folder that is laid out as testdata/README.md says.
func runCase(t *testing.T, folder string) {
	runCaseWith(t, folder, func(string) []string { return nil })
}

// runCaseWith is runCase with more flags, which may name the folder that the case is copied to.
func runCaseWith(t *testing.T, folder string, flags func(work string) []string) {
	work := stage(t, folder)
	args := append([]string{"run", work, "-d", filepath.Join(work, "data")}, flags(work)...)
	if exists(filepath.Join(work, "main")) {
		args = append(args, "-M", strings.TrimSpace(readFile(t, work, "main")))
	}
	if exists(filepath.Join(work, "args")) {
		for value := range strings.Lines(readFile(t, work, "args")) {
			args = append(args, "-P", strings.TrimSuffix(value, "\n"))
		}
	}
	requireExpected(t, work, spl2js(args...))
}

// stage copies a case to a folder where it may write.
func stage(t *testing.T, folder string) string {
	t.Helper()
	work := t.TempDir()
	if err := os.CopyFS(work, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(work, "data"), 0o777); err != nil {
		t.Fatal(err)
	}
	return work
}

func requireExpected(t *testing.T, work string, got result) {
	t.Helper()
	expected := filepath.Join(work, "expected")
	status := 0
	if exists(filepath.Join(expected, "fails")) {
		status = 1
	}
	got.requireStatus(t, status)
	unordered := exists(filepath.Join(expected, "unordered"))
	compareLines(t, "stdout", got.stdout, readFile(t, expected, "stdout"), unordered)
	if exists(filepath.Join(expected, "stderr")) {
		requireContains(t, got.stderr, strings.Split(strings.TrimSpace(readFile(t, expected, "stderr")), "\n")...)
	}
	_ = fs.WalkDir(os.DirFS(expected), "data", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			written, hashed := strings.CutSuffix(name, ".sha256")
			text := readFile(t, work, written)
			if hashed {
				text = fmt.Sprintf("%x\n", sha256.Sum256([]byte(text)))
			}
			compareLines(t, written, text, readFile(t, expected, name), unordered)
		}
		return err
	})
}

func compareLines(t *testing.T, name, got, want string, unordered bool) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	if unordered {
		slices.Sort(gotLines)
		slices.Sort(wantLines)
	}
	gotLines, wantLines = append(gotLines, "(the end)"), append(wantLines, "(the end)")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s, line %d:\n got %q\nwant %q", name, i+1, gotLines[i], wantLines[i])
			return
		}
	}
}
