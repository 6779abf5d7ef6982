package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// program builds a graph, and returns the file to run.
func program(t *testing.T, graph string) string {
	t.Helper()
	return buildOne(t, tree(t, map[string]string{"Main.spl": "composite Main {\n graph\n" + graph + "\n}"}))
}

func (r result) requireOneError(t *testing.T, parts ...string) {
	t.Helper()
	r.requireStatus(t, 1)
	requireContains(t, r.stderr, parts...)
	if strings.Count(r.stderr, "error:") != 1 || strings.Contains(r.stderr, "node:") {
		t.Errorf("want one plain message, got:\n%s", r.stderr)
	}
}

func TestFilesAndPipes(t *testing.T) {
	t.Parallel()
	copier := program(t, `
		stream<int32 n, rstring s> Rows = FileSource() { param file: getSubmissionTimeValue("from"); }
		() as Out = FileSink(Rows) { param file: getSubmissionTimeValue("to"); }`)
	data := tree(t, map[string]string{"in.csv": "1,a\n"})
	node(copier, "-d", data, "from=absent.csv", "to=out.csv").requireOneError(t, "absent.csv: no such file or directory")
	node(copier, "-d", data, "from=in.csv", "to=absent/out.csv").requireOneError(t, "cannot write", "absent/out.csv")
	if exists("/dev/full") {
		node(copier, "-d", data, "from=in.csv", "to=/dev/full").requireOneError(t, "cannot write /dev/full: no space left on device")
	}

	command := harness.Command(t, "node", copier, "from=/dev/stdin", "to=/dev/stdout")
	var stderr lockedBuffer
	command.Stderr = &stderr
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(in, "1,a\n")
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "1,\"a\"\n" {
		t.Errorf("a row should pass while the pipe is open, got %q", line)
	}
	_ = out.Close()
	_, _ = io.WriteString(in, "2,b\n")
	_ = command.Wait()
	result{command.ProcessState.ExitCode(), "", stderr.String()}.requireOneError(t, "cannot write standard output: broken pipe")
}

func TestFilesAreClosed(t *testing.T) {
	t.Parallel()
	rotator := program(t, `
		stream<uint64 n> Numbers = Beacon() { param iterations: 300; output Numbers: n = IterationCount(); }
		stream<rstring path> Closed = FileSink(Numbers) { param file: "part{id}"; closeMode: count; tuplesPerFile: 1u; }
		stream<uint64 n> Again = FileSource(Closed) { param deleteFile: true; }
		() as Out = Custom(Again) { logic onTuple Again: if (n == 299ul) { println(n); } }`)
	data := t.TempDir()
	output, err := harness.Command(t, "sh", "-c", `ulimit -n 100 && exec node "$@"`, "sh", rotator, "-d", data).CombinedOutput()
	if left, _ := os.ReadDir(data); err != nil || string(output) != "299\n" || len(left) > 0 {
		t.Errorf("%v, %d files left:\n%s", err, len(left), output)
	}
}

// Servers that have only a name listen on loopback.
func TestSocketsByName(t *testing.T) {
	t.Setenv("SPL2JS_NAMES", t.TempDir())
	got := node(program(t, `
		stream<uint64 n, rstring s> Rows = Beacon() { param iterations: 20000; output Rows: n = IterationCount(), s = "a,\n"; }
		() as Client = TCPSink(Rows) { param role: client; name: "up"; retryFailedSends: true; compression: gzip; }
		stream<Rows> Up = TCPSource() { param role: server; name: "up"; reconnectionPolicy: NoRetry; compression: gzip; }
		() as Server = TCPSink(Up) { param role: server; name: "down"; retryFailedSends: true; format: bin; writePunctuations: true; }
		stream<Rows> Down = TCPSource() { param role: client; name: "down"; format: bin; readPunctuations: true; }
		stream<uint64 sum> Sum = Custom(Down) {
			logic state: mutable uint64 sum = 0ul;
			onTuple Down: sum += n;
			onPunct Down: submit({sum = sum}, Sum);
		}
		() as Send = UDPSink(Sum) { param name: "sum"; format: txt; }
		stream<uint64 sum, rstring ip, int64 no> Got = UDPSource() { param name: "sum"; format: txt; output Got: ip = RemoteIP(), no = TupleNumber(); }
		() as Out = Custom(Got) { logic onTuple Got: { println(Got); if (no == 2l) { shutdownPE(); } } }`), "-k", "30").requireStatus(t, 0)
	compareLines(t, "stdout", got.stdout, "{sum=199990000,ip=\"127.0.0.1\",no=1}\n{sum=199990000,ip=\"127.0.0.1\",no=2}\n", false)
	if left, _ := os.ReadDir(os.Getenv("SPL2JS_NAMES")); len(left) > 0 {
		t.Errorf("%d names outlive their servers", len(left))
	}
}

