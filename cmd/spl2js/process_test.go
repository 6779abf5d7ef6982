package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/spl2js/spl2js/internal/harness"
)

// process is an application that is running.
type process struct {
	*exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
}

func startApp(t *testing.T, module, data string, args ...string) *process {
	t.Helper()
	return start(t, harness.Command(t, "node", append([]string{module, "-d", data}, args...)...))
}

func start(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	p := &process{Cmd: command, ended: make(chan struct{})}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // The status is read from ProcessState.
		close(p.ended)
	}()
	t.Cleanup(func() { p.end(os.Kill) })
	return p
}

// until waits for a condition, or for the end of the process.
func (p *process) until(condition func() bool) {
	for !condition() {
		select {
		case <-p.ended:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// await waits for something that the application is to bring about, and fails if it does not come.
func (p *process) await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	const patience = time.Minute
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) || strings.Contains(p.stderr.String(), "error: ") {
			t.Fatalf("waited in vain for %s\n%s\n%s", what, p.stdout.String(), p.stderr.String())
		}
	}
}

// end sends a signal, unless it is nil, and waits. The status is -1 if the signal killed the process.
func (p *process) end(signal os.Signal) result {
	if signal != nil {
		_ = p.Process.Signal(signal) // It fails only if the process has ended.
	}
	<-p.ended
	return result{p.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}
