package inquiry

import (
	"context"

	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// Subject is a leg under investigation.
type Subject struct {
	Name    string
	Program runs.Program
	Now     *runs.Output    // with the suspects so far taken out
	Left    runs.Difference // of Now from the reference's
}

// Change is what taking a suspect out did to a subject.
type Change struct {
	*Subject
	Was    *runs.Output
	Effect runs.Difference // of Now from Was
	Before runs.Difference // what Left was
}

// Advance gives each subject a new output, or on an error none. The first subject is the reference.
func (in *Inquiry) Advance(ctx context.Context, subjects []*Subject, outputs []*runs.Output) (changes []Change, err error) {
	left := make([]runs.Difference, len(subjects))
	for i, s := range subjects {
		c := Change{Subject: s, Was: s.Now, Before: s.Left}
		c.Effect, _ = in.Compare(ctx, s.Now, outputs[i]) // its only error is the context's
		left[i], _ = in.Compare(ctx, outputs[0], outputs[i])
		changes = append(changes, c)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for i, s := range subjects {
		s.Now, s.Left = outputs[i], left[i]
	}
	return changes, nil
}

// Agreeing names the subjects that agree with the first, which is the reference.
func Agreeing(subjects []*Subject) (names []string) {
	for _, s := range subjects[1:] {
		if !s.Left.Changed() {
			names = append(names, s.Name)
		}
	}
	return names
}

// Agreement returns a sentence that starts with condition and says who then agrees with the first subject, or "".
func Agreement(condition string, subjects []*Subject) string {
	names := Agreeing(subjects)
	if len(names) == 0 {
		return ""
	}
	return condition + ", " + words.List(append([]string{subjects[0].Name}, names...)) + " agree."
}
