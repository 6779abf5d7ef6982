//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spl2js/spl2js/internal/harness"
)

var (
	killRounds = flag.Int("rounds", 1, "how often each application of the recovery tests is run to its end")
	mostKills  = flag.Int("kills", 5, "how often it is killed on the way")
)

func checkpointIn(data string) string { return filepath.Join(data, "Main.checkpoint", "checkpoint") }

// hasAdvanced tests for a checkpoint later than the present one.
func hasAdvanced(data string) func() bool {
	before, _ := os.ReadFile(checkpointIn(data))
	return func() bool {
		now, _ := os.ReadFile(checkpointIn(data))
		return len(now) > 0 && !bytes.Equal(now, before) && !bytes.Contains(now, []byte(`"sequence":0}`))
	}
}

func filesIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[name] = readFile(t, folder, name)
		}
		return nil
	})
	return files
}

func requireSameFiles(t *testing.T, got, want map[string]string) {
	t.Helper()
	if names, wanted := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(names, wanted) {
		t.Fatalf("the files are %q, want %q", names, wanted)
	}
	for name := range want {
		compareLines(t, name, got[name], want[name], false)
	}
}

func readings(from, to int) string {
	var text strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&text, "%d,\"k%d\",%d.5\r\n", n, n%41, n*7919%1000)
	}
	return text.String()
}

func recoveryInputs() map[string]map[string]string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(readings(0, 2000)))
	_ = packer.Close()
	scans := map[string]string{"lines.gz": packed.String(), "taken/.keep": "", "done/.keep": ""}
	for i := range 20 {
		scans[fmt.Sprintf("in/%02d.csv", i)] = readings(100*i, 100*i+100)
	}
	return map[string]map[string]string{
		"scans":   scans,
		"waits":   {},
		"python":  {},
		"windows": {"readings.csv": "n,key,value\r\n" + readings(0, 60000), "joined.csv": "from an earlier run\n", "done/.keep": ""},
	}
}

func TestKilledRunsWriteTheSameFiles(t *testing.T) {
	for name, inputs := range recoveryInputs() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if name == "python" {
				needPython(t)
				flags = []string{"--python"}
			}
			module, undisturbed := buildOne(t, filepath.Join(testdata, "recovery", name), flags...), tree(t, inputs)
			node(module, "-d", undisturbed).requireStatus(t, 0)
			if exists(filepath.Dir(checkpointIn(undisturbed))) {
				t.Fatal("a clean end has left a checkpoint")
			}
			want, kills, resumed := filesIn(t, undisturbed), 0, 0
			for round := range *killRounds {
				random, data := rand.New(rand.NewPCG(uint64(round), 1)), tree(t, inputs)
				for run := 0; ; run++ {
					advanced, signal := hasAdvanced(data), os.Signal(nil)
					p := startApp(t, module, data)
					if run < *mostKills {
						// Some kills fall in the start-up, and so in the recovery from the last.
						if signal = os.Kill; run == 0 || random.IntN(3) > 0 {
							p.until(advanced)
							time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
						} else {
							time.Sleep(time.Duration(random.IntN(250_000)) * time.Microsecond)
						}
					}
					got := p.end(signal)
					resumed += strings.Count(got.stderr, "resuming from checkpoint")
					if got.status != -1 {
						got.requireStatus(t, 0)
						break
					}
					if kills++; !exists(checkpointIn(data)) {
						// The kill came when the run was over, and at most its lock is left.
						_ = os.RemoveAll(filepath.Dir(checkpointIn(data)))
						break
					}
				}
				requireSameFiles(t, filesIn(t, data), want)
			}
			if t.Logf("%d kills, %d resumptions", kills, resumed); resumed == 0 {
				t.Error("no run resumed from a checkpoint")
			}
		})
	}
}

func TestReplayableStartKeepsWhatItTookIn(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	module, data := buildOne(t, filepath.Join(testdata, "recovery", "replay")), t.TempDir()
	random, sent, kills := rand.New(rand.NewPCG(1, 2)), 0, *killRounds**mostKills
	for run := 0; run <= kills; run++ {
		p := startApp(t, module, data, fmt.Sprintf("port=%d", listener.Addr().(*net.TCPAddr).Port))
		_ = listener.(*net.TCPListener).SetDeadline(time.Now().Add(time.Minute))
		peer, err := listener.Accept()
		if err != nil {
			t.Fatal(err, p.stderr.String())
		}
		for range 1 + random.IntN(40) {
			sent++
			_, _ = fmt.Fprintln(peer, sent)
			time.Sleep(time.Duration(random.IntN(4)) * time.Millisecond)
		}
		p.until(func() bool { return strings.HasSuffix("\n"+p.stdout.String(), fmt.Sprintf("\n%d\n", sent)) })
		if run < kills {
			p.end(os.Kill).requireStatus(t, -1)
		} else {
			_, _ = fmt.Fprintln(peer, -1)
			p.end(nil).requireStatus(t, 0)
		}
		_ = peer.Close()
	}
	var want strings.Builder
	for last := 7; last <= sent; last += 7 {
		fmt.Fprintf(&want, "%d,%d\n", last, 7*last-21)
	}
	if sent%7 == 6 {
		fmt.Fprintf(&want, "-1,%d\n", 6*sent-16)
	}
	requireSameFiles(t, filesIn(t, data), map[string]string{"sums.csv": want.String()})
	t.Logf("%d kills", kills)
}

