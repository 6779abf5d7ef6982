package main

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/spl2js/spl2js/internal/harness"
)

// process is an application that is running.
type process struct {
	*exec.Cmd
	out, err lockedBuffer
	ended    chan struct{}
}

func startApp(t *testing.T, module, data string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: harness.Command(t, "node", append([]string{module, "-d", data}, args...)...), ended: make(chan struct{})}
	p.Stdout, p.Stderr = &p.out, &p.err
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

// end sends a signal, unless it is nil, and waits. The status is -1 if the signal killed the process.
func (p *process) end(signal os.Signal) result {
	if signal != nil {
		_ = p.Process.Signal(signal) // It fails only if the process has ended.
	}
	<-p.ended
	return result{p.ProcessState.ExitCode(), p.out.String(), p.err.String()}
}
