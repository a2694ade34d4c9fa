package outdir

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces the file at path with content, all at once or not at all.
func WriteFile(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Write replaces the file at path with what fill writes, all at once or not at
// all. It creates missing folders, follows a link and keeps the file's mode. A
// device or a pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, statErr := os.Stat(path)
	if statErr == nil && !old.Mode().IsRegular() {
		return writeTo(path, path, os.O_WRONLY, fill)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(target), ".ulplab-"+rand.Text()[:8]+".tmp")
	defer os.Remove(temp)
	if err := writeTo(temp, path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fill); err != nil {
		return err
	}
	if statErr == nil {
		os.Chmod(temp, old.Mode().Perm()) // not every file system has modes
	}
	return os.Rename(temp, target)
}

// writeTo fills the file at path, which its errors call name.
func writeTo(path, name string, flags int, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, flags, 0o666)
	if err == nil {
		w := bufio.NewWriter(f)
		err = fill(w)
		if err == nil {
			err = w.Flush()
		}
		if closeErr := f.Close(); err == nil {
			err = closeErr
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Path == path {
		return fmt.Errorf("cannot write %s: %w", name, cause.Err)
	}
	return err
}

// CopySelf copies the running program, which under go run is about to vanish.
func CopySelf(to string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := WriteFile(to, program); err != nil {
		return err
	}
	return os.Chmod(to, 0o755)
}
