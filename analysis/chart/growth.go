package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// ULPGrowth charts the ULP distance of the differing values, tick by tick. The
// maximum leaps whenever a value passes zero, so the median stands beside it.
func ULPGrowth(c *analysis.Comparison) Chart {
	chart, ok := begin(c, "ulp-growth")
	if !ok {
		return chart
	}
	most := Series{Name: "maximum", Colour: Orange, Dash: Dotted}
	high := Series{Name: "99th percentile", Colour: Sky, Dash: ShortDash}
	median := Series{Name: "median", Colour: Blue, Dash: Solid}
	for _, s := range c.Growth {
		var u analysis.ULPStats
		if s.ULPs != nil {
			u = *s.ULPs
		}
		most.Add(c.Clock.Value(s.Tick), float64(u.Max))
		high.Add(c.Clock.Value(s.Tick), float64(u.P99))
		median.Add(c.Clock.Value(s.Tick), float64(u.Median))
	}
	chart.Title = fate(c)
	if u := c.Final.ULPs; u != nil {
		chart.Title += fmt.Sprintf("; at %s the median is %s ULP", c.Clock.Name(c.Final.Tick), words.Number(float64(u.Median)))
	}
	chart.Panels = []Panel{{
		X: tickAxis(c), Y: Axis{Label: "distance of the differing values (ULP)", Log: true, Include: Values{1, 10}},
		Series: distinct(most, high, median), Marks: pairCourse(c).marks(c),
	}}
	explainIfFlat(&chart.Panels[0], c)
	return chart
}

// AbsoluteGrowth charts the absolute distance, tick by tick, against the threshold at which it
// counts as visible. Of runs that form more than two groups, it takes the two that are furthest apart at each tick.
func AbsoluteGrowth(c *analysis.Comparison) Chart {
	isOfOnePair := len(c.Groups) <= 2 && c.WhenVisible() == c.WhenPairVisible()
	if !isOfOnePair && len(c.Growth) > 0 && (hasDistances(c) || c.FirstVisibleTick.OK) {
		return widestGrowth(c)
	}
	chart, ok := begin(c, "abs-growth")
	if !ok {
		return chart
	}
	most, mean := largestDistance(c), Series{Name: "mean of the differing values", Colour: Blue}
	most.Name, most.Colour = "maximum", Orange
	for _, s := range c.Growth {
		if s.NonFinite > 0 {
			s.MeanAbs = math.Inf(1)
		}
		mean.Add(c.Clock.Value(s.Tick), s.MeanAbs)
	}
	chart.Title = fate(c)
	p := Panel{X: tickAxis(c), Y: distanceAxis(c), Series: distinct(most, mean), Marks: pairCourse(c).marks(c)}
	explainIfFlat(&p, c)
	if name := soleOrigin(c); name != "" {
		p.Series = append(p.Series, originSeries(c, name, Green))
		if originShowsLater(c) {
			p.Marks = append(p.Marks, markOf(name, c.WhenOriginVisible()))
		}
	}
	if d := c.Doubling; d != nil {
		chart.Title += "; it doubles every " + c.Lapse(d.Ticks)
		fit := Series{Name: "exponential fit", Colour: Black}
		fit.Add(c.Clock.Value(d.From), d.Start)
		fit.Add(c.Clock.Value(d.To), d.Start*math.Exp2(float64(d.To-d.From)/d.Ticks))
		p.Series = append(p.Series, fit)
	}
	p.Series = append(p.Series, thresholdSeries(c))
	chart.Panels = []Panel{p}
	return chart
}

