package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ulplab/ulplab/internal/words"
)

// subject is a platform under investigation. Each cause that is found is taken
// out of its build, and out of the reference's, before the next is looked for.
type subject struct {
	*leg
	variant variant
	now     *output    // of that variant
	left    difference // from the reference's
}

type investigation struct {
	*checker
	reference *subject
	subjects  []*subject // that still differ
	trials    int
	loaded    *source
}

// errUndecided is wrapped by the error of an experiment that could not be made.
var errUndecided = errors.New("an experiment could not be made")

// investigate looks for the causes of the legs' differences, and returns the legs
// that still differ without those.
func (c *checker) investigate(ctx context.Context, legs []*leg) (left []*leg, err error) {
	in := &investigation{checker: c, reference: &subject{leg: c.legs[0], now: c.legs[0].out}}
	for _, l := range legs {
		in.subjects = append(in.subjects, &subject{leg: l, now: l.out, left: l.diff})
	}
	for _, step := range []struct {
		what string
		try  func(context.Context) error
	}{{"fusing", in.fusing}, {"package math", in.mathLibrary}, {"conversions", in.conversions}, {"fusing in the standard library", in.libraryFusing}} {
		if len(in.subjects) == 0 {
			break
		}
		c.Progress("experimenting with " + step.what)
		if err := step.try(ctx); errors.Is(err, errUndecided) {
			c.note("Whether %s played a part is unknown, since %v.", step.what, err)
		} else if err != nil {
			return nil, err
		}
		in.subjects = slices.DeleteFunc(in.subjects, func(s *subject) bool { return !s.left.changed() })
	}
	for _, s := range in.subjects {
		left = append(left, s.leg)
		if s.left.diverged {
			s.diff = s.left
		}
	}
	return left, nil
}

// everyone returns the reference and the subjects.
func (in *investigation) everyone() []*subject {
	return append([]*subject{in.reference}, in.subjects...)
}

// experiment builds and runs a variant of a subject. It returns the output, and
// what the compiler printed.
func (in *investigation) experiment(ctx context.Context, s *subject, v variant) (*output, []byte, error) {
	path, printed, err := in.builder.build(ctx, s.platform, v)
	defer os.Remove(path)
	if bad, ok := errors.AsType[*buildError](err); ok {
		return nil, nil, fmt.Errorf("%w: the build for %s failed with %q", errUndecided, s.Name, bad.Error())
	} else if err != nil {
		return nil, nil, err
	}
	p := s.program
	p.path = path
	out, failed, err := in.attempt(ctx, p)
	if err == nil && failed != nil && out == nil {
		err = fmt.Errorf("%w: on %s %s", errUndecided, s.Name, failed.reason)
	}
	return out, printed, err
}

// change is what an experiment did to a subject.
type change struct {
	*subject
	effect  difference // on its output
	before  difference // from the reference
	printed []byte
}

// alter makes the same change to the builds of the reference and the subjects, or
// to none. edit returns false where the change cannot matter.
func (in *investigation) alter(ctx context.Context, edit func(*subject) (variant, bool)) ([]change, error) {
	var changes []change
	var next []subject
	for _, s := range in.everyone() {
		ch, after := change{subject: s, before: s.left}, *s
		var err error
		if v, matters := edit(s); matters {
			after.variant = v
			after.now, ch.printed, err = in.experiment(ctx, s, v)
			if err == nil {
				ch.effect, err = in.compare(ctx, s.now, after.now)
			}
		}
		if err == nil && s != in.reference {
			after.left, err = in.compare(ctx, next[0].now, after.now)
		}
		if err != nil {
			return nil, err
		}
		changes, next = append(changes, ch), append(next, after)
	}
	for i, ch := range changes {
		*ch.subject = next[i]
	}
	return changes, nil
}

// cured names the subjects that now agree with the reference.
func (in *investigation) cured() (list []string) {
	for _, s := range in.subjects {
		if !s.left.changed() {
			list = append(list, s.Name)
		}
	}
	return list
}

func (in *investigation) agreement(cured []string) string {
	return words.List(append([]string{in.reference.Name}, cured...)) + " agree"
}
