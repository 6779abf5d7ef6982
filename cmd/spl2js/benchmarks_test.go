package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// TestBenchmarks holds each benchmark to the hash of IBM's output, or else to its hand-written port.
func TestBenchmarks(t *testing.T) {
	each(t, "bench/*/yardstick.mjs", func(t *testing.T, yardstick string) {
		folder := filepath.Dir(yardstick)
		work, name := stage(t, folder), filepath.Base(folder)
		node := func(script string, args ...string) {
			harness.Run(t, ".", append([]string{"node", filepath.Join(folder, "..", script), name}, args...)...)
		}
		written := func() string {
			spl2js("run", work, "-d", work).requireStatus(t, 0)
			return readFile(t, work, "out.csv")
		}
		if exists(filepath.Join(work, "expected.sha256")) {
			node("generate.mjs", "100000", work)
			if got, want := fmt.Sprintf("%x", sha256.Sum256([]byte(written()))), strings.Fields(readFile(t, work, "expected.sha256"))[0]; got != want {
				t.Errorf("the output has the hash %s, and IBM's %s", got, want)
			}
			return
		}
		node("generate.mjs", "21000", work)
		got := written()
		node("handwritten.mjs", work)
		if got == "" {
			t.Error("there is no output")
		}
		compareLines(t, "out.csv", got, readFile(t, work, "out.csv"), false)
	})
}
