package outdir

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process holds the lock.
var ErrBusy = errors.New("another ulplab is writing there")

// tryLock is a variable so that a test can stand in for a file system.
var tryLock = (*flock.Flock).TryLock

// TryLock takes the lock file at path, or returns ErrBusy. The system frees the
// lock when its holder dies. Where the file system has no locks, it goes
// without one.
func TryLock(path string) (*flock.Flock, error) {
	lock := flock.New(path)
	ok, err := tryLock(lock)
	switch {
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.ENOLCK): // NFS without a lock daemon gives the second
		return lock, nil
	case err != nil:
		return nil, err
	case !ok:
		return nil, ErrBusy
	}
	// The last holder may have removed the file after this one opened it.
	held, err := lock.Stat()
	if err == nil {
		var current fs.FileInfo
		current, err = os.Stat(path)
		if err == nil && os.SameFile(held, current) {
			return lock, nil
		}
	}
	lock.Unlock()
	return nil, ErrBusy
}

// Release removes the lock file and frees the lock.
func Release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	lock.Unlock()
	if err != nil {
		os.Remove(lock.Path()) // Windows removes only closed files
	}
}
