package cbuild

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed audit/loaded.c
var auditSource []byte

// Watch finds out which code the program really runs, since a plugin, a script or a search path
// may lead anywhere. run has to run it once, with further settings in its environment. The result
// counts for b and for the project's later builds.
func (p *Project) Watch(ctx context.Context, b *Build, run func(env ...string) error) error {
	source, list := b.store.path("loaded.c"), b.store.path("loaded")
	err := os.WriteFile(source, auditSource, 0o666)
	if err != nil || len(b.Units) == 0 {
		return err
	}
	library, err := b.Make(ctx, b.Dir, ".so", func(output string) []string {
		return []string{b.products[0].Driver.Path, "-w", "-shared", "-fPIC", "-x", "c", source, "-o", output}
	})
	if err == nil {
		err = run("LD_AUDIT="+library, "ULPLAB_LOADED="+list)
	}
	if err != nil {
		return err
	}
	text, _ := os.ReadFile(list) // a static program leaves none
	paths := strings.FieldsFunc(string(text), func(c rune) bool { return c == 0 })
	slices.Sort(paths)
	var strays []string
	for _, path := range slices.Compact(paths) {
		relative, isInCopy := below(b.Dir, path)
		if isInCopy {
			p.loaded = append(p.loaded, relative)
		} else if b.isStray(path) {
			strays = append(strays, path)
		}
	}
	err = b.read(p.Inside(b.Dir, p.Program), p.loaded)
	b.Foreign = append(b.Foreign, strays...)
	runsNothingOfOurs := !b.IsDirect && len(p.loaded) == 0
	if runsNothingOfOurs && len(b.Foreign) == 0 {
		b.Foreign = []string{b.Program}
	}
	return err
}

// isStray reports whether a file outside the copy is the project's: in the user's folder, or
// installed elsewhere under the name of something that the build makes.
func (b *Build) isStray(path string) bool {
	_, isUsers := below(b.root, path)
	hasItsName := func(made string) bool { return filepath.Base(made) == filepath.Base(path) }
	return isUsers || slices.ContainsFunc(b.products, func(p product) bool { return slices.ContainsFunc(p.paths, hasItsName) })
}
