// Package output writes a build's files. It keeps a record of what it wrote, so that it never
// replaces or removes what someone else made or changed.
package output

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/spl2js/spl2js/spl/project"
)

const lockName = ".spl2js.lock"

// Folder is an output folder, held against other builds until it is closed. It is safe for concurrent use.
type Folder struct {
	path  string
	force bool
	held  *flock.Flock

	lock   sync.Mutex
	record record
}

// record outlasts a build, because several builds may share a folder.
type record struct {
	// Files has an entry for each slash-separated path that we wrote.
	Files map[string]written `json:"files"`
	// Apps is keyed by the path of the main file.
	Apps map[string]App `json:"apps"`
}

type written struct {
	Hash string `json:"sha256"`
	// Source is the size and time that the original of a copy had.
	Source string `json:"source,omitempty"`
}

// App is what a folder remembers of an application.
type App struct {
	Main    string   `json:"main"`
	Files   []string `json:"files"`
	Modules []string `json:"modules"`
}

// Conflict is the error for a file that is not ours to replace.
type Conflict struct {
	Path string
	// Edited tells a file that we once wrote from one that we never did.
	Edited bool
}

func (c *Conflict) Error() string {
	if c.Edited {
		return "this file was edited after spl2js wrote it, and is left as it is"
	}
	return "this file was not written by spl2js, and is left as it is"
}

// Open makes the folder if need be, and waits for any other build in it. With force, every file may be replaced.
func Open(path string, force bool) (*Folder, error) {
	f := &Folder{path: path, force: force, held: flock.New(filepath.Join(path, lockName))}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	if err := f.held.Lock(); err != nil {
		return nil, err
	}
	// Without a readable record, no file that differs is taken for ours.
	text, _ := os.ReadFile(f.pathOf(project.OutputMarker))
	if json.Unmarshal(text, &f.record) != nil || f.record.Files == nil || f.record.Apps == nil {
		f.record = record{map[string]written{}, map[string]App{}}
	}
	maps.DeleteFunc(f.record.Files, func(name string, _ written) bool { return !filepath.IsLocal(name) })
	return f, nil
}

// Close saves the record, and lets other builds in. If nothing of ours is left, neither is the record.
func (f *Folder) Close() error {
	if len(f.record.Files) == 0 {
		err := f.held.Close()
		for _, name := range []string{project.OutputMarker, lockName, ""} {
			_ = os.Remove(f.pathOf(name)) // The folder stays if it holds anything else.
		}
		return err
	}
	text, _ := json.Marshal(f.record)
	return errors.Join(WriteFile(f.pathOf(project.OutputMarker), bytes.NewReader(text), 0o666), f.held.Close())
}

func (f *Folder) pathOf(name string) string { return filepath.Join(f.path, filepath.FromSlash(name)) }

func (f *Folder) recorded(name string) (written, bool) {
	f.lock.Lock()
	defer f.lock.Unlock()
	entry, ok := f.record.Files[name]
	return entry, ok
}

func (f *Folder) note(name string, entry written) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.record.Files[name] = entry
}

func hashOf(content io.Reader) (string, error) {
	digest := sha256.New()
	_, err := io.Copy(digest, content)
	return hex.EncodeToString(digest.Sum(nil)), err
}

// hashOfFile is empty if there is no such file.
func hashOfFile(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return hashOf(file)
}

// differs reports whether a file must be written to get a hash, and fails if it may not be.
func (f *Folder) differs(name, hash string) (bool, error) {
	present, err := hashOfFile(f.pathOf(name))
	entry, ours := f.recorded(name)
	if err == nil && present != "" && present != hash && present != entry.Hash && !f.force {
		err = &Conflict{f.pathOf(name), ours}
	}
	return present != hash, err
}

