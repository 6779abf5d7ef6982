package main

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// runThreaded runs an application with a value of --threads, and returns all that it wrote. The times of log lines are left out.
func runThreaded(t *testing.T, app, threads string, args ...string) (result, map[string]string) {
	t.Helper()
	data := t.TempDir()
	got := node(append([]string{app, "-d", data, "-l", "info", "--threads", threads}, args...)...)
	got.stderr = regexp.MustCompile(`(?m)^\S+Z `).ReplaceAllString(got.stderr, "")
	written := map[string]string{"stdout": got.stdout}
	files, _ := os.ReadDir(data)
	for _, file := range files {
		written[file.Name()] = readFile(t, data, file.Name())
	}
	return got, written
}

// requireSameWithThreads compares runs in which the named regions move with one in which none does.
func requireSameWithThreads(t *testing.T, app string, status int, modes, regions []string, args ...string) {
	t.Helper()
	plain, want := runThreaded(t, app, "off", args...)
	plain.requireStatus(t, status)
	for _, mode := range modes {
		threaded, got := runThreaded(t, app, mode, args...)
		threaded.requireStatus(t, status)
		for name := range want {
			compareLines(t, mode+", "+name, got[name], want[name], false)
		}
		var rest, moves string
		for line := range strings.Lines(threaded.stderr) {
			if strings.Contains(line, ": moved to ") {
				moves += "\n" + line
			} else {
				rest += line
			}
		}
		compareLines(t, mode+", stderr", rest, plain.stderr, true)
		for _, region := range regions {
			requireContains(t, moves, "\n"+region+": ")
		}
	}
}

func buildThreads(t *testing.T, folder string) string {
	t.Helper()
	output, files := buildAll(t, filepath.Join(testdata, "threads", folder))
	if exists(filepath.Join(output, "package.json")) {
		install(t, output, readFile(t, output, "package.json"))
	}
	return filepath.Join(output, files[0])
}

func TestThreadsChangeNoResult(t *testing.T) {
	t.Parallel()
	requireSameWithThreads(t, buildThreads(t, "moving"), 0, []string{"after:777"}, []string{"Tallied", "Windowed", "Read", "Rich", "Richer", "Many", "Fork"})
}

// TestThreadsFail needs the same message, and the same tuples written, wherever an application fails or stops itself.
func TestThreadsFail(t *testing.T) {
	t.Parallel()
	app := buildThreads(t, "failing")
	for where, status := range map[string]int{"upstream": 1, "inside": 1, "downstream": 1, "stop": 0} {
		requireSameWithThreads(t, app, status, []string{"after:0"}, []string{"Checked"}, "where="+where)
	}
	node(app, "--threads", "often").requireStatus(t, 2)
}

func TestRegionsThatStay(t *testing.T) {
	t.Parallel()
	output, files := buildAll(t, filepath.Join(testdata, "threads", "staying"))
	for _, file := range files {
		if moves := strings.Contains(readFile(t, output, file), "threading.mjs"); moves != (file == "Moves.mjs") {
			t.Errorf("%s may use worker threads: %v", file, moves)
		}
	}
}

// TestThreadsInAService signals an application at its first line of output. A lone tuple must have got through while
// the source sleeps, and a flood of heavy ones must have moved the region by itself. No tuple may be lost.
func TestThreadsInAService(t *testing.T) {
	t.Parallel()
	work := tree(t, map[string]string{"Main.spl": `composite Main { graph
		stream<int32 n> Numbers = Custom() {
			logic onProcess: {
				mutable int32 n = 0;
				while (!isShutdown()) { submit({n = n++}, Numbers); if (n == 1) block((float64)getSubmissionTimeValue("pause")); }
			}
		}
		() as Sent = FileSink(Numbers) { param file: "sent.csv"; }
		@parallel(width = 2) stream<Numbers> Passed = Filter(Numbers) { param filter: size(range(5000)) > 0; }
		() as Kept = FileSink(Passed) { logic onTuple Passed: if (getSubmissionTimeValue("pause") != "0") printStringLn("through"); param file: "kept.csv"; } }`})
	output, files := buildAll(t, work)
	runs := map[string][]string{"through": {"--threads", "after:0", "pause=3600"}}
	if runtime.NumCPU() > 1 {
		runs["Passed: moved to 2 worker threads"] = []string{"-l", "info", "pause=0"}
	}
	for want, args := range runs {
		app := harness.Command(t, "node", append([]string{filepath.Join(output, files[0]), "-d", work, "-k", "60"}, args...)...)
		stdout, err := app.StdoutPipe()
		if app.Stderr = app.Stdout; err != nil || app.Start() != nil {
			t.Fatal("cannot start Node")
		}
		lines := bufio.NewScanner(stdout)
		if !lines.Scan() || lines.Text() != want || app.Process.Signal(syscall.SIGTERM) != nil || app.Wait() != nil {
			t.Fatalf("%v: the application said %q, and did not stop cleanly after %q", args, lines.Text(), want)
		}
		compareLines(t, "kept.csv", readFile(t, work, "kept.csv"), readFile(t, work, "sent.csv"), false)
	}
}
