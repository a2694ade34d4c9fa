package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gobuild"
	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// conversions is the suspect for floats that are out of range for their integers. On amd64 the
// compiler can change what those give, and a change in the output proves that one reaches it. That
// is a cause if a platform splits at that very tick, or agrees once such conversions give 0
// everywhere; but not if the split then stays where it was.
type conversions struct{ *lab }

func (*conversions) Name() string { return "conversions" }

func (c *conversions) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	s := c.reference
	if s.platform.Arch != "amd64" {
		return nil, fmt.Errorf("%w: it needs an amd64 machine", inquiry.ErrUndecided)
	}
	r := s.recipe.withFlags(gobuild.Converting.ListOff)
	_, printed, err := c.build(ctx, s.platform, r)
	if err != nil {
		return nil, err
	}
	return []inquiry.Lineup{c.byBuilding(s, r, gobuild.Converting.Read(printed, c.packages(ctx, s.platform)))}, nil
}

func (c *conversions) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	if len(culprits) == 0 {
		return nil
	}
	changes, err := c.guard(ctx, culprits)
	isGuarded := err == nil
	if errors.Is(err, inquiry.ErrUndecided) {
		c.subjects = slices.DeleteFunc(c.subjects, func(s *subject) bool { return !s.Left.Changed() })
		for _, s := range c.everyone() {
			changes = append(changes, change{subject: s, before: s.Left})
		}
	} else if err != nil {
		return err
	}
	var findings []inquiry.Finding
	for _, culprit := range culprits {
		f := c.findingAt(inquiry.Conversion, culprit)
		for _, ch := range changes[1:] {
			stays := isGuarded && ch.Left.SameStart(ch.before)
			matches := ch.before.SameStart(culprit.Effect) && ch.platform.Arch != "amd64" && !stays
			anyMatches := slices.ContainsFunc(culprits, func(other inquiry.Culprit) bool { return ch.before.SameStart(other.Effect) })
			if matches || !ch.Left.Changed() && !anyMatches {
				f.Legs = append(f.Legs, ch.Name)
			}
		}
		if len(f.Legs) == 0 {
			const format = "A conversion at %v is out of range, and changes the output %s. It was not shown to be why a platform first splits."
			c.Note(format, f.Position, culprit.Effect.When())
			continue
		}
		const format = "Changing what this line gives for a float out of range changes the output of %s %s. %s"
		match := fmt.Sprintf("That is where it splits from %s.", words.List(f.Legs))
		f.Evidence = fmt.Sprintf(format, c.reference.Name, culprit.Effect.When(), cmp.Or(c.agreement("With such conversions giving 0 everywhere"), match))
		f.Advice = "Go leaves the result to the machine. Clamp the float to the integer's range first, and decide what a NaN becomes."
		findings = append(findings, f)
	}
	for _, s := range c.subjects {
		isExplained := slices.ContainsFunc(findings, func(f inquiry.Finding) bool { return slices.Contains(f.Legs, s.Name) })
		if isExplained && !isGuarded { // what else differs there cannot be seen
			s.Left = runs.Difference{}
		}
	}
	return c.addFindings(ctx, findings)
}

// guard makes the culprits' conversions give 0 when out of range.
func (c *conversions) guard(ctx context.Context, culprits []inquiry.Culprit) ([]change, error) {
	source, err := c.source()
	if err != nil {
		return nil, err
	}
	var edits gosource.Edits
	for _, culprit := range culprits {
		guards := source.Guards(culprit.Site.Position)
		if len(guards) == 0 {
			return nil, inquiry.ErrUndecided
		}
		edits = append(edits, guards...)
	}
	return c.alter(ctx, func(s *subject) (recipe, bool) { return s.recipe.withEdits(edits), true })
}
