package cbuild

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ulplab/ulplab/internal/scratch"
)

// The most that is copied for each leg.
const (
	maxFiles = 200_000
	maxBytes = 4 << 30
)

// Tree is the user's folder, which is only read.
type Tree struct {
	Root string
	// LeftOut lists what CMake or Meson has configured. Those files name the user's own
	// folder, so a build in a copy would write there.
	LeftOut []string

	entries     []entry  // parents first
	cmakeCaches []string // among what is left out
}

type entry struct {
	path string // below the root
	fs.FileInfo
}

// ReadTree lists the current folder.
func ReadTree() (*Tree, error) {
	root, err := os.Getwd()
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	t := &Tree{Root: root}
	var size int64
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isConfigured := path != "." && isConfiguration(filepath.Join(root, path))
		if isConfigured {
			t.leaveOut(path)
		}
		if isConfigured || d.Name() == ".git" || scratch.IsOne(d.Name()) {
			if d.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		t.entries, size = append(t.entries, entry{path, info}), size+info.Size()
		if len(t.entries) > maxFiles || size > maxBytes {
			const format = "--build copies the current folder for each leg, and %s has more than %d files or %d GiB; run it in the project's own folder"
			return fmt.Errorf(format, root, maxFiles, maxBytes>>30)
		}
		return nil
	})
	return t, err
}

const cmakeCache = "CMakeCache.txt"

func (t *Tree) leaveOut(path string) {
	t.LeftOut = append(t.LeftOut, path)
	if filepath.Base(path) != cmakeCache {
		path = filepath.Join(path, cmakeCache)
	}
	if readStart(filepath.Join(t.Root, path)) != "" {
		t.cmakeCaches = append(t.cmakeCaches, path)
	}
}

func isConfiguration(path string) bool {
	has := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	isBuildFolder := has(path, cmakeCache) && !has(path, "CMakeLists.txt") || has(path, "meson-private")
	isAmongSources := slices.Contains([]string{cmakeCache, "CMakeFiles", "Makefile", "build.ninja"}, filepath.Base(path))
	return isBuildFolder || isAmongSources && has(filepath.Dir(path), "CMakeFiles")
}

// below returns a path relative to a folder, if it is in that.
func below(folder, path string) (relative string, isBelow bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Inside returns the path in a copy for one in the user's folder, and any other as it is.
func (t *Tree) Inside(copy, path string) string {
	relative, isBelow := below(t.Root, path)
	if filepath.IsAbs(path) && isBelow {
		return filepath.Join(copy, relative)
	}
	return path
}

func (t *Tree) copyTo(ctx context.Context, dir string) error {
	for _, e := range t.entries {
		from, to := filepath.Join(t.Root, e.path), filepath.Join(dir, e.path)
		err := ctx.Err()
		switch {
		case err != nil:
		case e.IsDir():
			err = os.MkdirAll(to, 0o777)
		case e.Mode().IsRegular():
			err = t.copySource(e, dir)
		case e.Mode()&fs.ModeSymlink != 0:
			err = t.copyLink(from, to, dir)
		}
		if err != nil {
			return err
		}
	}
	for _, cache := range t.cmakeCaches {
		err := t.copyChoices(cache, dir)
		if err != nil {
			return err
		}
	}
	return nil
}

// copyLink keeps a link inside the copy if it was inside the user's folder.
func (t *Tree) copyLink(from, to, dir string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(from), target)
	}
	return os.Symlink(t.Inside(dir, target), to)
}

// copySource keeps a file's time, except that compiled code is made older than any source. So make builds it again.
func (t *Tree) copySource(e entry, dir string) error {
	from, to := filepath.Join(t.Root, e.path), filepath.Join(dir, e.path)
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	var content io.Reader = in
	if isScript(from) {
		text, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		content = strings.NewReader(Relocate(string(text), t.Root, dir))
	}
	err = Write(to, os.O_CREATE|os.O_TRUNC, e.Mode().Perm()|0o200, func(out *os.File) error {
		_, err := io.Copy(out, content)
		return err
	})
	if err != nil {
		return err
	}
	modified := e.ModTime()
	start := readStart(from)
	if isELF(start) || isArchive(start) || strings.HasSuffix(from, ".o") {
		modified = time.Unix(1, 0)
	}
	return os.Chtimes(to, modified, modified)
}

// Write opens a file that may later be run, for write to fill. It holds off new processes meanwhile: one
// that inherited the open file would make running it fail as "busy".
func Write(path string, flags int, mode fs.FileMode, write func(*os.File) error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	f, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	err = write(f)
	if err != nil {
		f.Close()
		return err
	}
	return f.Close()
}
