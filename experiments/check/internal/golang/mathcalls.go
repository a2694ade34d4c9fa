package golang

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments/check/internal/gosource"
	"github.com/ulplab/ulplab/experiments/check/internal/hooks"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
	"github.com/ulplab/ulplab/internal/words"
)

// mathCalls is the suspect for calls into package math. It gives each the package's portable code,
// unfused, and then gives single calls the platform's own code again.
type mathCalls struct {
	*lab
	visits  []visit
	changes []change
}

func (*mathCalls) Name() string { return "package math" }

func (m *mathCalls) Offer(ctx context.Context) (lineups []inquiry.Lineup, err error) {
	source, err := m.source()
	if err != nil {
		return nil, err
	}
	hooked := source.MathCalls()
	if len(hooked.Sites) == 0 {
		return nil, nil
	}
	portable, err := m.builder.PortableMath()
	if err != nil {
		return nil, fmt.Errorf("%w: %v", inquiry.ErrUndecided, err)
	}
	m.changes, err = m.alter(ctx, func(s *subject) (recipe, bool) {
		r := s.recipe.withEdits(hooked.Edits)
		r.Added = slices.Concat(r.Added, portable)
		return r, true
	})
	if err != nil || !slices.ContainsFunc(m.changes, func(c change) bool { return c.effect.Changed() }) {
		return nil, err
	}
	reporting, read, err := m.reporting(ctx, m.reference.Program, hooked)
	if err != nil {
		return nil, err
	}
	_, err = m.Output(ctx, m.reference.Name, reporting)
	m.visits = read()
	// The reference is last, since what shows on another platform needs no further experiment.
	for _, c := range append(slices.Clone(m.changes[1:]), m.changes[0]) {
		try := func(ctx context.Context, on []inquiry.Site) (runs.Difference, error) {
			return m.Effect(ctx, c.Name, flipping(c.Program, hooks.Flipped, on), c.Now)
		}
		if c.effect.Changed() {
			lineups = append(lineups, inquiry.Lineup{Leg: c.Name, Sites: sitesOf(m.visits), Open: inquiry.Always(try)})
		}
	}
	return lineups, err
}

func (m *mathCalls) Blame(ctx context.Context, culprits []inquiry.Culprit) error {
	agreement := m.agreement("With portable, unfused code in all such calls")
	before := len(m.Findings)
	for _, l := range byLine(culprits, m.visits) {
		legs, err := m.legsApart(ctx, l)
		if err != nil {
			return err
		}
		if len(legs) == 0 {
			continue
		}
		f := m.findingAt(inquiry.MathLibrary, l.Culprit)
		var names []string
		for _, s := range l.sites() {
			f.Calls, names = append(f.Calls, s.Place), append(names, s.What)
		}
		const format = "On %s, giving %s here the platform's own code in place of portable code%s changes the output %s."
		f.Evidence = words.Sentences(fmt.Sprintf(format, l.Leg, l.visits[0].What, l.Company(), l.Effect.When()), agreement)
		f.Legs, f.CalledFrom = legs, callersOf(l.visits)
		x := gosource.UseDetmath(l.sites())
		f.Advice = "Package " + gosource.Detmath + " has package math's common functions, with the same bits on every platform."
		if !x.Exists() {
			f.Advice += fmt.Sprintf(" Write %s with those.", words.List(names))
		}
		m.propose(&f, x)
		m.Findings = append(m.Findings, f)
	}
	if source, err := m.source(); err == nil && m.wantsFixes && len(m.Findings) > before {
		m.replaceTheRest(source)
	}
	return nil
}

// legsApart names the subjects that a line's calls set apart from the reference. Platforms may
// share their own code, and then they agree although it is not the portable code.
func (m *mathCalls) legsApart(ctx context.Context, l line) (legs []string, err error) {
	on := slices.Concat(l.With, sitesOf(l.visits))
	ours, err := m.Output(ctx, m.reference.Name, flipping(m.reference.Program, hooks.Flipped, on))
	if err != nil {
		return nil, err
	}
	for _, s := range m.subjects {
		d, err := m.Effect(ctx, s.Name, flipping(s.Program, hooks.Flipped, on), ours)
		if err != nil {
			return nil, err
		}
		if d.Before(s.Left) {
			legs = append(legs, s.Name)
		}
	}
	hiddenByAnotherCause := len(m.cured()) < len(m.subjects) && len(legs) == 0
	if hiddenByAnotherCause {
		legs = []string{l.Leg}
	}
	return legs, nil
}
