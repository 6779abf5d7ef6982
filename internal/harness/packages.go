package harness

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gofrs/flock"
)

var installed atomic.Bool

// InstallPackages gives compiler/runtime the npm packages that it pins. The tests of several Go
// packages run at once, each in its own process, so they take turns by a lock on a file.
func InstallPackages(t *testing.T) {
	t.Helper()
	root, err := Command(t, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(strings.TrimSpace(string(root)), "compiler", "runtime")
	lock := flock.New(filepath.Join(folder, "node_modules", ".installing"))
	if err = os.MkdirAll(filepath.Dir(lock.Path()), 0o777); err == nil {
		err = lock.Lock()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Unlock() }()
	if !installed.Load() {
		Run(t, folder, "npm", "install", "--include=dev", "--no-audit", "--no-fund")
		installed.Store(true)
	}
}
