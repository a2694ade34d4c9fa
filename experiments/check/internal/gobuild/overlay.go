package gobuild

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
)

// Added is a package that exists only in the overlay.
type Added struct {
	Name     string
	Files    Files // by base name
	Language string
	Flags    string // for the compiler
}

const (
	addedFolder  = "ulplab-overlay" // in the user's module
	copiesFolder = "ulplab-modules" // in the scratch folder
	looseModule  = "ulplab.invalid/loose"
)

// ImportPath returns the import path of an added package. It is in the user's module, from where
// dependencies can import it too.
func (b *Builder) ImportPath(name string) string { return path.Join(b.home.Path, addedFolder, name) }

// overlay returns the flag that gives a build the files of a variant.
func (b *Builder) overlay(v Variant, packages []Package) (flag []string, err error) {
	files := Files{}
	maps.Copy(files, b.Edited)
	maps.Copy(files, v.Files)
	for _, a := range v.Added {
		for name, text := range a.Files {
			files[filepath.Join(b.home.Dir, addedFolder, a.Name, name)] = text
		}
	}
	if len(v.Added) > 0 && b.home.GoMod == "" {
		const format = "module %s\ngo %s\n"
		files[filepath.Join(b.home.Dir, "go.mod")] = fmt.Appendf(nil, format, looseModule, b.home.GoVersion)
	}
	err = b.moveOutOfCache(files, packages)
	if err != nil {
		return nil, err
	}
	return b.overlayFlag(files)
}

// moveOutOfCache moves the files that stand in for those of the module cache, which takes no
// overlay, to copies of their modules. The overlay's go.mod then uses the copies.
func (b *Builder) moveOutOfCache(files Files, packages []Package) error {
	copies := map[string]string{} // by module path
	for _, p := range packages {
		if p.Module == nil || !strings.HasPrefix(p.Dir, b.cache+string(filepath.Separator)) {
			continue
		}
		for _, name := range p.GoFiles {
			file := filepath.Join(p.Dir, name)
			if files[file] == nil {
				continue
			}
			copyOnce, _ := b.copies.LoadOrStore(p.Module.Dir, sync.OnceValue(func() error { return b.copyModule(p.Module) }))
			err := copyOnce.(func() error)()
			if err != nil {
				return err
			}
			copies[p.Module.Path], files[b.copyOf(file)] = b.copyOf(p.Module.Dir), files[file]
			delete(files, file)
		}
	}
	if len(copies) == 0 {
		return nil
	}
	text, err := os.ReadFile(b.home.GoMod)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(b.home.GoMod, text, nil)
	if err != nil {
		return err
	}
	for path, dir := range copies {
		mod.AddReplace(path, "", dir, "") // it returns no error
	}
	mod.Cleanup()
	files[b.home.GoMod], err = mod.Format()
	return err
}

func (b *Builder) copyOf(cached string) string {
	return filepath.Join(b.scratch, copiesFolder, strings.TrimPrefix(cached, b.cache))
}

func (b *Builder) copyModule(m *Module) error {
	dir := b.copyOf(m.Dir)
	err := os.CopyFS(dir, os.DirFS(m.Dir))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(m.GoMod) // the cache makes one up for a module that has none
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), text, 0o666)
}

func (b *Builder) overlayFlag(files Files) ([]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, text := range files {
		overlay.Replace[path] = b.newPath(".go")
		err := os.WriteFile(overlay.Replace[path], text, 0o666)
		if err != nil {
			return nil, err
		}
	}
	path := b.newPath(".json")
	text, _ := json.Marshal(overlay) // strings cannot fail
	return []string{"-overlay=" + path}, os.WriteFile(path, text, 0o666)
}
