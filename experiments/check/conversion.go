package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/internal/words"
)

// conversions changes what out-of-range conversions give in the reference, which
// the compiler can do on amd64. A change in the output proves that one reaches it.
// It is a cause only if it first shows at the tick at which a platform splits.
func (in *investigation) conversions(ctx context.Context) error {
	if in.reference.platform.arch != "amd64" {
		return fmt.Errorf("%w: it needs an amd64 machine", errUndecided)
	}
	listed := *in.reference
	listed.variant = listed.variant.with(convertFlag.listing)
	_, printed, err := in.experiment(ctx, &listed, listed.variant)
	if err != nil {
		return err
	}
	sites, err := in.sites(ctx, &listed, convertFlag, printed)
	if err != nil {
		return err
	}
	found, _, err := in.bisect(ctx, &listed, convertFlag, sites)
	var explained []*subject
	for _, c := range found {
		cause := in.causeAt(Conversion, c)
		for _, s := range in.subjects {
			if s.left.sameStart(c.effect) && s.platform.arch != "amd64" {
				cause.Legs, explained = append(cause.Legs, s.Name), append(explained, s)
			}
		}
		if len(cause.Legs) == 0 {
			in.note("A conversion at %s:%d is out of range, and changes the output %s. No platform splits at that tick, so it was not shown to be a cause.", cause.File, cause.Line, c.effect.when())
			continue
		}
		cause.Evidence = fmt.Sprintf("Changing what this line gives for a float out of range changes the output of %s %s. That is where it splits from %s.", listed.Name, c.effect.when(), words.List(cause.Legs))
		cause.Advice = "Go leaves the result to the machine. Clamp the float to the integer's range first, and decide what a NaN becomes."
		in.result.Causes = append(in.result.Causes, cause)
	}
	in.subjects = slices.DeleteFunc(in.subjects, func(s *subject) bool { return slices.Contains(explained, s) })
	return err
}
