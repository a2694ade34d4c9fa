package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/scratch"
)

// Folder is a private copy of a user's folder, with a temporary folder beside it. Several runs may work in
// it at once, but none during Reset or Keep.
type Folder struct {
	Dir    string // the copy
	Source string // the user's, without links
	// Spare is a path for the owner's use, at which nothing is after a Reset.
	Spare string
	// Needed, if not empty, lists what is enough of a folder that is too large to copy for a run that is not watched.
	Needed []string

	temp string

	mu       sync.Mutex
	copy     *mirror.Copy
	outdated map[string]bool // the originals that have changed since they were copied
}

// NewFolder returns a copy, into which nothing has been copied yet. The source may be relative.
func (l *Launcher) NewFolder(o mirror.Options) (f *Folder, err error) {
	o.Source, err = RealPath(o.Source)
	if err != nil {
		return nil, err
	}
	within, err := os.MkdirTemp(l.Scratch(), "")
	if err != nil {
		return nil, err
	}
	f = &Folder{Source: o.Source, Spare: filepath.Join(within, "run"), temp: filepath.Join(within, "tmp"), outdated: map[string]bool{}}
	o.Shared = l.places.allowed
	f.copy, err = mirror.New(within, o)
	if err != nil {
		return nil, err
	}
	f.Dir = f.copy.Dir
	return f, os.Mkdir(f.temp, 0o700)
}

// Reset undoes all that runs have written.
func (f *Folder) Reset() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer clear(f.outdated)
	return errors.Join(f.copy.Reset(f.outdated), scratch.RemoveAll(f.Spare), scratch.RemoveAll(f.temp), os.Mkdir(f.temp, 0o700))
}

// Keep makes the copy as it is now the state that Reset returns to.
func (f *Folder) Keep() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.copy.Keep()
}

// Collect moves the files that runs have made or changed into another folder.
func (f *Folder) Collect(to string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.copy.Collect(to)
}

// Fetch brings a file of the copy over, for this process to read, or the parents of one that it is to write.
func (f *Folder) Fetch(path string) error {
	o := newObserver(f, places{})
	o.fetch(path)
	return o.err
}

// complete copies all, for a run that is not watched. It returns true if it copied only what is needed.
func (f *Folder) complete() (isPartial bool, err error) {
	err = errors.Join(f.copy.CompleteParents(), f.copy.Complete(f.Dir))
	if !errors.Is(err, mirror.ErrTooLarge) || len(f.Needed) == 0 {
		return false, f.explain(err)
	}
	for _, name := range f.Needed {
		if err := f.copy.Complete(filepath.Join(f.Dir, name)); err != nil {
			return true, f.explain(err)
		}
	}
	return true, nil
}

func (f *Folder) explain(err error) error {
	switch {
	case errors.Is(err, mirror.ErrTooLarge):
		const format = "%s has to be copied whole, but %w; work in a smaller folder, with links to the large files that are only read"
		return fmt.Errorf(format, f.Source, mirror.ErrTooLarge)
	case err != nil:
		return fmt.Errorf("copying %s for a run: %w", f.Source, err)
	}
	return nil
}
