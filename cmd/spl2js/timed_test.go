package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestTimed runs programs on a virtual clock, on which work takes no time and waiting costs none.
// Beside the usual files, a program may have `flags`: more of its command line, such as "-k 10".
func TestTimed(t *testing.T) {
	each(t, "timed/*", func(t *testing.T, folder string) {
		work := stage(t, folder)
		var args []string
		if exists(filepath.Join(work, "args")) {
			args = strings.Split(strings.TrimSpace(readFile(t, work, "args")), "\n")
		}
		if exists(filepath.Join(work, "flags")) {
			args = append(args, strings.Fields(readFile(t, work, "flags"))...)
		}
		output, files := buildAll(t, work)
		requireExpected(t, work, runVirtually(output, files[0], append(args, "-d", filepath.Join(work, "data"))...))
	})
}

// runVirtually runs an application of an output folder on the virtual clock.
func runVirtually(output, file string, args ...string) result {
	return node(append([]string{"../../compiler/runtime/test/runVirtually.mjs", output, file}, args...)...)
}
