package check

import (
	"cmp"
	"context"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// choicesLeg returns the leg whose runs the toolchain steers.
func choicesLeg(reference *leg, isLeftOut bool) *leg {
	l := like(reference, forcedLeg, inquiry.ForcedLeg, "the choices that Go leaves open", "the same, with map order, the clock, random numbers and select pinned, and then flipped")
	if isLeftOut {
		l.Required = false
		l.skip("--no-forcing leaves it out", "")
	}
	return l
}

const withoutForcing = "--no-forcing leaves this leg out, and then only luck shows what depends on map order or the clock"

// force runs the forced leg. If its choices matter, all legs from here on have them pinned.
func (m *matrix) force(ctx context.Context) error {
	legs, reference := m.withRole(forcedLeg), m.reference()
	if len(legs) == 0 || legs[0].Status == Skipped {
		return nil
	}
	l := legs[0]
	var forced inquiry.Forced
	var err error
	if !reference.failed || reference.Outcome == Crashed { // a crash may be one of the choices' doing
		forced, err = m.toolchain.Force(ctx, reference.side())
	}
	if err != nil {
		return err
	}
	if reference.failed && (forced.Other == nil || !forced.Steady) {
		l.skip(m.futile(), fixThatFirst)
		return nil
	}
	l.Runs, l.program, l.out = forced.Runs, forced.Pinned.Program, forced.Pinned.Output
	if l.out != nil {
		l.Ticks, l.Outcome = l.out.Ticks(), Agrees
	}
	failure := forced.Failure
	switch {
	case !forced.Steady && forced.Difference.Diverged:
		l.split(Varies, forced.Difference)
		l.odd = forced.Other
		return nil
	case !forced.Steady:
		failure = &runs.Failure{Outcome: runs.StoppedEarly, Reason: forced.Difference.Uneven + " in its first run"}
	case forced.Other != nil:
		l.split(Varies, forced.Difference)
		m.pin(forced)
		return nil
	case failure == nil:
		failure, err = m.weighPinned(ctx, l)
	}
	switch {
	case failure == nil:
	case failure.Outcome == runs.NotStarted:
		l.Outcome = ""
		l.skip(failure.Reason, withoutForcing)
	default:
		l.fail(failure)
		l.Remedy = cmp.Or(l.Remedy, withoutForcing)
	}
	return err
}

// weighPinned compares the pinned output, which no flip has changed, with the reference. If they differ,
// the flips were tried on another program than the user's.
func (m *matrix) weighPinned(ctx context.Context, l *leg) (*runs.Failure, error) {
	reference := m.reference()
	d, err := m.Compare(ctx, reference.out, l.out)
	if err != nil || !d.Changed() {
		l.doubts = append(l.doubts, d.Doubts...)
		return nil, err
	}
	reason := "pinning the choices changes the output " + d.When() + ", though flipping them does not; it may depend on addresses or on timing"
	return &runs.Failure{Outcome: runs.NoOutput, Reason: reason}, reference.run(ctx, m.Inquiry, reference, 2*m.repeats)
}

// pin makes the pinned build the one that is compared, so that further causes can be seen.
func (m *matrix) pin(forced inquiry.Forced) {
	m.pinned = &forced
	reference := m.reference()
	reference.out, reference.odd = forced.Pinned.Output, nil
	for _, l := range m.withRole(referenceLeg, workersLeg, environmentLeg) {
		l.program.Path = forced.Pinned.Program.Path
	}
	for _, l := range m.withRole(ownLeg) {
		if l.target == "" {
			l.skip("its command cannot be pinned, so a difference here would show nothing", fixThatFirst)
		}
	}
	m.Note("To look for further causes, the legs were compared with map order, the clock, random numbers and select pinned.")
	if forced.Failure != nil {
		m.Note("More lines may matter, since %s.", forced.Failure.Reason)
	}
}

// explainVarying says what it can about a leg whose repeats differ.
func (m *matrix) explainVarying(ctx context.Context, l *leg) error {
	mayReachOtherChoices := l.role == workersLeg && m.pinned == nil && len(m.where(agreesWhenForced)) > 0
	if mayReachOtherChoices {
		forced, err := m.toolchain.Force(ctx, l.side())
		if err != nil || forced.Steady && forced.Other != nil {
			return err
		}
	}
	f := m.unsteadiness(l)
	if l.role == workersLeg && m.reference().Outcome == Agrees {
		found, err := m.toolchain.Parallel(ctx, m.reference().side(), l.side(), f)
		if found || err != nil {
			return err
		}
	}
	return m.toolchain.Unsteady(ctx, l.side(), f)
}

func agreesWhenForced(l *leg) bool { return l.role == forcedLeg && l.Outcome == Agrees }
