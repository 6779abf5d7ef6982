package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
)

const (
	// installTime is how long npm may take.
	installTime = 10 * time.Minute
	// shelfLife is how long a folder of the cache outlasts its last use.
	shelfLife = 30 * 24 * time.Hour
	// prunePeriod spares most runs a look at every folder.
	prunePeriod = 24 * time.Hour
)

func cacheFolder() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(root, "spl2js")
	return folder, os.MkdirAll(folder, 0o700)
}

// holdCache keeps the cache whole until release is called. If nobody else holds it, and that is due, it first prunes it.
// A cache that cannot be locked is never pruned, and so needs no holding.
func holdCache() (release func()) {
	folder, err := cacheFolder()
	if err != nil {
		return func() {}
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if now := time.Now(); usedBefore(lock.Path(), now.Add(-prunePeriod)) {
		if alone, _ := lock.TryLock(); alone {
			prune(folder, now.Add(-shelfLife))
			_, _ = os.Chtimes(lock.Path(), now, now), lock.Unlock()
		}
	}
	_ = lock.RLock()
	return func() { _ = lock.Close() }
}

var cachedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([0-9a-f]{24}|staging\d+)$`) })

// prune removes the folders that were last used before a time. What it cannot remove waits for the next time.
func prune(parent string, before time.Time) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !cachedName().MatchString(entry.Name()) {
			continue
		}
		switch folder := filepath.Join(parent, entry.Name()); {
		case usedBefore(folder, before):
			// Half a folder must not keep the name of a whole one.
			if doomed := filepath.Join(parent, fmt.Sprint("staging", os.Getpid())); os.Rename(folder, doomed) == nil {
				_ = os.RemoveAll(doomed)
			}
		case exists(filepath.Join(folder, "node_modules")):
			prune(folder, before)
		}
	}
}

func usedBefore(folder string, before time.Time) bool {
	info, err := os.Stat(folder)
	return err == nil && info.ModTime().Before(before)
}

// cached returns a folder that holds the files and can import the npm packages that they pin.
// Folders are named by their contents, and each lies below that of its packages.
func cached(files map[string][]byte, c console) (string, error) {
	folder, err := cacheFolder()
	if err != nil {
		return "", err
	}
	if manifest, ok := files["package.json"]; ok {
		folder, err = materialize(folder, map[string][]byte{"package.json": manifest}, func(staging string) error {
			limited, cancel := context.WithTimeoutCause(context.Background(), installTime, fmt.Errorf("npm took more than %v", installTime))
			defer cancel()
			npm := exec.CommandContext(limited, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error")
			npm.Dir, npm.Stderr, npm.WaitDelay = staging, c.err, time.Second
			err := npm.Run()
			return cmp.Or(context.Cause(limited), err)
		})
		if err != nil {
			return "", fmt.Errorf("installing the application's npm packages: %w", err)
		}
	}
	return materialize(folder, files, func(string) error { return nil })
}

// materialize makes a folder appear whole or not at all, so that concurrent runs can share it.
func materialize(parent string, files map[string][]byte, prepare func(folder string) error) (string, error) {
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		digest.Write(fmt.Appendf(nil, "%s\x00%d\x00%s", name, len(files[name]), files[name]))
	}
	folder := filepath.Join(parent, hex.EncodeToString(digest.Sum(nil)[:12]))
	if exists(folder) {
		_ = os.Chtimes(folder, time.Time{}, time.Now()) // A cache that cannot be written is not pruned either.
		return folder, nil
	}
	staging, err := os.MkdirTemp(parent, "staging")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err = writeFiles(staging, files); err == nil {
		err = prepare(staging)
	}
	if err == nil {
		if err = os.Rename(staging, folder); exists(folder) {
			return folder, nil
		}
	}
	return "", err
}

func writeFiles(folder string, files map[string][]byte) error {
	for name, content := range files {
		if err := output.WriteFile(filepath.Join(folder, filepath.FromSlash(name)), bytes.NewReader(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}
