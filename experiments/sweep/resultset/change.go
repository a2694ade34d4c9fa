package resultset

import (
	"math"
	"slices"

	"github.com/ulplab/ulplab/experiments"
)

// Change is what became of one metric.
type Change struct {
	Metric string   `json:"metric"`
	Before Estimate `json:"before"`
	After  Estimate `json:"after"`
	// These count the pairs that have the metric on both sides, by how it changed. An event
	// that never happened is later than any tick, and equal to another that never did.
	Higher int `json:"higher"`
	Lower  int `json:"lower"`
	Equal  int `json:"equal"`
	// Change is the median of after less before, within its 95% interval. It is +Inf where
	// the event no longer happens, and -Inf where it did not before. For a metric of 0
	// or 1, it is the change in the share of ones.
	Change  Number  `json:"change"`
	Low     Number  `json:"low"`
	High    Number  `json:"high"`
	Finding Finding `json:"finding"`
}

// Finding is what the pairs show of a metric, by the two-sided sign test at 5%.
type Finding string

// The findings.
const (
	Higher      Finding = "higher"
	Lower       Finding = "lower"
	Unchanged   Finding = "unchanged" // in every pair
	Unclear     Finding = "no clear change"
	TooFew      Finding = "too few jobs"
	NotMeasured Finding = "no values" // in any pair
)

func (g *GroupChange) measure(metrics []metric) {
	g.OutcomesBefore, g.OutcomesAfter = countOutcomes(g.before), countOutcomes(g.after)
	g.Changes = []Change{}
	for _, m := range metrics {
		g.Changes = append(g.Changes, g.change(m))
	}
}

func (g *GroupChange) change(m metric) Change {
	none := Number(math.NaN())
	c := Change{Metric: m.Name, Before: estimateOf(g.Params, g.before, m), After: estimateOf(g.Params, g.after, m), Low: none, High: none}
	var steps sample
	for i := range g.before {
		was, is := sampleOf(g.before[i:i+1], m).values, sampleOf(g.after[i:i+1], m).values
		if len(was) == 0 || len(is) == 0 {
			continue
		}
		if endsTooSoon(g.before[i], m, was[0], is[0]) || endsTooSoon(g.after[i], m, is[0], was[0]) {
			g.cutShort++
			continue
		}
		if mayCoincide(g.before[i].value(m.Name), g.after[i].value(m.Name)) {
			g.blurred++
			continue
		}
		step := is[0] - was[0]
		switch {
		case is[0] == was[0]:
			c.Equal, step = c.Equal+1, 0
		case step > 0:
			c.Higher++
		default:
			c.Lower++
		}
		steps.values = append(steps.values, step)
	}
	slices.Sort(steps.values)
	pairs := len(steps.values)
	c.Change = Number(steps.median())
	lo, hi, enough := steps.interval()
	if m.isFlag() {
		c.Change = Number(c.Higher-c.Lower) / Number(pairs)
		lo, hi = shareChangeInterval(c.Higher, c.Lower, pairs)
	}
	if enough {
		c.Low, c.High = Number(lo), Number(hi)
	}
	c.Finding = c.finding()
	return c
}

// endsTooSoon reports whether a job's event never happened, in a run that ended before its partner's did.
func endsTooSoon(row Row, m metric, own, partners float64) bool {
	return math.IsInf(own, 1) && isFinite(partners) && row.end(m) < partners
}

// mayCoincide reports whether two events that were first seen at other ticks may have come at the same one.
func mayCoincide(a, b experiments.Metric) bool {
	const rounding = 1 + 1e-9 // of a time
	if a.Value > b.Value {
		a, b = b, a
	}
	return a.Value < b.Value && b.Value-a.Value <= b.Gap*rounding
}

func (c Change) finding() Finding {
	pairs := c.Higher + c.Lower + c.Equal
	switch {
	case pairs == 0:
		return NotMeasured
	case pairs < leastForInterval:
		return TooFew
	case c.Equal == pairs:
		return Unchanged
	case !isLopsided(c.Higher, c.Lower):
		return Unclear
	case c.Higher > c.Lower:
		return Higher
	}
	return Lower
}
