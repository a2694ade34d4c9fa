package resultset

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// A run that ends without an event shows only that the event comes later, if at all: the run is censored there. Kaplan and
// Meier (1958) count it for as long as it ran. If every such run outlasts the last event, that is the same as ranking them last.

// isCensored reports whether some job without the event ended before another job's event.
func (s sample) isCensored() bool {
	return s.with > 0 && len(s.ends) > 0 && s.ends[0] < s.values[s.with-1]
}

// survivalStep is the estimate from one tick on.
type survivalStep struct {
	tick      float64
	share     float64 // of the jobs that have not yet had the event
	greenwood float64 // the variance of the share's logarithm
}

// survivalCurve has a step for each tick at which the event happened.
type survivalCurve []survivalStep

func (s sample) kaplanMeier() (curve survivalCurve) {
	step := survivalStep{share: 1}
	for events := s.values[:s.with]; len(events) > 0; {
		step.tick = events[0]
		now := sort.Search(len(events), func(i int) bool { return events[i] > step.tick })
		atRisk := float64(len(events) + len(s.ends) - sort.SearchFloat64s(s.ends, step.tick))
		left := atRisk - float64(now)
		step.share *= left / atRisk
		step.greenwood += float64(now) / (atRisk * left)
		curve, events = append(curve, step), events[now:]
	}
	return curve
}

// firstAt returns the tick of the first step that passes a test, or +Inf.
func (c survivalCurve) firstAt(test func(survivalStep) bool) float64 {
	if i := slices.IndexFunc(c, test); i >= 0 {
		return c[i].tick
	}
	return math.Inf(1)
}

// median is the middle of the ticks at which the share is a half, or the tick at which it falls below.
func (c survivalCurve) median() float64 {
	const rounding = 1e-9
	reached := c.firstAt(func(s survivalStep) bool { return s.share < 0.5+rounding })
	passed := c.firstAt(func(s survivalStep) bool { return s.share < 0.5-rounding })
	return reached/2 + passed/2
}

// interval returns the ticks at which a half is within the share's 95% interval (Brookmeyer and Crowley, 1982). That is taken
// on the scale log(−log), with Greenwood's variance. A share of 0 has no upper limit, as in R's survfit.
func (c survivalCurve) interval() (lo, hi float64) {
	limit := func(s survivalStep, z float64) float64 {
		return math.Pow(s.share, math.Exp(z*math.Sqrt(s.greenwood)/math.Log(s.share)))
	}
	z := distuv.UnitNormal.Quantile(1 - tail)
	lo = c.firstAt(func(s survivalStep) bool { return s.share == 0 || limit(s, -z) <= 0.5 })
	hi = c.firstAt(func(s survivalStep) bool { return s.share > 0 && limit(s, z) < 0.5 })
	return lo, hi
}
