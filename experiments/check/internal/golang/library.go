package golang

import (
	"context"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/words"
)

// The suspects in this file act inside the standard library, where they offer no sites.

// distributions is the suspect for what math/rand computes with package math.
type distributions struct{ *lab }

func (*distributions) Name() string { return "the distributions of math/rand" }

func (d *distributions) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	source, err := d.source()
	if err != nil || len(source.Distributions()) == 0 {
		return nil, err
	}
	plain, err := d.builder.MathWithoutAssembly()
	if err != nil {
		return nil, fmt.Errorf("%w: %v", inquiry.ErrUndecided, err)
	}
	changes, err := d.alter(ctx, func(s *subject) (recipe, bool) {
		r := s.recipe
		if s.platform.Fuses {
			r = r.withFlags(unfuseStandard("math"))
		}
		r.Files = plain
		return r, true
	})
	if err != nil {
		return nil, err
	}
	calls := source.Distributions()
	f := inquiry.Finding{Kind: inquiry.MathLibrary, Candidates: calls}
	for _, c := range changes[1:] {
		if c.before.Before(c.Left) {
			f.Legs, f.Tick = append(f.Legs, c.Name), c.before.First
		}
	}
	if len(f.Legs) > 0 {
		const experiment = "The difference goes, or comes later, once math/rand and package math are portable and unfused on every platform."
		f.Evidence = words.Sentences(experiment, d.agreement("Then"))
		f.Advice = "Draw uniform numbers, and shape them yourself with package detmath64."
		d.Findings = append(d.Findings, f)
	}
	return nil, nil
}

func (*distributions) Blame(context.Context, []inquiry.Culprit) error { return nil }

// unfuseStandard turns fusing off in the standard packages whose paths start with prefix.
func unfuseStandard(prefix string) func(gobuild.Package) string {
	return func(p gobuild.Package) string {
		if p.Standard && strings.HasPrefix(p.ImportPath, prefix) {
			return gobuild.Fusing.Off()
		}
		return ""
	}
}

// libraryFusing is the suspect for the rest of the standard library, such as the runtime's complex division.
type libraryFusing struct{ *lab }

func (*libraryFusing) Name() string { return "fusing in the standard library" }

func (l *libraryFusing) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	changes, err := l.alter(ctx, func(s *subject) (recipe, bool) { return s.recipe.withFlags(unfuseStandard("")), s.platform.Fuses })
	if err != nil {
		return nil, err
	}
	for _, c := range changes[1:] {
		if !c.Left.Changed() {
			l.Findings = append(l.Findings, inquiry.Finding{
				Kind: inquiry.FMA, Legs: l.cured(), Tick: c.before.First,
				Evidence: l.agreement("With fusing off in the standard library too") + " The line is not in your packages.",
				Advice:   "Look for complex division, and for floats that pass through the standard library.",
			})
			break
		}
	}
	return nil, nil
}

func (*libraryFusing) Blame(context.Context, []inquiry.Culprit) error { return nil }
