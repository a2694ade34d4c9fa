package cfamily

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/asmswitch"
	"github.com/ulplab/ulplab/experiments/check/internal/cbuild"
	"github.com/ulplab/ulplab/experiments/check/internal/compiler"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// conversions is the suspect for floats that are out of range for their integer. It changes what single lines of the
// reference give for those. A line is at fault if that changes the output at the very tick where arm64 splits.
type conversions struct {
	*lab
	arm64    *side
	switches *switches
}

func (*conversions) Name() string { return "conversions to integers" }

func (c *conversions) Offer(ctx context.Context) ([]inquiry.Lineup, error) {
	i := slices.IndexFunc(c.sides, func(s *side) bool { return s.Name == arm64Leg && s.Left.Changed() })
	if i < 0 || !compiler.IsX86 {
		return nil, nil
	}
	reference := c.sides[0]
	c.arm64, c.switches = c.sides[i], c.newSwitches(reference)
	err := c.switches.build(ctx, func(u cbuild.Unit) ([]byte, error) {
		assembly, err := reference.build.Assembly(ctx, u, reference.recipe.With(asmswitch.Options...))
		return asmswitch.Conversions(assembly), err
	})
	lineup := c.switches.lineup()
	lineup.Most = mostCauses
	return []inquiry.Lineup{lineup}, err
}

func (c *conversions) Blame(_ context.Context, culprits []inquiry.Culprit) error {
	culprits = slices.DeleteFunc(culprits, func(culprit inquiry.Culprit) bool { return !culprit.Effect.SameStart(c.arm64.Left) })
	for _, culprit := range culprits {
		const format = "A float is out of range for its integer here. Changing what that gives%s changes the output %s, which is where arm64 splits."
		f := inquiry.Finding{
			Kind: inquiry.Conversion, Legs: []string{arm64Leg}, Tick: culprit.Effect.First, Evidence: fmt.Sprintf(format, culprit.Company(), culprit.Effect.When()),
			Advice: "x86 gives the least integer for such a float, and arm64 the nearest, or 0 for a NaN. Clamp the float before it is converted.",
		}
		c.switches.frames[culprit.Site].Describe(&f)
		c.Findings = append(c.Findings, f)
	}
	if len(culprits) > 0 {
		c.arm64.Left = runs.Difference{}
	}
	return nil
}
