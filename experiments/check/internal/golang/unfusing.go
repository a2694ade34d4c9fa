package golang

import (
	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// unfusing is the fixes of some fused lines, each as deep as it has had to go.
type unfusing struct {
	source *gosource.Program
	lines  []inquiry.Position
	depths []gosource.Depth
	fixes  []gosource.Fix
}

func newUnfusing(source *gosource.Program, lines []inquiry.Position) *unfusing {
	return &unfusing{source, lines, make([]gosource.Depth, len(lines)), make([]gosource.Fix, len(lines))}
}

// recipeFor writes the fixes. It returns the build of a subject that has them, and lists what is fused even so.
func (u *unfusing) recipeFor(s *subject) recipe {
	r := s.recipe.withFlags(gobuild.Fusing.ListOn)
	for i, at := range u.lines {
		u.fixes[i] = u.source.Unfuse(at, u.depths[i])
		r = r.withEdits(u.fixes[i].Edits)
	}
	return r
}

// deepen goes one deeper at the lines that are still fused, and reports whether it could at any.
func (u *unfusing) deepen(still gobuild.Listing) (isDeeper bool) {
	for i, at := range u.lines {
		if still.Has(at) && u.depths[i] < gosource.Targets {
			u.depths[i]++
			isDeeper = true
		}
	}
	return isDeeper
}
