package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// The charts in this file take several comparisons, each of one run against the same first run.

// conditions is those comparisons, with a name for the second run of each.
type conditions struct {
	all      []*analysis.Comparison
	names    []string
	first    string
	measured *analysis.Comparison // the first that has distances, or nil
}

func newConditions(all []*analysis.Comparison) conditions {
	cs, joined := conditions{all: all}, analysis.Comparison{}
	for _, c := range all {
		joined.Runs = append(joined.Runs, c.Runs[0], c.Runs[1])
		if cs.measured == nil && hasDistances(c) {
			cs.measured = c
		}
	}
	for i, name := range shortNames(&joined) {
		if i%2 == 0 {
			cs.first = name
		} else {
			cs.names = append(cs.names, name)
		}
	}
	return cs
}

func hasDistances(c *analysis.Comparison) bool {
	_, ok := begin(c, "")
	return ok
}

// line returns an empty series for condition i. The legend says why one has nothing to draw.
func (cs conditions) line(i int) Series {
	c, s := cs.all[i], Series{Name: cs.names[i], Colour: Nth(i), Dash: NthDash(i)}
	switch {
	case c.Verdict == analysis.Same && c.FirstBitTick.OK:
		s.Name += " (within the tolerance)"
	case c.Verdict == analysis.Same:
		s.Name += " (identical)"
	case c.Verdict == analysis.Inconclusive:
		s.Name += " (inconclusive)"
	case !hasDistances(c):
		s.Name += fmt.Sprintf(" (differs %s, by an unknown amount)", c.WhenSplit().Short())
	case firstNonFinite(c) >= 0:
		s.Name += fmt.Sprintf(" (not finite at %s)", c.Clock.Number(c.Growth[firstNonFinite(c)].Tick))
	}
	return s
}

// start returns a chart with the finding, or a finished one and false if no run has distances.
func (cs conditions) start(name string) (Chart, bool) {
	chart := Chart{Name: name, Title: cs.finding(), Subtitle: "Each run against " + cs.first}
	if cs.measured != nil {
		chart.Subtitle += "; distances in " + words.Some(cs.measured.MeasuredFields)
		return chart, true
	}
	var reasons []string
	for i := range cs.all {
		reasons = append(reasons, cs.line(i).Name)
	}
	chart.Title, chart.Panels = "There is no distance to draw", []Panel{{Message: words.List(reasons)}}
	return chart, false
}

func (cs conditions) finding() string {
	var shown []float64
	word := "at"
	for _, c := range cs.all {
		if c.PairVisibleTick.OK {
			shown = append(shown, c.Clock.Value(c.PairVisibleTick.N))
		}
		if c.PairVisibleTick.OK && !c.WhenPairVisible().Exact {
			word = "at or before"
		}
	}
	runs := words.Count(len(cs.all), "run")
	if len(shown) == 0 {
		return fmt.Sprintf("None of the %s is seen to differ visibly from the first", runs)
	}
	noun := cs.all[0].Clock.Noun()
	first, last := strconv.FormatFloat(slices.Min(shown), 'f', -1, 64), strconv.FormatFloat(slices.Max(shown), 'f', -1, 64)
	if first == last {
		return fmt.Sprintf("The difference shows in %d of %s, %s %s %s", len(shown), runs, word, noun, first)
	}
	return fmt.Sprintf("The difference shows in %d of %s, %s %s %s to %s", len(shown), runs, word, words.Plural(noun), first, last)
}

func (cs conditions) tickAxis() Axis {
	a := tickAxis(cs.measured)
	for _, c := range cs.all {
		if c.TicksCompared > 0 {
			own := tickAxis(c).Include
			a.Include = Values{min(a.Include[0], own[0]), max(a.Include[1], own[1])}
		}
	}
	return a
}

// AbsoluteGrowths charts the largest distance of several runs from one, a line for each comparison.
func AbsoluteGrowths(comparisons ...*analysis.Comparison) Chart {
	cs := newConditions(comparisons)
	chart, ok := cs.start("abs-growth")
	if !ok {
		return chart
	}
	p := Panel{X: cs.tickAxis(), Y: distanceAxis(cs.measured)}
	p.Y.Label = "largest " + p.Y.Label
	for i, c := range cs.all {
		line, largest := cs.line(i), largestDistance(c)
		line.X, line.Y = largest.X, largest.Y
		p.Series = append(p.Series, line)
	}
	threshold := thresholdSeries(cs.measured)
	threshold.X = p.X.Include
	p.Series = append(p.Series, threshold)
	chart.Panels = []Panel{p}
	return chart
}

// ULPGrowths is [AbsoluteGrowths] for the median ULP distance of the differing values.
func ULPGrowths(comparisons ...*analysis.Comparison) Chart {
	cs := newConditions(comparisons)
	chart, ok := cs.start("ulp-growth")
	if !ok {
		return chart
	}
	p := Panel{X: cs.tickAxis(), Y: Axis{Label: "median distance of the differing values (ULP)", Log: true, Include: Values{1, 10}}}
	for i, c := range cs.all {
		line := cs.line(i)
		for _, s := range c.Growth {
			median := 0.0
			if s.ULPs != nil {
				median = float64(s.ULPs.Median)
			}
			line.Add(c.Clock.Value(s.Tick), median)
		}
		p.Series = append(p.Series, line)
	}
	chart.Panels = []Panel{p}
	return chart
}

// ULPHistograms is [ULPHistogram] with an outline for each comparison. Without Options.At
// it picks ticks within the growth of the first that has distances.
func ULPHistograms(comparisons ...*analysis.Comparison) Chart {
	cs := newConditions(comparisons)
	chart, ok := cs.start("ulp-histogram")
	if !ok {
		return chart
	}
	ticks := cs.measured.At
	if len(ticks) == 0 {
		ticks = telling(cs.measured)
	}
	for _, tick := range ticks {
		p := Panel{Title: heading(cs.measured, tick)}
		for i, c := range cs.all {
			own := c.Clock.Tick(cs.measured.Clock.Value(tick))
			p.Series = append(p.Series, outline(cs.line(i), statsAt(c, own).ULPs))
		}
		chart.Panels = append(chart.Panels, p)
	}
	shareHistogramAxes(chart.Panels)
	chart.Across = true
	chart.Subtitle += "; a run with no distance there has no outline"
	return chart
}

// outline adds the steps of a histogram to a line.
func outline(line Series, u *analysis.ULPStats) Series {
	if u == nil {
		return line
	}
	bars := ulpBars(u.Histogram)
	for i := range bars.X {
		if bars.X2.at(max(i-1, 0)) != bars.X[i] {
			line.Add(bars.X[i], 0)
		}
		line.Add(bars.X[i], bars.Y2[i])
		line.Add(bars.X2[i], bars.Y2[i])
		if math.IsNaN(bars.X.at(i+1)) || bars.X[i+1] != bars.X2[i] {
			line.Add(bars.X2[i], 0)
		}
	}
	return line
}