// peer serves one loopback connection with each function in turn, and returns its port as a submission-time value.
func peer(t *testing.T, serve ...func(*net.TCPConn)) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for _, each := range serve {
			if conn, err := listener.AcceptTCP(); err == nil {
				each(conn)
				_ = conn.Close()
			}
		}
	}()
	return fmt.Sprint("port=", listener.Addr().(*net.TCPAddr).Port)
}

const toPeer = `role: client; address: "127.0.0.1"; port: getSubmissionTimeValue("port");`

func TestTCPSourceReconnects(t *testing.T) {
	t.Parallel()
	reader := program(t, `
		stream<int32 n, rstring s> Rows = TCPSource() { param `+toPeer+` reconnectionPolicy: BoundedRetry; reconnectionBound: 2u; }
		() as Out = FileSink(Rows) { param file: "/dev/stdout"; writePunctuations: true; }`)
	sending := func(text string) func(*net.TCPConn) {
		return func(conn *net.TCPConn) { _, _ = io.WriteString(conn, text) }
	}
	got := node(reader, peer(t, sending("1,a\n"), sending("2,b"))).requireStatus(t, 0)
	window := "Punctuation received: WindowMarker\n"
	compareLines(t, "stdout", got.stdout, "1,\"a\"\n"+window+"2,\"b\"\n"+window+"Punctuation received: FinalMarker\n", false)
	node(reader, peer(t, sending("1,\"cut sh"))).requireOneError(t, "127.0.0.1:", "attribute s: expected a closing quote")
}

// The shutdown comes while the source waits for the rest of a record.
func TestTCPSourceMarksAShutdown(t *testing.T) {
	t.Parallel()
	reader := program(t, `
		stream<int32 n> Rows = TCPSource() { param `+toPeer+` }
		() as Out = FileSink(Rows) { param file: "/dev/stdout"; writePunctuations: true; }
		stream<Rows> Later = Delay(Rows) { param delay: 0.0; }
		() as Stop = Custom(Later) { logic onTuple Later: shutdownPE(); }`)
	got := node(reader, peer(t, func(conn *net.TCPConn) {
		_, _ = io.WriteString(conn, "1\n2")
		_, _ = io.Copy(io.Discard, conn)
	})).requireStatus(t, 0)
	compareLines(t, "output", got.stdout+got.stderr, "1\nPunctuation received: WindowMarker\n", false)
}

func TestTCPSinkLosesItsPeer(t *testing.T) {
	t.Parallel()
	writer := program(t, `
		stream<uint64 n> Rows = Beacon() { output Rows: n = IterationCount(); }
		() as Out = TCPSink(Rows) { param `+toPeer+` reconnectionPolicy: NoRetry; }`)
	port := peer(t, func(conn *net.TCPConn) {
		if line, _ := bufio.NewReader(conn).ReadString('\n'); line != "0\n" {
			t.Errorf("the first row is %q", line)
		}
	})
	node(writer, port, "-k", "30").requireOneError(t, "the connection to 127.0.0.1:")
}

func TestTCPSinkFollowsTuples(t *testing.T) {
	t.Parallel()
	writer := program(t, `
		stream<uint64 n, rstring to> Rows = Beacon() {
			param iterations: 4;
			output Rows: n = IterationCount(), to = IterationCount() < 2ul ? getSubmissionTimeValue("port") : getSubmissionTimeValue("otherport");
		}
		() as Out = TCPSink(Rows) { param role: client; address: "127.0.0.1"; port: to; closeMode: dynamic; retryFailedSends: true; suppress: to; }`)
	received := make(chan string, 2)
	receive := func(conn *net.TCPConn) {
		text, _ := io.ReadAll(conn)
		received <- string(text)
	}
	node(writer, peer(t, receive), "other"+peer(t, receive), "-k", "30").requireStatus(t, 0)
	requireContains(t, "|"+<-received+"|"+<-received+"|", "|0\n1\n|", "|2\n3\n|")
}