const counting = `composite Main {
  graph
    stream<rstring line> Lines = FileSource() { param file: getSubmissionTimeValue("from", "in.txt"); format: line; }
    stream<Lines> Paced = Throttle(Lines) { param rate: getRelaunchCount() == 0u ? 20.0 : 1e6; }
    () as Out = FileSink(Paced) { param file: "out.txt"; format: line; }
  config checkpoint: periodic(0.01);
}`

// TestFullDiskLosesNothing stands in for a full disk with a limit on the size of files.
func TestFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ keep, message string }{
		"output":     {"", "cannot write"},
		"checkpoint": {"for (int32 i in range(50)) appendM(kept, line);", "cannot keep a checkpoint in"},
	} {
		t.Run(name, func(t *testing.T) {
			module := program(t, `
				@consistent(trigger = periodic, period = 0.01)
				stream<rstring line> Lines = FileSource() { param file: "in.txt"; format: line; }
				stream<Lines> Slow = Custom(Lines) {
					logic state: { mutable list<rstring> kept; mutable int32 n; }
					onTuple Lines: { `+c.keep+` if (++n % 500 == 0) block(0.03); submit(Lines, Slow); }
				}
				() as Out = FileSink(Slow) { param file: "out.txt"; format: line; }`)
			input := readings(0, 3000)
			data := tree(t, map[string]string{"in.txt": input})
			limited := harness.Command(t, "sh", "-c", `ulimit -f 40 && exec node "$@"`, "sh", module, "-d", data)
			text, _ := limited.CombinedOutput()
			result{limited.ProcessState.ExitCode(), "", string(text)}.requireOneError(t, c.message, "file too large")
			node(module, "-d", data).requireStatus(t, 0)
			requireSameFiles(t, filesIn(t, data), map[string]string{"in.txt": input, "out.txt": input})
		})
	}
}

func TestPeerThatNeverReads(t *testing.T) {
	t.Parallel()
	writer := program(t, `
		stream<rstring s> Rows = Custom() {
			logic onProcess: { mutable rstring s = "x"; for (int32 i in range(25)) s = s + s; submit({s = s}, Rows); }
		}
		() as Out = TCPSink(Rows) { param format: line; `+toPeer+` retryFailedSends: true; }
		() as End = Custom(Rows) { logic onTuple Rows: shutdownPE(); }`)
	port := peer(t, func(*net.TCPConn) { <-t.Context().Done() })
	node(writer, port).requireOneError(t, "did not take the last bytes")
}

func TestCheckpointIsGuarded(t *testing.T) {
	t.Parallel()
	build := func(source string) string { return buildOne(t, tree(t, map[string]string{"Main.spl": source})) }
	input := readings(0, 2000)
	module, data := build(counting), tree(t, map[string]string{"in.txt": input})
	first := startApp(t, module, data)
	first.until(hasAdvanced(data))
	requireContains(t, node(module, "-d", data).requireStatus(t, 1).stderr, "another copy of the application is using")
	first.end(syscall.SIGTERM).requireStatus(t, 0)

	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	refused := func(message, module string, args ...string) {
		t.Helper()
		before := filesIn(t, data)
		requireContains(t, node(append([]string{module, "-d", data}, args...)...).requireStatus(t, 1).stderr, message, "to start from the beginning, delete")
		requireSameFiles(t, filesIn(t, data), before)
	}
	spoiled := func(path, text, message string) {
		t.Helper()
		whole := readFile(t, path)
		write(path, text)
		refused(message, module)
		write(path, whole)
	}
	saved := readFile(t, checkpointIn(data))
	refused("another version of the application", build(strings.Replace(counting, "20.0", "21.0", 1)))
	refused("other submission-time values", module, "from=other.txt")
	spoiled(checkpointIn(data), saved[:len(saved)/2], "damaged or cut short")
	spoiled(checkpointIn(data), strings.Replace(saved, "checkpoint 1", "checkpoint 2", 1), "it is in format 2")
	spoiled(filepath.Join(data, "out.txt"), "", "has only 0 now")
	write(filepath.Join(data, "in.txt"), readings(1, 2000))
	requireContains(t, node(module, "-d", data).requireStatus(t, 1).stderr, "are not those that had been read")

	write(filepath.Join(data, "in.txt"), input)
	node(build("// A comment changes nothing.\n"+counting), "-d", data).requireStatus(t, 0)
	requireSameFiles(t, filesIn(t, data), map[string]string{"in.txt": input, "out.txt": input})
}
