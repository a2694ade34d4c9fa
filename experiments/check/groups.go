package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

type group struct {
	Group
	first *leg
}

// group sorts the legs by agreement. A leg that failed or varies agrees with none.
func (m *matrix) group(ctx context.Context) (groups []group, err error) {
	reference := m.reference()
	for _, l := range m.legs {
		if l.Outcome == Agrees && reference.out.Hollow && len(m.Findings) == 0 {
			l.Outcome, l.Reason = NoOutput, "no difference shows, but that proves too little: "+strings.Join(reference.out.Notes, " ")
			l.Remedy = "print a checksum of all state, or floats in full, at every tick"
		}
		isSteadyOncePinned := l == reference && m.pinned != nil && !l.failed && l.odd == nil
		if l.Outcome != Agrees && l.Outcome != Differs && !isSteadyOncePinned {
			continue
		}
		at := slices.IndexFunc(groups, func(g group) bool {
			d, _ := m.Compare(ctx, g.first.out, l.out) // its only error is the context's
			return !d.Changed()
		})
		if at < 0 {
			at, groups = len(groups), append(groups, group{first: l})
		}
		g := &groups[at]
		g.Legs = append(g.Legs, l.Name)
		if g.first == l && l.Outcome == Differs {
			g.LastEqualTick, g.FirstDivergentTick = l.diff.LastEqual, l.diff.First
		}
	}
	return groups, ctx.Err()
}

// comparison compares the outputs that differ, at the run that splits first. It may return nil.
func (m *matrix) comparison(ctx context.Context, groups []group) (*analysis.Comparison, error) {
	varying := m.varying()
	if varying != nil { // another run would split elsewhere, so none is made for its state
		return m.Comparison(ctx, varying.diff.Run, []runs.Side{varying.side(), *varying.odd}), ctx.Err()
	}
	var sides []runs.Side
	for _, g := range groups {
		s := g.first.side()
		if len(g.Legs) > 1 {
			s.Name += fmt.Sprintf(" (+%d)", len(g.Legs)-1)
		}
		sides = append(sides, s)
	}
	switch {
	case m.pinned != nil && m.pinned.Difference.Diverged && len(sides) > 0:
		return m.compareInDetail(ctx, m.pinned.Difference.Run, slices.Insert(sides, 1, *m.pinned.Other))
	case len(sides) > 1:
		return m.compareInDetail(ctx, groups[1].first.diff.Run, sides)
	}
	return nil, nil
}
