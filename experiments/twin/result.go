package twin

import (
	"cmp"
	"encoding/json"
	"math"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
)

// The names of the metrics.
const (
	FirstDivergentTick = "first_divergent_tick"
	FirstVisibleTick   = "first_visible_tick"
	DoublingTicks      = "doubling_ticks"
	GrowthRate         = "growth_rate"

	// Runs whose logs give times have these too.
	FirstDivergentTime = "first_divergent_time"
	FirstVisibleTime   = "first_visible_time"
	DoublingTime       = "doubling_time"
)

// The outcomes.
const (
	Same         = "same"         // all state is equal at every tick
	Inconclusive = "inconclusive" // nothing differs, but the warnings say why that shows nothing
	Absorbed     = "absorbed"     // a difference never showed, and was gone by the end
	NotVisible   = "not-visible"  // a difference is left at the end, but never showed
	Visible      = "visible"      // a distance passed the threshold
	Diverged     = "diverged"     // checksums or text differ, so how far apart the runs are is unknown

	WithinTolerance = "within-tolerance" // bits differ, but never by more than the tolerance that was given
)

// Result is what became of the difference between A and B.
type Result struct {
	*experiments.Result // its Outcome is one of this package's

	// These are the metrics.
	FirstDivergentTick, FirstVisibleTick analysis.Tick
	// DoublingTicks and GrowthRate are NaN unless the distance grew exponentially. The
	// rate is in e-foldings per unit of simulated time, or per tick in a model that has
	// no time. For a chaotic model it estimates the largest Lyapunov exponent.
	DoublingTicks, GrowthRate float64

	// Comparison has the rest, and is what package chart draws.
	Comparison *analysis.Comparison
}

func newResult(c *analysis.Comparison, curve *experiments.Curve) *Result {
	r := &Result{
		Result:             &experiments.Result{Outcome: outcomeOf(c), Curve: curve, LastTick: c.LastComparedTick, Clock: c.Clock},
		FirstDivergentTick: c.FirstDivergentTick, FirstVisibleTick: c.FirstVisibleTick,
		DoublingTicks: math.NaN(), GrowthRate: math.NaN(), Comparison: c,
	}
	if c.Doubling != nil {
		r.DoublingTicks = significant(c.Doubling.Ticks)
	}
	if c.Doubling != nil && c.Runs[0].TickSeconds == c.Runs[1].TickSeconds {
		r.GrowthRate = significant(math.Ln2 / c.Doubling.Ticks / cmp.Or(c.TickSeconds(), 1))
	}
	r.Metrics = []experiments.Metric{
		experiments.MomentMetric(FirstDivergentTick, "when any bit of the state first differs", c.WhenSplit()),
		experiments.MomentMetric(FirstVisibleTick, "when a distance first passes the threshold", c.WhenVisible()),
		{Name: DoublingTicks, Help: "the doubling time of the largest distance, where it grows exponentially", Value: r.DoublingTicks, Quantity: true},
		{Name: GrowthRate, Help: "the same growth in e-foldings per " + timeUnit(c), Value: r.GrowthRate, Quantity: true},
	}
	return r
}

// addDetails gives the result's JSON its outcome and verdict.
func (r *Result) addDetails() {
	r.Details, _ = json.Marshal(struct { // strings always marshal
		Outcome string           `json:"outcome"`
		Verdict analysis.Verdict `json:"verdict"`
	}{r.Outcome, r.Comparison.Verdict})
}

func outcomeOf(c *analysis.Comparison) string {
	switch {
	case c.Verdict == analysis.Same:
		return Same
	case c.Verdict == analysis.Inconclusive:
		return Inconclusive
	case c.FirstVisibleTick.OK:
		return Visible
	case c.ReconvergedTick.OK:
		return Absorbed
	case len(c.Growth) == 0:
		return Diverged
	}
	return NotVisible
}

func timeUnit(c *analysis.Comparison) string {
	if c.Runs[0].TickSeconds == 0 {
		return "tick"
	}
	return "unit of simulated time"
}

// significant rounds a fitted value to five digits, which is more than the fit can support.
func significant(x float64) float64 {
	return words.Significant(x, 5)
}
