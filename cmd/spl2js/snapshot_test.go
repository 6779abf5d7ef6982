package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestSnapshots shows, in review, what a change does to generated code.
func TestSnapshots(t *testing.T) {
	each(t, "examples/*/*.spl", func(t *testing.T, path string) {
		snapshot := filepath.Join(testdata, "snapshots", filepath.Base(filepath.Dir(path))+".mjs")
		var flags []string
		if target := filepath.Join(filepath.Dir(path), "target"); exists(target) {
			flags = []string{"--target", strings.TrimSpace(readFile(t, target))}
		}
		got := readFile(t, buildOne(t, filepath.Dir(path), flags...))
		if *update {
			if err := os.WriteFile(snapshot, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		compareLines(t, snapshot+" (accept with `go test ./cmd/spl2js -run Snapshots -update`)", got, readFile(t, snapshot), false)
	})
}
