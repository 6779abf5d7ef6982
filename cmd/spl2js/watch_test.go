package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// watching starts `build --watch`, and returns once it has built. Await waits for a text in its log, and stop gives the log.
func watching(t *testing.T, root, out string) (await func(text string), stop func() string) {
	var log lockedBuffer
	closed, status := make(chan struct{}), make(chan int)
	go func() {
		status <- execute([]string{"build", root, "-o", out, "--watch"}, console{out: &log, err: &log, closed: closed})
	}()
	await = func(text string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !strings.Contains(log.String(), text); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("no %q in:\n%s", text, &log)
			}
		}
	}
	await("Watching")
	return await, func() string {
		t.Helper()
		if close(closed); <-status != 0 {
			t.Errorf("it failed:\n%s", &log)
		}
		return log.String()
	}
}

func TestWatch(t *testing.T) {
	t.Parallel()
	root := tree(t, map[string]string{"A.spl": printing("A", "1"), "B.spl": printing("B", "2")})
	await, stop := watching(t, root, filepath.Join(root, "out"))
	must(t, os.WriteFile(filepath.Join(root, "B.spl"), []byte(printing("B", "nothing")), 0o666))
	await("B: failed")
	must(t, os.CopyFS(filepath.Join(root, "new"), os.DirFS(tree(t, map[string]string{"C.spl": printing("C", "3")}))))
	await("C: converted")
	if log := stop(); strings.Count(log, "A: converted") != 1 {
		t.Errorf("A did not change, and should be mentioned once:\n%s", log)
	}
}

func TestWatchOutlastsItsFolder(t *testing.T) {
	t.Parallel()
	root, away := tree(t, map[string]string{"A.spl": printing("A", "1")}), filepath.Join(t.TempDir(), "away")
	await, stop := watching(t, root, t.TempDir())
	must(t, os.Rename(root, away))
	await("no file or folder")
	must(t, os.WriteFile(filepath.Join(away, "B.spl"), []byte(printing("B", "2")), 0o666), os.Rename(away, root))
	await("B: converted")
	stop()
}
