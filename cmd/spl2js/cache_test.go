package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestCacheIsPruned(t *testing.T) {
	t.Parallel()
	cache, old := t.TempDir(), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	use := func(parent, file string) string {
		folder, err := materialize(parent, map[string][]byte{file: nil}, func(string) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
	packages := use(cache, "node_modules/a")
	stale, within, reused := use(cache, "stale"), use(packages, "stale"), use(packages, "reused")
	for _, folder := range []string{stale, within, reused, filepath.Join(packages, "node_modules")} {
		if err := os.Chtimes(folder, old, old); err != nil {
			t.Fatal(err)
		}
	}
	use(packages, "reused")
	prune(cache, old.Add(time.Hour))
	for folder, want := range map[string]bool{stale: false, within: false, reused: true, filepath.Join(packages, "node_modules/a"): true} {
		if exists(folder) != want {
			t.Errorf("%s should exist: %v", folder, want)
		}
	}
}
