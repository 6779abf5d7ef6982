// Package harness starts the programs that tests run, and sees to it that none runs for ever.
package harness

import (
	"context"
	"flag"
	"os/exec"
	"testing"
	"time"
)

const (
	// patience is how long a program may run. It allows for a busy machine.
	patience = 3 * time.Minute
	// grace is how long a program's own children may hold its pipes open once it has ended.
	grace = 10 * time.Second
)

var started = time.Now()

// Limit gives the time that a program may take. It ends before `go test` gives up, which runs no cleanup.
func Limit(parent context.Context) (context.Context, context.CancelFunc) {
	left := patience
	if timeout := flag.Lookup("test.timeout").Value.(flag.Getter).Get().(time.Duration); timeout > 0 {
		left = min(left, timeout-timeout/20-time.Since(started))
	}
	return context.WithTimeout(parent, left)
}

// Command is exec.Command for a program that is killed at its Limit, or when the test ends.
func Command(t *testing.T, name string, args ...string) *exec.Cmd {
	limit, cancel := Limit(t.Context())
	t.Cleanup(cancel)
	command := exec.CommandContext(limit, name, args...)
	command.WaitDelay = grace
	return command
}

// Run requires that a program, started in a folder, succeeds.
func Run(t *testing.T, folder string, command ...string) {
	t.Helper()
	process := Command(t, command[0], command[1:]...)
	process.Dir = folder
	if output, err := process.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
