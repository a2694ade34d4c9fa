// Package scratch makes temporary folders that do not pile up. Each is locked while it is in
// use, so that the next ulplab can tell those that a killed one left, and remove them.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/ulplab/ulplab/internal/process"
)

const (
	pattern  = "ulplab-scratch-*"
	lockName = ".lock"
	// hostName holds the name of the machine, once the lock is taken. Without it a folder
	// is never removed by another process: it is being made, or its file system has no locks.
	hostName = ".host"
)

// Dir is a temporary folder. End it with Remove.
type Dir struct {
	Path string
	lock *flock.Flock
}

var tidied sync.Once

// New makes a folder. Its first call removes those that were abandoned.
func New() (*Dir, error) {
	tidied.Do(removeAbandoned)
	path, err := os.MkdirTemp("", pattern)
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

// Mark returns a setting for the environment of programs that work in the folder. If
// it is abandoned, they are ended.
func (d *Dir) Mark() string { return "ULPLAB_SCRATCH=" + d.Path }

// Remove removes the folder with all that it holds.
func (d *Dir) Remove() error {
	os.RemoveAll(d.Path)
	d.lock.Unlock()
	return os.RemoveAll(d.Path) // Windows removes only closed files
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
			process.KillMarked(d.Mark())
			d.Remove()
		}
	}
}
