// Package scratch makes temporary folders that do not pile up. Each is locked while it is in
// use, so that the next ulplab can tell those that a killed one left, and remove them.
package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const (
	pattern  = "ulplab-scratch-*"
	lockName = ".lock"
	// hostName holds the name of the machine, once the lock is taken. Without it a folder
	// is never removed by another process: it is being made, or its file system has no locks.
	hostName = ".host"
)

// Dir is a temporary folder, whose path has no links. End it with Remove.
type Dir struct {
	Path string
	lock *flock.Flock
}

var tidied sync.Once

// New makes a folder. Its first call removes those that were abandoned.
func New() (*Dir, error) {
	tidied.Do(removeAbandoned)
	path, err := os.MkdirTemp("", pattern)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	locked, _ := d.lock.TryLock() // it works without
	if locked {
		host, _ := os.Hostname()
		err = os.WriteFile(filepath.Join(path, hostName), []byte(host), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, d.Remove())
	}
	return d, nil
}

// Remove removes the folder with all that it holds.
func (d *Dir) Remove() error {
	RemoveAll(d.Path)
	d.lock.Unlock()
	return os.RemoveAll(d.Path) // Windows removes only closed files
}

// RemoveAll is [os.RemoveAll] for what a program has left, which may have made its folders read-only.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	filepath.WalkDir(path, func(path string, e fs.DirEntry, _ error) error { // what stays is reported below
		if e != nil && e.IsDir() {
			os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// IsOne reports whether a name is that of such a folder.
func IsOne(name string) bool {
	matches, _ := filepath.Match(pattern, name) // the pattern is sound
	return matches
}

func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir()) // then none can be made either
	host, _ := os.Hostname()
	for _, e := range entries {
		if !IsOne(e.Name()) || !e.IsDir() {
			continue
		}
		path := filepath.Join(os.TempDir(), e.Name())
		owner, err := os.ReadFile(filepath.Join(path, hostName))
		if err != nil || string(owner) != host {
			continue
		}
		d := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName))}
		isFree, _ := d.lock.TryLock()
		if isFree {
			d.Remove()
		}
	}
}
