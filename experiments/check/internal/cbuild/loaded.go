package cbuild

import (
	_ "embed"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/usage"
)

// Learn takes in which code a run of the program has used, since a plugin, a script or a search path may lead
// anywhere. If the run was not watched, all code in the copy counts. That holds for b and for the project's later builds.
func (p *Project) Learn(b *Build, run launch.Ending) error {
	if len(b.Units) == 0 && !b.HasRust {
		return nil
	}
	var paths, strays []string
	for _, u := range run.Uses {
		if u.How == usage.Read && isELF(readStart(u.Seen)) {
			paths = append(paths, u.Seen)
		}
	}
	if run.Unseen != "" {
		paths = append(paths, slices.Concat(slices.Collect(maps.Values(b.linkedFiles()))...)...)
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		relative, isInCopy := below(b.Dir, path)
		if isInCopy {
			p.loaded = append(p.loaded, relative)
		} else if b.isStray(path) {
			strays = append(strays, path)
		}
	}
	err := b.read(p.Inside(b.Dir, p.Program), p.loaded)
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
