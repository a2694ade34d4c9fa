package cbuild

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
)

// Make runs a tool in a folder, unless the same command has run before, and returns the file that it made. line
// is given that file's path. The tool's complaint wraps [inquiry.ErrUndecided].
func (b *Build) Make(ctx context.Context, dir, extension string, line func(output string) []string) (path string, err error) {
	path = b.store.path("again" + hashOf([]byte(dir+"\x00"+strings.Join(line(""), "\x00"))) + extension)
	once, _ := b.made.LoadOrStore(path, sync.OnceValue(func() error { return b.runTool(ctx, dir, line(path)) }))
	return path, once.(func() error)()
}

func (b *Build) runTool(ctx context.Context, dir string, line []string) error {
	printed, end, err := b.run(ctx, dir, os.Environ(), line...)
	shorter, dropped := compiler.WithoutUnknown(line, printed)
	switch {
	case err != nil || end.Err == nil:
		return err
	case len(dropped) > 0:
		return b.runTool(ctx, dir, shorter)
	}
	return undecided(b.complaint(printed, end))
}

func (b *Build) line(u Unit, r compiler.Recipe) []string {
	return commandLine(r, u.Driver, u.Args, b.Dir, b.root)
}

// Differs reports whether two recipes compile a unit with other commands.
func (b *Build) Differs(u Unit, r, s compiler.Recipe) bool {
	return !slices.Equal(b.line(u, r), b.line(u, s))
}

// LinksDiffer reports whether two recipes link with other commands.
func (b *Build) LinksDiffer(r, s compiler.Recipe) bool {
	return slices.ContainsFunc(b.products, func(p product) bool { return b.Differs(Unit{Driver: p.Driver, Args: p.options()}, r, s) })
}

// Object compiles a unit by a recipe.
func (b *Build) Object(ctx context.Context, u Unit, r compiler.Recipe) (path string, err error) {
	if u.Object != "" && !b.Differs(u, r, b.Recipe) {
		return u.Object, nil
	}
	return b.Make(ctx, u.Dir, ".o", func(output string) []string { return append(b.line(u, r), "-c", "-o", output) })
}

// Assembly compiles a unit to assembly.
func (b *Build) Assembly(ctx context.Context, u Unit, r compiler.Recipe) ([]byte, error) {
	path, err := b.Make(ctx, u.Dir, ".s", func(output string) []string { return append(b.line(u, r), "-S", "-o", output) })
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Assemble returns the object for a unit's assembly.
func (b *Build) Assemble(ctx context.Context, u Unit, r compiler.Recipe, text []byte) (path string, err error) {
	source := b.store.path("edited" + hashOf(text) + ".s")
	err = os.WriteFile(source, text, 0o666)
	if err != nil {
		return "", err
	}
	return b.Make(ctx, u.Dir, ".o", func(output string) []string { return []string{b.line(u, r)[0], "-c", source, "-o", output} })
}

// Linked is new versions of the build's executables and shared libraries, in the order of its products.
type Linked []string

// Link links the program again by a recipe. objects gives those that stand for the unit at an index, and is called side by side.
func (b *Build) Link(ctx context.Context, r compiler.Recipe, objects func(unit int) ([]string, error)) (linked Linked, err error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	left := make([][]string, len(b.Units))
	for i := range b.Units {
		group.Go(func() (err error) {
			left[i], err = objects(i)
			return err
		})
	}
	err = group.Wait()
	for _, p := range b.products {
		if err != nil {
			return nil, err
		}
		var args compiler.Args
		for _, a := range p.Args {
			files := slices.Concat(left[:len(a.Units)]...)
			left = left[len(a.Units):]
			if a.IsArchive && len(files) > 0 {
				archive, failed := b.Make(ctx, p.Dir, ".a", func(output string) []string { return append([]string{"ar", "qcsT", output}, files...) })
				files, err = []string{archive}, errors.Join(err, failed)
			}
			if len(files) > 0 {
				a.Words = files
			}
			args = append(args, a.Arg)
		}
		path, failed := b.Make(ctx, p.Dir, ".out", func(output string) []string { return append(r.Apply(p.Driver, args), "-o", output) })
		linked, err = append(linked, path), errors.Join(err, failed)
	}
	return linked, err
}

// Forget frees the disk of a link.
func (b *Build) Forget(linked Linked) {
	for _, path := range linked {
		b.made.Delete(path)
		os.Remove(path)
	}
}

// With calls run while new versions stand in the tree for what the build made.
func (b *Build) With(linked Linked, run func() error) (err error) {
	if err := b.Reset(); err != nil { // or Keep would take in what a compiler has left
		return err
	}
	defer func() { err = errors.Join(err, b.Keep()) }()
	for i, p := range b.products {
		for _, path := range p.paths {
			aside := b.store.path("aside" + hashOf([]byte(path)))
			err = os.Rename(path, aside)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, os.Rename(aside, path)) }()
			err = os.Link(linked[i], path)
			if err != nil {
				return err
			}
		}
	}
	if err := b.Keep(); err != nil {
		return err
	}
	return run()
}
