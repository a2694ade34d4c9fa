package chart

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// FirstDivergence charts the tick at which each entity first differs.
func FirstDivergence(c *analysis.Comparison) Chart {
	const mostBars = 100
	chart, ok := begin(c, "first-divergence")
	if !ok {
		return chart
	}
	if len(c.Onsets) == 0 {
		chart.Title = fmt.Sprintf("No %s differs in %s", c.Noun(), words.Some(c.MeasuredFields))
		chart.Panels = []Panel{{Message: "Of the measured values, only those of the whole world differ."}}
		return chart
	}
	first, last := c.Onsets[0].Tick, c.Onsets[len(c.Onsets)-1].Tick
	width := int64(max(roundStep(float64(last-first+1)/mostBars), 1))
	tick := c.Clock.Value(1) // on the axis
	bars, total := Series{Style: Boxes, Colour: Blue}, 0
	for _, o := range c.Onsets {
		left := (float64(o.Tick-o.Tick%width) - 0.5) * tick
		if n := len(bars.X); n == 0 || bars.X[n-1] != left {
			bars.AddBar(Range{left, left + c.Clock.Value(width)}, c.Clock.Value(o.Tick))
		}
		bars.Count(c.Clock.Value(o.Tick), float64(o.Entities))
		total += o.Entities
	}
	half, seen := 0, c.Onsets[0].Entities
	for ; 2*seen < total; seen += c.Onsets[half].Entities {
		half++
	}
	all := words.Count(max(c.Final.Entities, total), c.Noun())
	x := tickAxis(c)
	p := Panel{X: x, Y: Axis{Label: fmt.Sprintf("%s per %s", words.Plural(c.Noun()), strings.TrimPrefix(c.Lapse(float64(width)), "1 ")), Whole: true}, Series: []Series{bars}}
	// Show the onsets, with some room, not a long run's empty rest.
	room := max((last-first)/10, 5)
	p.X.Include = Values{max(x.Include[0], c.Clock.Value(first-room)), min(x.Include[1], c.Clock.Value(last+room))}
	p.X.Label = x.Label + " of the first difference seen"
	chart.Title = fmt.Sprintf("By %s the difference in %s has reached %d of %s", c.Clock.Name(last), words.Some(c.MeasuredFields), total, all)
	if first < last {
		chart.Title += ", at least half of those by " + c.Clock.Name(c.Onsets[half].Tick)
		p.Marks = []Mark{markAt(c, c.Onsets[half].Tick, "at least half by")}
	}
	chart.Panels = []Panel{p}
	return chart
}
