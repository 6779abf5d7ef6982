package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// TestLinked runs all the applications of a folder together, on the virtual clock.
func TestLinked(t *testing.T) {
	each(t, "linked/*", func(t *testing.T, folder string) {
		work := stage(t, folder)
		output, files := buildAll(t, work)
		args := []string{"-k", "1000", "-d", filepath.Join(work, "data")}
		for _, file := range files[1:] {
			args = append(args, "--with", filepath.Join(output, file))
		}
		requireExpected(t, work, runVirtually(output, files[0], args...))
	})
}

// TestLongChain needs more frames than the stack that it gives Node has, and lends a tuple from one end to the other.
func TestLongChain(t *testing.T) {
	t.Parallel()
	const length = 3000
	var text strings.Builder
	text.WriteString(`composite Main { graph stream<int32 n> S0 = Custom() {
		logic onProcess: { mutable S0 sent = {n = 0}; submit(sent, S0); println(sent); } }`)
	for i := range length {
		fmt.Fprintf(&text, "\nstream<int32 n> S%d = Custom(S%d as I) { logic onTuple I: { n++; submit(I, 0u); } }", i+1, i)
	}
	fmt.Fprintf(&text, "\n() as End = Custom(S%d as I) { logic onPunct I: println(currentPunct()); } }", length)
	output, files := buildAll(t, tree(t, map[string]string{"Main.spl": text.String()}))
	compareLines(t, "stdout", node("--stack-size=200", filepath.Join(output, files[0])).requireStatus(t, 0).stdout, fmt.Sprintf("{n=%d}\nFinalMarker\n", length), false)
}

func TestClosedConsoleEndsASpinningProgram(t *testing.T) {
	closed := make(chan struct{})
	close(closed)
	if err := runNode([]string{"-e", "for (;;);"}, console{closed: closed}); err != failed {
		t.Errorf("got %v", err)
	}
}

// TestSignals stops a service whose queue is full, and then one that is stuck in its shutdown.
func TestSignals(t *testing.T) {
	t.Parallel()
	work := tree(t, map[string]string{"Main.spl": `composite Main { graph
		stream<uint64 n> Ticks = Beacon() { output Ticks: n = IterationCount(); }
		stream<Ticks> Late = Delay(Ticks) { logic onTuple Ticks: if (n == 3ul) printStringLn("full"); param delay: 3600.0; bufferSize: 3u; }
		() as Kept = FileSink(Late) { param file: "kept.csv"; }
		() as Stuck = Custom(Late) {
			logic onTuple Late: if (n == 3ul && getSubmissionTimeValue("stick", "") != "") { printStringLn("stuck"); flushStdio(); while (true) {} }
		} }`})
	output, files := buildAll(t, work)
	// Each line of output is answered with a signal.
	run := func(args ...string) error {
		app := harness.Command(t, "node", append([]string{filepath.Join(output, files[0]), "-d", work}, args...)...)
		stdout, err := app.StdoutPipe()
		if err != nil || app.Start() != nil {
			t.Fatal("cannot start Node")
		}
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if err := app.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
		}
		return app.Wait()
	}
	if err := run(); err != nil {
		t.Fatal(err)
	}
	compareLines(t, "kept.csv", readFile(t, work, "kept.csv"), "0\n1\n2\n3\n", false)
	if err := run("stick=yes"); err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("the second signal gave %v", err)
	}
}
