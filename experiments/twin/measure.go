package twin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/words"
)

// compare reads the streams of A and B. Where each has several, A's come first, and stream k goes with stream k.
// The curve is nil if no tick had state.
func compare(ctx context.Context, o analysis.Options, streams []data.Stream) (*analysis.Comparison, *experiments.Curve, error) {
	ticks := thinner{stride: 1}
	o.EachTick = func(s analysis.TickStats) error {
		ticks.add(s)
		return nil
	}
	c, err := analysis.Compare(ctx, o, streams...)
	if err == nil && c.TicksCompared == 0 {
		err = errors.New("the runs have no tick in common, so there is nothing to compare")
	}
	return c, ticks.curve(), err
}

// measure gives the outcome and the metrics. Agreement is inconclusive unless both sides have the same
// ticks, and more than one. A metric that the runs cannot show is Unknown.
func measure(c *analysis.Comparison, curve *experiments.Curve, caveats subject.Caveats) *Result {
	doubts := slices.Clone(caveats.Doubts)
	uneven := unevenTicks(c)
	if uneven != "" {
		doubts = append(doubts, uneven)
	}
	if c.Verdict == analysis.Same && c.TicksCompared == 1 {
		doubts = append(doubts, "One "+c.Clock.Noun()+" alone shows nothing of how the runs go on.")
	}
	for _, text := range doubts {
		c.AddDoubt(text)
	}
	r := newResult(c, curve)
	r.allowForTolerance()
	if uneven != "" && (r.Outcome == NotVisible || r.Outcome == Absorbed) { // it may have shown in the ticks that one run lacks
		r.Outcome = Diverged
	}
	r.takeNotes(doubts)
	switch r.Outcome {
	case Inconclusive:
		r.markUnknown(FirstDivergentTick, FirstVisibleTick)
		r.Curve = nil
	case Diverged:
		r.Notes = append(r.Notes, c.Next...)
		r.markUnknown(FirstVisibleTick)
		r.Curve = nil
	case WithinTolerance:
		r.Curve = nil
	}
	r.Warnings = slices.Concat(r.Warnings, caveats.Warnings, unmeasured(c, caveats.Final))
	r.Notes = append(r.Notes, caveats.Notes...)
	r.AddTimes()
	r.addDetails()
	if r.Curve != nil {
		r.Curve.Clock = c.Clock
	}
	return r
}

// takeNotes makes warnings of the given doubts, and in an inconclusive result of all others. The rest of
// what the comparison has noted becomes notes.
func (r *Result) takeNotes(doubts []string) {
	c := r.Comparison
	r.Warnings = doubts
	for _, n := range c.Noted().Without(analysis.Parameters) {
		switch {
		case slices.Contains(doubts, n.Text):
		case n.Topic == analysis.Banner: // programs print their command lines there
			r.Notes = append(r.Notes, "The runs were set up differently, by the lines before the first tick.")
			r.Private = append(r.Private, n.String())
		case n.Doubt && r.Outcome == Inconclusive:
			r.Warnings = append(r.Warnings, n.String())
		default:
			r.Notes = append(r.Notes, n.String())
		}
	}
	if r.Outcome == Inconclusive {
		r.Warnings = append(r.Warnings, c.Settling()...)
	}
}

// unmeasured warns of the columns that were not measured, yet end visibly apart.
func unmeasured(c *analysis.Comparison, final []subject.Distance) []string {
	var hidden []string
	for _, d := range final {
		if d.Max > c.Threshold && !slices.Contains(c.MeasuredFields, d.Field) {
			hidden = append(hidden, d.Field)
		}
	}
	if len(hidden) == 0 || c.FirstVisibleTick.OK {
		return nil
	}
	const format = "Only %s was measured, but at the end %s is more than %g off. Give fields=%s to follow that."
	return []string{fmt.Sprintf(format, words.List(c.MeasuredFields), words.List(hidden), c.Threshold, strings.Join(hidden, "+"))}
}

// allowForTolerance reports the first bit difference, which a tolerance keeps out of the verdict.
// Distances within the tolerance are not measured.
func (r *Result) allowForTolerance() {
	c := r.Comparison
	if !c.HasTolerance() || c.FirstBitTick == c.FirstDivergentTick {
		return
	}
	r.FirstDivergentTick, r.Metrics[0] = c.FirstBitTick, experiments.MomentMetric(FirstDivergentTick, r.Metrics[0].Help, c.WhenBitsDiffer())
	if r.Outcome == Same {
		r.Outcome = WithinTolerance
	}
	if !c.ToleranceIsFiner() {
		r.markUnknown(FirstVisibleTick)
	}
}

// unevenTicks says how the first pair of runs that have different ticks differ, or returns "".
func unevenTicks(c *analysis.Comparison) string {
	if c.Clock.Counting == data.ByLine { // the comparison doubts each line that only one has
		return ""
	}
	runs, number := c.Runs, c.Clock.Number
	half := len(runs) / 2
	for i, a := range runs[:half] {
		b := runs[half+i]
		if a.Ticks != b.Ticks || a.FirstTick != b.FirstTick || a.LastTick != b.LastTick {
			return fmt.Sprintf("%s has %s, from %s to %s, but %s has %d, from %s to %s.",
				a.Name, c.Steps(a.Ticks), number(a.FirstTick.N), number(a.LastTick.N), b.Name, b.Ticks, number(b.FirstTick.N), number(b.LastTick.N))
		}
	}
	return ""
}

func (r *Result) markUnknown(names ...string) {
	for i, m := range r.Metrics {
		if slices.Contains(names, m.Name) {
			r.Metrics[i].Value, r.Metrics[i].Unknown = math.NaN(), true
		}
	}
}
