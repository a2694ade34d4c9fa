// Package outdir writes output folders and files without losing what is there.
//
// It takes only a folder that is new, empty or ulplab's own, keeps a second
// writer out, and leaves old output alone until its replacement is whole.
package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Staging is the subfolder in which a replacement is written.
const Staging = ".ulplab-unfinished"

// Kind describes one sort of output folder.
type Kind struct {
	Name string // such as "trace"
	// Marker is the file that makes the folder complete. It is moved last.
	Marker string
	// Owned lists the files of this kind in dir, as slash-separated paths, or
	// nothing if ulplab did not write it.
	Owned func(dir string) ([]string, error)
	// InPlace writes a first version straight into the folder, where a killed
	// writer's work can be found.
	InPlace bool
}

// LockName names the file that a writer locks. A writer that stops early leaves
// it behind, which shows that the folder is ulplab's.
func (k Kind) LockName() string { return ".ulplab-" + k.Name + ".lock" }

// Dir is a claimed folder. End it with Commit or Abandon.
type Dir struct {
	kind       Kind
	path, work string
	created    bool
	old        []string
	lock       *flock.Flock
}

// Claim takes the folder at path, creating it if need be.
func Claim(path string, kind Kind) (*Dir, error) {
	if path == "" {
		return nil, errors.New("the output folder has no name")
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, not a folder", path)
	}
	entries, err := os.ReadDir(path)
	d := &Dir{kind: kind, path: path, work: filepath.Join(path, Staging), created: errors.Is(err, fs.ErrNotExist)}
	if err != nil && !d.created {
		return nil, err
	}
	lockPath := filepath.Join(path, kind.LockName())
	d.old, err = kind.Owned(path)
	if err != nil {
		return nil, err
	}
	if len(entries) > 0 && len(d.old) == 0 && !Exists(lockPath) {
		return nil, fmt.Errorf("%s holds files that are not a ulplab %s; choose a new or empty folder", path, kind.Name)
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	d.lock, err = TryLock(lockPath)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Another writer may have finished between the first look and the lock.
	d.old, err = kind.Owned(path)
	if err == nil {
		err = os.RemoveAll(d.work)
	}
	if kind.InPlace && len(d.old) == 0 {
		d.work = path
	}
	if err == nil {
		err = os.MkdirAll(d.work, 0o777)
	}
	if err != nil {
		d.Abandon()
		return nil, err
	}
	return d, nil
}

// Work returns the folder to write into.
func (d *Dir) Work() string { return d.work }

// Staged reports whether Work is a subfolder, so that Abandon discards it.
func (d *Dir) Staged() bool { return d.work != d.path }

// Commit puts what was written in place of the old output. Other files stay.
func (d *Dir) Commit() error {
	if d.Staged() {
		if err := d.replace(); err != nil {
			d.lock.Unlock()
			return fmt.Errorf("%w; the new %s is in %s", err, d.kind.Name, d.work)
		}
	}
	Release(d.lock)
	return nil
}

// replace takes the old marker away first and brings the new one last, so at
// no moment does a marker vouch for a mixture.
func (d *Dir) replace() error {
	files, err := Files(d.work)
	if err != nil {
		return err
	}
	for _, name := range files {
		if path := filepath.Join(d.path, name); len(d.old) > 0 && name != d.kind.Marker && !slices.Contains(d.old, name) && Exists(path) && !Signed(path) {
			return fmt.Errorf("%s is not ulplab's, so it will not be replaced", path)
		}
	}
	for _, name := range append([]string{d.kind.Marker}, d.old...) {
		if !filepath.IsLocal(name) {
			continue
		}
		if err := os.Remove(filepath.Join(d.path, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
			os.Remove(filepath.Join(d.path, dir)) // succeeds only once it is empty
		}
	}
	move := func(name string) error {
		to := filepath.Join(d.path, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		return os.Rename(filepath.Join(d.work, name), to)
	}
	for _, name := range files {
		if name != d.kind.Marker {
			if err := move(name); err != nil {
				return err
			}
		}
	}
	if err := move(d.kind.Marker); err != nil {
		return err
	}
	return os.RemoveAll(d.work)
}

// Abandon gives the folder up. Staged work is discarded; work in place stays.
func (d *Dir) Abandon() {
	if !d.Staged() {
		d.lock.Unlock()
		return
	}
	os.RemoveAll(d.work)
	Release(d.lock)
	if d.created {
		os.Remove(d.path)
	}
}

// Files lists the files below dir, as slash-separated paths from it.
func Files(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			files = append(files, name)
		}
		return err
	})
	return files, err
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Same reports whether two paths name one file or folder.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	absA, _ := filepath.Abs(a)
	absB, _ := filepath.Abs(b)
	return absA == absB || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
