package chart

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// Snapshots charts two worlds overlaid, at the ticks of the comparison's
// snapshots. Entities that differ visibly are in colour.
func Snapshots(c *analysis.Comparison) Chart {
	chart, ok := begin(c, "snapshot")
	if !ok {
		return chart
	}
	if len(c.Snapshots) == 0 {
		chart.Title = "There is no snapshot of the two worlds"
		chart.Panels = []Panel{{Message: "A snapshot needs two measured fields, and a tick with state after the runs split."}}
		return chart
	}
	names := shortNames(c)
	x, y := emptySpan, emptySpan
	for _, s := range c.Snapshots {
		both := Series{Name: fmt.Sprintf("both, within %g", c.Threshold), Style: Dots, Colour: Grey}
		a := Series{Name: names[c.Pair[0]], Style: Dots, Colour: Blue}
		b := Series{Name: names[c.Pair[1]], Style: Rings, Colour: Vermillion}
		for _, p := range s.Points {
			if p.Visible {
				a.Add(p.A[0], p.A[1])
				b.Add(p.B[0], p.B[1])
			} else {
				both.Add(p.A[0], p.A[1])
			}
		}
		p := Panel{Title: fmt.Sprintf("Tick %d: %d apart", s.Tick, s.Visible), Series: []Series{both, a, b}}
		px, py := p.dataSpans()
		x, y = span{min(x.lo, px.lo), max(x.hi, px.hi)}, span{min(y.lo, py.lo), max(y.hi, py.hi)}
		chart.Panels = append(chart.Panels, p)
	}
	last := c.Snapshots[len(c.Snapshots)-1]
	for i := range chart.Panels {
		chart.Panels[i].X = Axis{Label: fmt.Sprintf("%s (%s)", last.Axes[0], unit(c)), Include: Values{x.lo, x.hi}}
		chart.Panels[i].Y = Axis{Label: fmt.Sprintf("%s (%s)", last.Axes[1], unit(c)), Include: Values{y.lo, y.hi}}
	}
	for i, tick := range slices.Compact(slices.Sorted(slices.Values(c.At))) {
		if !slices.ContainsFunc(c.Snapshots, func(s analysis.Snapshot) bool { return s.Tick == tick }) {
			chart.Panels = slices.Insert(chart.Panels, i, Panel{Title: fmt.Sprintf("Tick %d", tick), Message: whyNothingAt(c, tick)})
		}
	}
	chart.Across = true
	chart.Title = fmt.Sprintf("At tick %d the worlds differ visibly in %d of %s", last.Tick, last.Visible, words.Count(last.Entities, c.Noun()))
	if slices.ContainsFunc(c.Snapshots, func(s analysis.Snapshot) bool { return s.Partial }) {
		chart.Subtitle += "; values that are not finite, and " + words.Plural(c.Noun()) + " that only one run has, are counted but not drawn"
	}
	if last.Sample {
		chart.Subtitle += fmt.Sprintf("; a sample of about %s is drawn", words.Count(len(last.Points), c.Noun()))
	}
	return chart
}
