package main

import (
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// inParallel does work on every item, on all cores, and hands each to done, in order and one at a time.
func inParallel[T any](items []T, work, done func(T)) {
	finished := make([]chan struct{}, len(items))
	for i := range finished {
		finished[i] = make(chan struct{})
	}
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		go func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				work(items[i])
				close(finished[i])
			}
		}()
	}
	for i, item := range items {
		<-finished[i]
		done(item)
	}
}

// progressBar returns a bar for several applications on a terminal, and nil otherwise.
func (c console) progressBar(total int) *progressbar.ProgressBar {
	if file, ok := c.err.(*os.File); !ok || total < 2 || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.err), progressbar.OptionSetDescription("Converting"), progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
}
