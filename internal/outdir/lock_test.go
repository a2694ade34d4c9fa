package outdir

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
)

func TestAFileSystemWithoutLocksIsUsedWithout(t *testing.T) {
	defer func() { tryLock = (*flock.Flock).TryLock }()
	for refusal, want := range map[syscall.Errno]error{syscall.ENOLCK: nil, syscall.ENOSYS: nil, syscall.EIO: syscall.EIO} {
		tryLock = func(*flock.Flock) (bool, error) { return false, &fs.PathError{Op: "flock", Err: refusal} }
		_, err := TryLock(filepath.Join(t.TempDir(), "lock"))
		if !errors.Is(err, want) {
			t.Errorf("%v: got %v, want %v", refusal, err, want)
		}
	}
}