// Write writes files that belong together: if one may not be replaced, none is. It leaves alone
// those that are already right, and reports whether there were others.
func (f *Folder) Write(files map[string][]byte) (changed bool, err error) {
	hashes := map[string]string{}
	var stale []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hashes[name], _ = hashOf(bytes.NewReader(files[name]))
		if differs, err := f.differs(name, hashes[name]); err != nil {
			return false, err
		} else if differs {
			stale = append(stale, name)
		}
	}
	for name, content := range files {
		if slices.Contains(stale, name) {
			if err := WriteFile(f.pathOf(name), bytes.NewReader(content), 0o666); err != nil {
				return true, err
			}
		}
		f.note(name, written{Hash: hashes[name]})
	}
	return stale != nil, nil
}

// Copy copies a file, or makes the like of a folder. An application may write to its copy, so that
// is looked at only when the original has changed.
func (f *Folder) Copy(name, original string) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(f.pathOf(name), 0o777)
	}
	entry, _ := f.recorded(name)
	stamp := fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
	_, missing := os.Lstat(f.pathOf(name))
	if missing == nil && !f.force && entry.Source == stamp {
		return nil
	}
	hash, err := hashOfFile(original)
	if err != nil {
		return err
	}
	if missing != nil || f.force || hash != entry.Hash {
		if differs, err := f.differs(name, hash); err != nil {
			return err
		} else if differs {
			if err := copyFile(f.pathOf(name), original, info.Mode().Perm()|0o200); err != nil {
				return err
			}
		}
	}
	f.note(name, written{hash, stamp})
	return nil
}

// DropCopies removes, unless they were changed, the copies of files that are gone from the folders
// among the originals, which are given by their paths in the output.
func (f *Folder) DropCopies(originals map[string]string) {
	for name, entry := range f.record.Files {
		folder := name
		for folder != "." && originals[folder] == "" {
			folder = path.Dir(folder)
		}
		if entry.Source == "" || folder == "." || folder == name {
			continue
		}
		if _, err := os.Lstat(filepath.Join(originals[folder], name[len(folder):])); errors.Is(err, fs.ErrNotExist) {
			_ = f.Remove(name)
		}
	}
}

func copyFile(path, original string, mode fs.FileMode) error {
	file, err := os.Open(original)
	if err != nil {
		return err
	}
	return errors.Join(WriteFile(path, file, mode), file.Close())
}

// WriteFile makes a file appear whole or not at all, with the folders above it.
func WriteFile(path string, content io.Reader, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	staged := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged)
	}
	return err
}

// Remember records an application under the path of its main file.
func (f *Folder) Remember(file string, app App) {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.record.Apps[file] = app
}

// Modules returns the runtime modules that the applications of this build and of earlier ones import.
func (f *Folder) Modules() []string {
	var modules []string
	for _, app := range f.record.Apps {
		modules = append(modules, app.Modules...)
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

// Clean removes the applications with a name, or all if it is empty, and with the last of them
// what they shared. It returns a Conflict for each file that it keeps because it was edited.
func (f *Folder) Clean(main string) []error {
	var doomed []string
	for file, app := range f.record.Apps {
		if main == "" || app.Main == main {
			doomed = append(doomed, app.Files...)
			delete(f.record.Apps, file)
		}
	}
	if len(f.record.Apps) == 0 {
		doomed = slices.Sorted(maps.Keys(f.record.Files))
	}
	var kept []error
	for _, name := range doomed {
		if err := f.Remove(name); err != nil {
			kept = append(kept, err)
		}
	}
	return kept
}

// Remove removes a file if it is ours, and the folders that this leaves empty.
func (f *Folder) Remove(name string) error {
	if _, ours := f.recorded(name); !ours {
		return nil
	}
	present, err := f.differs(name, "")
	if err == nil && present {
		err = os.Remove(f.pathOf(name))
	}
	if err != nil {
		return err
	}
	for folder := filepath.Dir(name); folder != "." && os.Remove(f.pathOf(folder)) == nil; {
		folder = filepath.Dir(folder)
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	delete(f.record.Files, name)
	return nil
}
