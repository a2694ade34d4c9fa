package cbuild

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/mirror"
	"github.com/ulplab/ulplab/internal/scratch"
)

// maxFiles is the most that a folder may hold, which is searched for configured builds.
const maxFiles = 200_000

// Tree is the user's folder, which is only read.
type Tree struct {
	Root string
	// LeftOut lists what CMake, Meson or Cargo has configured. Those files name the user's own
	// folder, so a build in a copy would write there.
	LeftOut []string

	cmakeCaches []string // among what is left out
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
	files := 0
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
		if files++; files > maxFiles {
			return fmt.Errorf("%s has more than %d files; run --build in the project's own folder", root, maxFiles)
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
	isBuildFolder := has(path, cmakeCache) && !has(path, "CMakeLists.txt") || has(path, "meson-private") || has(path, ".rustc_info.json")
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

// newCopy returns a copy in which a build starts afresh, with the options that the user's configured builds have.
func (t *Tree) newCopy(l *launch.Launcher) (*launch.Folder, error) {
	f, err := l.NewFolder(mirror.Options{Source: t.Root, Adapt: t.adapt})
	for i := 0; i < len(t.cmakeCaches) && err == nil; i++ {
		err = cmp.Or(f.Fetch(filepath.Join(f.Dir, t.cmakeCaches[i])), t.copyChoices(t.cmakeCaches[i], f.Dir))
	}
	return f, err
}

// adapt points a script's paths at the copy, and makes compiled code older than any source, so that make builds it again.
func (t *Tree) adapt(original, copy string) (a mirror.Adaptation) {
	relative, _ := below(t.Root, original)
	if a.LeftOut = slices.Contains(t.LeftOut, relative); a.LeftOut || !filehash.StampOf(original).IsFile() {
		return a
	}
	switch start := readStart(original); {
	case isScript(original):
		text, _ := os.ReadFile(original) // what cannot be read is left as it is
		if relocated := Relocate(string(text), t.Root, copy); relocated != string(text) {
			a.Content = []byte(relocated)
		}
	case isELF(start) || isArchive(start) || strings.HasSuffix(original, ".o"):
		a.Modified = time.Unix(1, 0)
	}
	return a
}
