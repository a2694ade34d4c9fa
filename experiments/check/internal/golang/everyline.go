package golang

import (
	"context"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// A line that did no harm on one input may on the next. So once fusing or package math is shown to matter,
// a fix takes in every such line of the user's that the program can reach.

const byKinship = "This line was not seen to matter on this input, but it may on another, as lines like it do."

// unfuseTheRest proposes a fix for each further line that has a product in a sum, or that the compiler fuses.
func (f *fusing) unfuseTheRest(ctx context.Context) error {
	source, err := f.source()
	if err != nil {
		return inquiry.IgnoreUndecided(err)
	}
	lines := source.Products()
	for _, s := range f.fused {
		for _, site := range s.listing.Sites() {
			lines = append(lines, site.Position)
		}
	}
	lines = slices.DeleteFunc(lines, func(at inquiry.Position) bool { return !source.MayReach(at) })
	slices.SortFunc(lines, inquiry.Position.Compare)
	lines = slices.Compact(lines)
	u := newUnfusing(source, lines)
	err = f.unfuseUntilGone(ctx, u)
	for i, at := range lines {
		f.proposeAt(inquiry.FMA, at, u.fixes[i])
	}
	return inquiry.IgnoreUndecided(err)
}

// unfuseUntilGone goes deeper at each line for as long as the compiler still fuses it on some platform.
func (f *fusing) unfuseUntilGone(ctx context.Context, u *unfusing) error {
	for _, s := range f.fused {
		for isDeeper := true; isDeeper; {
			_, printed, err := f.build(ctx, s.platform, u.recipeFor(s.subject))
			if err != nil {
				return err
			}
			isDeeper = u.deepen(gobuild.Fusing.Read(printed, f.packages(ctx, s.platform)))
		}
	}
	return nil
}

// replaceTheRest proposes a fix for each line that calls an inexact function of package math.
func (m *mathCalls) replaceTheRest(source *gosource.Program) {
	sites := slices.DeleteFunc(source.MathCalls().Sites, func(s gosource.Site) bool { return !source.MayReach(s.Position) })
	for i, s := range sites {
		isOnItsLine := func(other gosource.Site) bool { return other.Position == s.Position }
		if slices.IndexFunc(sites, isOnItsLine) == i {
			onItsLine := slices.DeleteFunc(slices.Clone(sites), func(other gosource.Site) bool { return !isOnItsLine(other) })
			m.proposeAt(inquiry.MathLibrary, s.Position, gosource.UseDetmath(onItsLine))
		}
	}
}

// proposeAt replaces the fix that a line has for one kind of cause, or gives it its first.
func (t *Toolchain) proposeAt(kind inquiry.Kind, at inquiry.Position, x gosource.Fix) {
	f := inquiry.Finding{Kind: kind, Position: at, Evidence: byKinship}
	i := slices.IndexFunc(t.fixes, func(known fix) bool { return known.cause.Kind == kind && known.cause.Position == at })
	if !x.MayApply() {
		return
	}
	if i >= 0 {
		f = t.fixes[i].cause
		t.fixes = slices.Delete(t.fixes, i, i+1)
	}
	t.propose(&f, x)
}
