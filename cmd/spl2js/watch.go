package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/spl2js/spl2js/spl/project"
)

// settleTime is how long the input must be still before a build, since one save is several events.
const settleTime = 100 * time.Millisecond

// retryTime is how often an input that cannot be read is tried again. Its folders may be gone, and their watches with them.
const retryTime = 250 * time.Millisecond

// watch builds until it is interrupted. A change anywhere can change what a name means, so every
// pass converts everything; only what has come out differently is written and mentioned.
func (b *buildCommand) watch(found *findings, c console) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The bindings are watched from the start, and by default they lie here.
	if err := os.MkdirAll(b.Output, 0o777); err != nil {
		return err
	}
	said, paths := map[string]string{}, found.paths
	reread := func() {
		var next *findings
		if next, err = b.find(paths); err == nil {
			found = next
		}
	}
	for {
		known := len(watcher.WatchList())
		if err == nil {
			for _, folder := range append(found.watched(), filepath.Dir(b.bindingsFile()), filepath.Dir(cmp.Or(b.Blocks, b.bindingsFile()))) {
				if err := watcher.Add(folder); err != nil && exists(folder) {
					return err
				}
			}
		}
		// A folder may have changed between being read and being watched.
		if len(watcher.WatchList()) > known {
			reread()
			continue
		}
		lost := err != nil
		if !lost {
			err = b.build(found, said, c)
		}
		if _, explained := errors.AsType[exitStatus](err); err != nil && !explained {
			c.printf("spl2js: error: %v\n", err)
		}
		c.printf("Watching for changes.\n")
		for reported := err; ; {
			if !b.awaitChange(watcher, found, lost, interrupted.Done(), c.closed) {
				return nil
			}
			if reread(); !lost || err == nil || err.Error() != reported.Error() {
				break
			}
		}
	}
}

// watched returns the folders in which a change may matter.
func (f *findings) watched() []string {
	folders := slices.Clone(f.Folders)
	for _, toolkit := range f.Toolkits {
		folders = append(folders, toolkit.Folders()...)
	}
	for _, path := range f.paths {
		if !isFolder(path) {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return folders
}

// awaitChange returns false if it is told to stop first.
func (b *buildCommand) awaitChange(watcher *fsnotify.Watcher, found *findings, retry bool, interrupted, closed <-chan struct{}) bool {
	// Where the output is mixed with the input, only sources tell a change of the user's from our own.
	mixed := slices.ContainsFunc(found.paths, func(path string) bool { return project.Contains(b.Output, path) })
	var settled <-chan time.Time
	if retry {
		settled = time.After(retryTime)
	}
	for {
		select {
		case event := <-watcher.Events:
			ours := project.Contains(b.Output, event.Name) && (!mixed || filepath.Ext(event.Name) != ".spl")
			if (!ours || project.Contains(b.bindingsFile(), event.Name)) && event.Op != fsnotify.Chmod && !strings.HasPrefix(filepath.Base(event.Name), ".") {
				settled = time.After(settleTime)
			}
		case err := <-watcher.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				settled = time.After(settleTime)
			}
		case <-settled:
			return true
		case <-interrupted:
			return false
		case <-closed:
			return false
		}
	}
}
