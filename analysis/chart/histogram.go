package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/internal/words"
)

// ULPHistogram charts the spread of ULP distances at the ticks of the
// comparison's Options.At. With none, it picks three that span the growth.
func ULPHistogram(c *analysis.Comparison) Chart {
	chart, ok := begin(c, "ulp-histogram")
	if !ok {
		return chart
	}
	ticks := c.At
	if len(ticks) == 0 {
		ticks = telling(c)
	}
	var medians []string
	widest := 10.0
	for _, tick := range ticks {
		p := Panel{Title: fmt.Sprintf("Tick %d", tick)}
		if i := slices.IndexFunc(c.Growth, func(s analysis.TickStats) bool { return s.Tick == tick }); i < 0 {
			p.Message = whyNothingAt(c, tick)
		} else if u := c.Growth[i].ULPs; u == nil || u.Max == 0 {
			p.Message = "No value is any ULPs away from its twin."
		} else {
			p.Title += ": " + words.Count(c.Growth[i].Values, "value")
			if n := u.Histogram[0]; n > 0 {
				p.Title += fmt.Sprintf(", %d at 0 ULP", n)
			}
			p.Series, widest = []Series{ulpBars(u.Histogram)}, max(widest, 2*float64(u.Max))
			medians = append(medians, fmt.Sprintf("%s ULP at tick %d", words.Number(float64(u.Median)), tick))
		}
		chart.Panels = append(chart.Panels, p)
	}
	for i := range chart.Panels {
		chart.Panels[i].X = Axis{Label: "distance (ULP)", Log: true, Include: Values{1, widest}}
		chart.Panels[i].Y = Axis{Label: "differing values (count)", Whole: true}
	}
	chart.Across = len(ticks) > 1
	switch len(medians) {
	case 0:
		chart.Title = "There are no ULP distances to count"
	case 1:
		chart.Title = "The median is " + medians[0]
	default:
		chart.Title = fmt.Sprintf("The median is %s and %s", medians[0], medians[len(medians)-1])
	}
	return chart
}

func ulpBars(histogram []int) Series {
	bars := Series{Style: Boxes, Colour: Blue}
	for k := 1; k < len(histogram); k++ {
		if histogram[k] > 0 {
			bars.AddSpan(math.Ldexp(1, k-1), 0, math.Ldexp(1, k), float64(histogram[k]))
		}
	}
	return bars
}

// telling picks ticks before, around and after the difference shows, or else
// thirds of the way.
func telling(c *analysis.Comparison) (ticks []int64) {
	sized := slices.DeleteFunc(slices.Clone(c.Growth), func(s analysis.TickStats) bool { return s.ULPs == nil })
	last := len(sized) - 1
	picks := []int{last / 3, last * 2 / 3, last}
	if shows := slices.IndexFunc(sized, func(s analysis.TickStats) bool { return s.Visible > 0 }); shows > 0 && shows < last/2 {
		picks = []int{shows, shows * 3 / 2, last}
	}
	for _, i := range slices.Compact(picks) {
		if last >= 0 {
			ticks = append(ticks, sized[i].Tick)
		}
	}
	return ticks
}

func whyNothingAt(c *analysis.Comparison, tick int64) string {
	switch {
	case tick < c.FirstComparedTick.N || tick > c.LastComparedTick.N:
		return "The runs do not both have this tick."
	case tick < c.FirstDivergentTick.N:
		return "The runs have not split yet."
	}
	return "No state was kept at this tick."
}

// FirstDivergence charts the tick at which each entity first differs.
func FirstDivergence(c *analysis.Comparison) Chart {
	const mostBars = 100
	chart, ok := begin(c, "first-divergence")
	if !ok {
		return chart
	}
	if len(c.Onsets) == 0 {
		chart.Title = fmt.Sprintf("No %s differs in %s", c.Noun(), words.List(c.MeasuredFields))
		chart.Panels = []Panel{{Message: "Of the measured values, only those of the whole world differ."}}
		return chart
	}
	first, last := c.Onsets[0].Tick, c.Onsets[len(c.Onsets)-1].Tick
	width := int64(max(roundStep(float64(last-first+1)/mostBars), 1))
	bars, total := Series{Style: Boxes, Colour: Blue}, 0
	for _, o := range c.Onsets {
		left := float64(o.Tick-o.Tick%width) - 0.5
		if n := len(bars.X); n == 0 || bars.X[n-1] != left {
			bars.AddSpan(left, 0, left+float64(width), 0)
		}
		bars.Y2[len(bars.X)-1] += float64(o.Entities)
		total += o.Entities
	}
	half, seen := 0, c.Onsets[0].Entities
	for ; 2*seen < total; seen += c.Onsets[half].Entities {
		half++
	}
	all := words.Count(max(c.Final.Entities, total), c.Noun())
	x := tickAxis(c)
	p := Panel{X: x, Y: Axis{Label: fmt.Sprintf("%s per %s", words.Plural(c.Noun()), strings.TrimPrefix(words.Count(width, "tick"), "1 ")), Whole: true}, Series: []Series{bars}}
	// Show the onsets, with some room, not a long run's empty rest.
	room := float64(max((last-first)/10, 5))
	p.X.Include = Values{max(x.Include[0], float64(first)-room), min(x.Include[1], float64(last)+room)}
	p.X.Label = "first divergent " + x.Label
	chart.Title = fmt.Sprintf("From tick %d the difference reaches %d of %s", first, total, all)
	if first < last {
		chart.Title += fmt.Sprintf(", half of those by tick %d", c.Onsets[half].Tick)
		p.Marks = []Mark{{float64(c.Onsets[half].Tick), fmt.Sprintf("half by %d", c.Onsets[half].Tick)}}
	}
	chart.Panels = []Panel{p}
	return chart
}
