package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/internal/words"
)

// Package is what go list says of a package.
type Package struct {
	ImportPath, Name, Dir     string
	Standard                  bool
	Module                    *Module // nil for the standard library and for loose files
	GoFiles, CgoFiles, SFiles []string
}

// Module is what go list says of a module.
type Module struct {
	Path, Dir, GoMod, GoVersion string
	Main                        bool
}

// Own reports whether the package is in the user's module or workspace.
func (p Package) Own() bool { return !p.Standard && (p.Module == nil || p.Module.Main) }

// AtLeast reports whether the package may use a version of the language, such as "go1.23".
func (p Package) AtLeast(language string) bool {
	const withoutGoLine = "1.16"
	return p.Module == nil || version.Compare("go"+cmp.Or(p.Module.GoVersion, withoutGoLine), language) >= 0
}

// Packages returns what the program is made of on a platform, its main package last.
func (b *Builder) Packages(ctx context.Context, p *Platform) ([]Package, error) {
	known, ok := b.lists.Load(p)
	if ok {
		return known.([]Package), nil
	}
	overlay, err := b.overlayFlag(b.Edited)
	if err != nil {
		return nil, err
	}
	const fields = "-json=ImportPath,Name,Dir,Standard,Module,GoFiles,CgoFiles,SFiles"
	args := slices.Concat([]string{"list", "-buildvcs=false"}, b.Flags, overlay, []string{"-deps", fields}, b.Target)
	out, _, err := b.command(ctx, p.BuildEnv(), args...)
	var list []Package
	for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
		list = append(list, Package{})
		err = d.Decode(&list[len(list)-1])
	}
	if err == nil {
		b.lists.Store(p, list)
	}
	return list, err
}

// CanImport reports whether the user's module provides or requires a package already.
func (b *Builder) CanImport(ctx context.Context, path string) bool {
	args := slices.Concat([]string{"list", "-buildvcs=false"}, b.Flags, []string{path})
	_, _, err := b.command(ctx, []string{"GOPROXY=off"}, args...) // or -mod=mod would add it
	return err == nil
}

// locate sets the folder and the target by which the go command knows the user's program.
func (b *Builder) locate(ctx context.Context, name string, native *Platform) (packages []Package, err error) {
	places, err := placesFor(name)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		b.Dir, b.Target = place.dir, place.target
		list, listErr := b.Packages(ctx, native)
		packages = list
		if listErr == nil || i == 0 || strings.Contains(err.Error(), "main module") {
			err = listErr
		}
		if err == nil {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	firstMain := slices.IndexFunc(packages, func(p Package) bool { return p.Name == "main" })
	if firstMain < 0 || firstMain != len(packages)-1 {
		return nil, fmt.Errorf("%s is not one main package; for a library, write a main that steps it and prints its state, or use package simtest", name)
	}
	return packages, nil
}

type place struct {
	dir    string
	target []string
}

// placesFor lists the ways to name a package to the go command: from here, from
// its own module, and as loose files.
func placesFor(name string) ([]place, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	path, _ := filepath.Abs(name) // Getwd works
	switch {
	case err != nil && (strings.HasPrefix(name, "-") || strings.HasPrefix(name, ".") && !strings.Contains(name, "...") || filepath.IsAbs(name)):
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case err != nil:
		return []place{{here, []string{name}}}, nil
	case !info.IsDir() && filepath.Ext(name) != ".go":
		return nil, fmt.Errorf("%s is not a Go package; to check a program, put it after --, as in ulplab check -- %s", name, words.ShellPath(name))
	case !info.IsDir():
		return []place{{filepath.Dir(path), []string{filepath.Base(path)}}}, nil
	}
	places := []place{{here, []string{path}}, {path, []string{"."}}}
	entries, _ := os.ReadDir(path) // go list reports what is wrong with it
	var files []string
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go") {
			files = append(files, e.Name())
		}
	}
	if len(files) > 0 {
		places = append(places, place{path, files})
	}
	return places, nil
}
