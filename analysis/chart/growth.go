package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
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
		most.Add(float64(s.Tick), float64(u.Max))
		high.Add(float64(s.Tick), float64(u.P99))
		median.Add(float64(s.Tick), float64(u.Median))
	}
	chart.Title = fate(c)
	if u := c.Final.ULPs; u != nil {
		chart.Title += fmt.Sprintf("; at tick %d the median is %s ULP", c.Final.Tick, words.Number(float64(u.Median)))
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
		mean.Add(float64(s.Tick), s.MeanAbs)
	}
	chart.Title = fate(c)
	p := Panel{X: tickAxis(c), Y: distanceAxis(c), Series: distinct(most, mean), Marks: fateMarks(c)}
	explainIfFlat(&p, c)
	if o := c.Origin; o != nil && c.DifferenceCount != nil && *c.DifferenceCount == 1 && slices.Contains(c.MeasuredFields, o.Field) {
		name := o.Field
		if o.Entity != data.World {
			name = fmt.Sprintf("%s %s's %s", c.Noun(), o.Label, o.Field)
		}
		p.Series = append(p.Series, originSeries(c, name, Green))
		if o.VisibleTick.OK && o.VisibleTick != c.PairVisibleTick {
			p.Marks = append(p.Marks, Mark{float64(o.VisibleTick.N), fmt.Sprintf("%s %s %d", name, at(c), o.VisibleTick.N)})
		}
	}
	if d := c.Doubling; d != nil {
		chart.Title += fmt.Sprintf("; it doubles every %s", words.Amount(d.Ticks, "tick"))
		fit := Series{Name: "exponential fit", Colour: Black}
		fit.Add(float64(d.From), d.Start)
		fit.Add(float64(d.To), d.Start*math.Exp2(float64(d.To-d.From)/d.Ticks))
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
			p.Marks = append(p.Marks, Mark{float64(c.PairReconvergedTick.N), fmt.Sprintf("%s: absorbed at %v", names[i], c.PairReconvergedTick)})
		}
		if o := c.Origin; o != nil && o.VisibleTick.OK {
			p.Marks = append(p.Marks, Mark{float64(o.VisibleTick.N), fmt.Sprintf("%s: visible %s %v", names[i], at(c), o.VisibleTick)})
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
		line.Add(float64(s.Tick), s.MaxAbs)
	}
	return line
}

func originSeries(c *analysis.Comparison, name string, colour Colour) Series {
	origin := Series{Name: name, Colour: colour}
	for _, s := range c.Growth {
		origin.Add(float64(s.Tick), s.OriginAbs)
	}
	return origin
}

func thresholdSeries(c *analysis.Comparison) Series {
	return Series{
		Name: fmt.Sprintf("visible beyond %g", c.Threshold), Style: Dashed, Colour: Black,
		X: tickAxis(c).Include, Y: Values{c.Threshold, c.Threshold},
	}
}

func distanceAxis(c *analysis.Comparison) Axis {
	return Axis{Label: "absolute distance (" + unit(c) + ")", Log: true}
}

// explainIfFlat covers differences that have no size to put on a log axis.
func explainIfFlat(p *Panel, c *analysis.Comparison) {
	x, _ := p.dataSpans()
	if x == emptySpan {
		p.Message = fmt.Sprintf("The differences in %s have no size: they are signs of zero, NaNs, infinities or missing %s.",
			strings.Join(c.MeasuredFields, ", "), words.Plural(c.Noun()))
	}
}

// fate says in a clause what became of the difference.
func fate(c *analysis.Comparison) string {
	switch {
	case firstNonFinite(c) >= 0 && c.PairVisibleTick.OK:
		return fmt.Sprintf("The difference shows %s tick %v, and some values are not finite", at(c), c.PairVisibleTick)
	case c.PairVisibleTick.OK && c.PairReconvergedTick.OK:
		return fmt.Sprintf("The difference shows %s tick %v and is gone from tick %v", at(c), c.PairVisibleTick, c.PairReconvergedTick)
	case c.PairVisibleTick.OK:
		return fmt.Sprintf("The difference shows %s tick %v", at(c), c.PairVisibleTick)
	case c.PairReconvergedTick.OK:
		return fmt.Sprintf("The difference is absorbed at tick %v", c.PairReconvergedTick)
	}
	return fmt.Sprintf("The difference does not show by tick %d", c.Final.Tick)
}

func fateMarks(c *analysis.Comparison) (marks []Mark) {
	if t := c.FirstDivergentTick; t != c.FirstComparedTick && t != c.PairVisibleTick {
		marks = append(marks, Mark{float64(t.N), fmt.Sprintf("split at %v", t)})
	}
	if t := c.PairVisibleTick; t.OK {
		marks = append(marks, Mark{float64(t.N), fmt.Sprintf("first %s visible %s %v", c.Noun(), at(c), t)})
	}
	if i := firstNonFinite(c); i >= 0 {
		marks = append(marks, Mark{float64(c.Growth[i].Tick), "not finite"})
	} else if t := c.PairReconvergedTick; t.OK {
		marks = append(marks, Mark{float64(t.N), fmt.Sprintf("absorbed at %v", t)})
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
