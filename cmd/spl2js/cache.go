package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spl2js/spl2js/cmd/spl2js/output"
)

// cached returns a folder that holds the files and can import the npm packages that they pin.
// Folders are named by their contents, and each lies below that of its packages.
func cached(files map[string][]byte, c console) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(root, "spl2js")
	if manifest, ok := files["package.json"]; ok {
		folder, err = materialize(folder, map[string][]byte{"package.json": manifest}, func(staging string) error {
			npm := exec.Command("npm", "install", "--no-audit", "--no-fund", "--loglevel=error")
			npm.Dir, npm.Stderr = staging, c.err
			return npm.Run()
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
		return folder, nil
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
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
