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
		Series: distinct(most, high, median), Marks: fateMarks(c),
	}}
	explainIfFlat(&chart.Panels[0], c)
	return chart
}

// AbsoluteGrowth charts the absolute distance, tick by tick, against the
// threshold at which it counts as visible.
func AbsoluteGrowth(c *analysis.Comparison) Chart {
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
	p := Panel{X: tickAxis(c), Y: distanceAxis(c), Series: distinct(most, mean), Marks: fateMarks(c)}
	explainIfFlat(&p, c)
	if o := c.Origin; o != nil && c.DifferenceCount != nil && *c.DifferenceCount == 1 && slices.Contains(c.MeasuredFields, o.Field) {
		name := analysis.ValueName(c.Noun(), o.Label, o.Field)
		p.Series = append(p.Series, originSeries(c, name, Green))
		if o.VisibleTick.OK && o.VisibleTick != c.PairVisibleTick {
			p.Marks = append(p.Marks, markAt(c, o.VisibleTick.N, name+" "+at(c)))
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
			p.Marks = append(p.Marks, markAt(c, c.PairReconvergedTick.N, names[i]+": absorbed at"))
		}
		if o := c.Origin; o != nil && o.VisibleTick.OK {
			p.Marks = append(p.Marks, markAt(c, o.VisibleTick.N, names[i]+": visible "+at(c)))
		}
		p.Series = slices.Insert(p.Series, i, s)
	}
	return Chart{Name: "origins", Panels: []Panel{p}}
}

func largestDistance(c *analysis.Comparison) (line Series) {
	for _, s := range c.Growth {
		if s.NonFinite > 0 {
			s.MaxAbs = math.Inf(1)
		}
		line.Add(c.Clock.Value(s.Tick), s.MaxAbs)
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

// fate says in a clause what became of the difference.
func fate(c *analysis.Comparison) string {
	shows := fmt.Sprintf("The difference shows %s %s", at(c), c.Name(c.PairVisibleTick))
	switch {
	case firstNonFinite(c) >= 0 && c.PairVisibleTick.OK:
		return shows + ", and some values are not finite"
	case c.PairVisibleTick.OK && c.PairReconvergedTick.OK:
		return shows + " and is gone from " + c.Name(c.PairReconvergedTick)
	case c.PairVisibleTick.OK:
		return shows
	case c.PairReconvergedTick.OK:
		return "The difference is absorbed at " + c.Name(c.PairReconvergedTick)
	}
	return "The difference does not show by " + c.Clock.Name(c.Final.Tick)
}

func fateMarks(c *analysis.Comparison) (marks []Mark) {
	if t := c.FirstDivergentTick; t != c.FirstComparedTick && t != c.PairVisibleTick {
		marks = append(marks, markAt(c, t.N, "split at"))
	}
	if t := c.PairVisibleTick; t.OK {
		marks = append(marks, markAt(c, t.N, fmt.Sprintf("first %s visible %s", c.Noun(), at(c))))
	}
	if i := firstNonFinite(c); i >= 0 {
		marks = append(marks, Mark{c.Clock.Value(c.Growth[i].Tick), "not finite"})
	} else if t := c.PairReconvergedTick; t.OK {
		marks = append(marks, markAt(c, t.N, "absorbed at"))
	}
	return marks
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

// at returns "at", or "by" where a tick is only the first one sampled.
func at(c *analysis.Comparison) string {
	if c.Sampled {
		return "by"
	}
	return "at"
}
