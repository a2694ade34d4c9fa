package cfamily

import (
	"context"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// plainCalls examines the suspect for libm in a build whose calls are where the source has them. gcc merges
// sin and cos into one call at another line, and a call that ends a function leaves no return address.
type plainCalls struct {
	inquiry.Suspect
	lab     *lab
	subject *inquiry.Subject
}

// Offer falls back on the user's own build, unless the new one gives the same two outputs.
func (p plainCalls) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	reference := *p.lab.sides[0]
	reference.recipe = reference.recipe.With("-fdisable-tree-sincos", "-fno-optimize-sibling-calls")
	examine := func() error { return p.lab.Examine(ctx, p.Suspect) }
	linked, err := reference.link(ctx, mixture{})
	isAlike := err == nil
	for _, s := range []*inquiry.Subject{reference.Subject, p.subject} {
		if isAlike {
			effect, failed := p.lab.effectOf(ctx, &side{Subject: s, build: reference.build}, linked, s.Now)
			isAlike, err = failed == nil && !effect.Changed(), failed
		}
	}
	switch {
	case inquiry.IgnoreUndecided(err) != nil:
		return nil, err
	case isAlike:
		return nil, reference.build.With(linked, examine)
	}
	return nil, examine()
}

// Blame has been done within Offer.
func (plainCalls) Blame(context.Context, []inquiry.Culprit) error { return nil }