// widestGrowth is the chart of a comparison's FirstVisibleTick, which is over all pairs of runs.
func widestGrowth(c *analysis.Comparison) Chart {
	widest := Series{Name: "maximum between any two runs", Colour: Orange}
	for _, s := range c.Growth {
		widest.Add(c.Clock.Value(s.Tick), s.Widest)
	}
	all := course{visible: c.WhenVisible(), reconverged: c.WhenReconverged(), nonFinite: slices.IndexFunc(widest.Y, func(y float64) bool { return !finite(y) })}
	p := Panel{X: tickAxis(c), Y: distanceAxis(c), Series: []Series{widest}, Marks: all.marks(c)}
	explainIfFlat(&p, c)
	p.Series = append(p.Series, thresholdSeries(c))
	subtitle := fmt.Sprintf("All %d runs against each other; distances in %s", len(c.Runs), words.Some(c.MeasuredFields))
	return Chart{Name: "abs-growth", Title: "The difference " + all.fate(c), Subtitle: subtitle, Clock: c.Clock, Panels: []Panel{p}}
}

// Origins charts, for several comparisons at once, the distance of the value
// that differed first. names labels them; the caller gives the title.
func Origins(names []string, cs []*analysis.Comparison) Chart {
	var p Panel
	for i, c := range cs[:min(len(cs), len(names))] {
		if i == 0 {
			p.X, p.Y, p.Series = tickAxis(c), distanceAxis(c), []Series{thresholdSeries(c)}
		}
		s := originSeries(c, names[i], Nth(i))
		if c.PairReconvergedTick.OK {
			p.Marks = append(p.Marks, markOf(names[i]+": absorbed", c.WhenPairReconverged()))
		}
		if o := c.Origin; o != nil && o.VisibleTick.OK {
			p.Marks = append(p.Marks, markOf(names[i]+": "+analysis.ValueName(c.Noun(), o.Label, o.Field)+" visible", c.WhenOriginVisible()))
		}
		p.Series = slices.Insert(p.Series, i, s)
	}
	return Chart{Name: "origins", Panels: []Panel{p}}
}

func largestDistance(c *analysis.Comparison) (line Series) {
	for _, s := range c.Growth {
		line.Add(c.Clock.Value(s.Tick), s.Largest())
	}
	return line
}

func originSeries(c *analysis.Comparison, name string, colour Colour) Series {
	origin := Series{Name: name, Colour: colour}
	for _, s := range c.Growth {
		origin.Add(c.Clock.Value(s.Tick), s.OriginAbs)
	}
	return origin
}

// thresholdSeries is empty unless the measured fields have one absolute threshold.
func thresholdSeries(c *analysis.Comparison) Series {
	if t, isShared := c.SharedThreshold(); isShared && !t.Relative {
		return thresholdLine(c, t.Size)
	}
	return Series{Style: Dashed}
}

func thresholdLine(c *analysis.Comparison, at float64) Series {
	return Series{Name: fmt.Sprintf("visible beyond %g", at), Style: Dashed, Colour: Black, X: tickAxis(c).Include, Y: Values{at, at}}
}

func distanceAxis(c *analysis.Comparison) Axis {
	return Axis{Label: "absolute distance (" + unit(c) + ")", Log: true}
}

// explainIfFlat covers differences that have no size to put on a log axis.
func explainIfFlat(p *Panel, c *analysis.Comparison) {
	x, _ := p.dataSpans()
	if x == emptySpan {
		p.Message = fmt.Sprintf("The differences in %s have no size: they are signs of zero, NaNs, infinities or missing %s.",
			words.Some(c.MeasuredFields), words.Plural(c.Noun()))
	}
}

// distinct joins neighbouring series that are one and the same curve.
func distinct(all ...Series) (kept []Series) {
	for _, s := range all {
		if last := len(kept) - 1; last >= 0 && slices.Equal(kept[last].Y, s.Y) {
			s.Name, kept = kept[last].Name+" = "+s.Name, kept[:last]
		}
		kept = append(kept, s)
	}
	return kept
}

func firstNonFinite(c *analysis.Comparison) int {
	return slices.IndexFunc(c.Growth, func(s analysis.TickStats) bool { return s.NonFinite > 0 })
}
