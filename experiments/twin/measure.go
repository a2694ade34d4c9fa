package twin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
)

const (
	curveLabel  = "largest distance"
	curvePoints = 60 // a curve has from this many to twice as many, if the runs are long enough
)

// Measure gives the metrics and the outcome of two runs that come from elsewhere, such as
// logs. Where each side has several runs, A's come first, and run k goes with run k.
//
// Agreement is inconclusive unless both sides have the same ticks, and more than one. A metric that the runs
// cannot show is Unknown.
func Measure(ctx context.Context, o analysis.Options, runs ...data.Stream) (*Result, error) {
	if len(runs)%2 != 0 {
		return nil, fmt.Errorf("twins come in pairs, but there are %d runs", len(runs))
	}
	ticks := thinner{stride: 1}
	theirs := o.EachTick
	o.EachTick = func(s analysis.TickStats) error {
		ticks.add(s)
		if theirs == nil {
			return nil
		}
		return theirs(s)
	}
	c, err := analysis.Compare(ctx, o, runs...)
	if err != nil {
		return nil, err
	}
	if c.TicksCompared == 0 {
		return nil, errors.New("the runs have no tick in common, so there is nothing to compare")
	}
	uneven := unevenTicks(c)
	if uneven != "" {
		c.AddNote(analysis.Note{Text: uneven, Doubt: true})
	}
	if c.Verdict == analysis.Same && c.TicksCompared == 1 {
		c.AddNote(analysis.Note{Text: "One " + c.Clock.Noun() + " alone shows nothing of how the runs go on.", Doubt: true})
	}
	if c.Verdict == analysis.Same && len(c.Doubts()) > 0 {
		c.Verdict = analysis.Inconclusive
	}
	r := newResult(c, ticks.curve())
	r.allowForTolerance(o.Tolerance)
	if uneven != "" && (r.Outcome == NotVisible || r.Outcome == Absorbed) { // it may have shown in the ticks that one run lacks
		r.Outcome, r.Warnings = Diverged, []string{uneven}
	}
	r.Title = "A and B: " + fate(r)
	switch r.Outcome {
	case Inconclusive:
		r.Warnings = c.Doubts()
		r.Notes = slices.DeleteFunc(c.Noted(), func(n analysis.Note) bool { return n.Doubt }).Strings()
		r.markUnknown(FirstDivergentTick, FirstVisibleTick)
		r.Curve = nil
	case Diverged:
		r.Notes = slices.Concat(c.Notes, c.Next)
		r.markUnknown(FirstVisibleTick)
		r.Curve = nil
	case WithinTolerance:
		r.Notes, r.Curve = c.Notes, nil
	default:
		r.Notes = c.Notes
	}
	r.addTimes()
	if r.Curve != nil {
		r.Curve.Clock = c.Clock
	}
	if len(c.Growth) > 0 {
		r.showGrowth()
	}
	return r, nil
}

// allowForTolerance reports the first bit difference, which a tolerance keeps out of the verdict.
// Distances within the tolerance are not measured.
func (r *Result) allowForTolerance(tolerance float64) {
	c := r.Comparison
	if c.FirstBitTick == c.FirstDivergentTick {
		return
	}
	r.FirstDivergentTick, r.Metrics[0].Value = c.FirstBitTick, float64(c.FirstBitTick.N)
	if r.Outcome == Same {
		r.Outcome = WithinTolerance
	}
	if tolerance > c.Threshold {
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

// thinner keeps evenly spaced ticks of a run whose length is not known ahead, and its last.
type thinner struct {
	kept         []analysis.TickStats
	last         analysis.TickStats
	seen, stride int
}

func (t *thinner) add(s analysis.TickStats) {
	if t.seen%t.stride == 0 {
		t.kept = append(t.kept, s)
	}
	t.seen, t.last = t.seen+1, s
	if len(t.kept) <= 2*curvePoints {
		return
	}
	for i := range curvePoints + 1 {
		t.kept[i] = t.kept[2*i]
	}
	t.kept, t.stride = t.kept[:curvePoints+1], 2*t.stride
}

// curve returns nil if no tick had state.
func (t *thinner) curve() *experiments.Curve {
	if t.seen == 0 {
		return nil
	}
	c := &experiments.Curve{Label: curveLabel}
	for _, s := range t.kept {
		c.Add(s)
	}
	if t.last.Tick != t.kept[len(t.kept)-1].Tick {
		c.Add(t.last)
	}
	return c
}
