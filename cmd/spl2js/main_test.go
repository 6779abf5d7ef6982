package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

const testdata = "../../testdata"

var update = flag.Bool("update", false, "rewrite the snapshots")

func TestMain(m *testing.M) {
	// The service starts this program again as its workers.
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		main()
	}
	// IBM's results were recorded in this zone and locale.
	for name, value := range map[string]string{"TZ": "UTC", "LC_ALL": "en_US.UTF-8", "STREAMS_SPLPATH": ""} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// result is what a command did.
type result struct {
	status         int
	stdout, stderr string
}

// lockedBuffer can be written by a command and by its child at once.
type lockedBuffer struct {
	lock   sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.buffer.String()
}

// spl2js runs a command line.
func spl2js(args ...string) result {
	return atConsole(func(c console) int { return execute(args, c) })
}

// node runs Node.
func node(args ...string) result {
	return atConsole(func(c console) int {
		status, _ := runNode(args, c).(exitStatus)
		return int(status)
	})
}

// atConsole runs a command at a console that has no input, and that closes when its time is up.
func atConsole(command func(console) int) result {
	limit, cancel := harness.Limit(context.Background())
	defer cancel()
	var out, err lockedBuffer
	status := command(console{in: strings.NewReader(""), out: &out, err: &err, closed: limit.Done()})
	if limit.Err() != nil {
		return result{-1, out.String(), err.String() + "(stopped at the time limit)\n"}
	}
	return result{status, out.String(), err.String()}
}

func (r result) requireStatus(t *testing.T, status int) result {
	t.Helper()
	if r.status != status {
		t.Fatalf("exit status %d, want %d\n%s", r.status, status, r.stderr)
	}
	return r
}

// tree writes files to a new folder, and returns it.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func readFile(t *testing.T, elements ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func requireContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// each runs a test, in parallel, for every path below testdata that a pattern matches.
func each(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	paths, _ := filepath.Glob(filepath.Join(testdata, pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path)
		})
	}
}

// buildAll builds the applications at a path, and returns where, with their files in order.
func buildAll(t *testing.T, path string, flags ...string) (output string, files []string) {
	t.Helper()
	output = t.TempDir()
	spl2js(append([]string{"build", path, "-o", output}, flags...)...).requireStatus(t, 0)
	var report struct{ Apps []struct{ Output string } }
	if err := json.Unmarshal([]byte(readFile(t, output, "report.json")), &report); err != nil {
		t.Fatal(err)
	}
	for _, app := range report.Apps {
		files = append(files, app.Output)
	}
	return output, files
}

// buildOne builds the one application at a path, and returns its module.
func buildOne(t *testing.T, path string, flags ...string) string {
	t.Helper()
	output, files := buildAll(t, path, flags...)
	return filepath.Join(output, files[0])
}
