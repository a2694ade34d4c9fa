package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
	for _, tick := range ticks {
		chart.Panels = append(chart.Panels, histogramAt(c, tick))
		u := statsAt(c, tick).ULPs
		if u != nil && u.Max > 0 {
			medians = append(medians, fmt.Sprintf("%s ULP at %s", words.Number(float64(u.Median)), c.Clock.Name(tick)))
		}
	}
	shareHistogramAxes(chart.Panels)
	chart.Frames = histogramFrames(c)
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

// statsAt returns the zero value for a tick that was not kept.
func statsAt(c *analysis.Comparison, tick int64) analysis.TickStats {
	i, found := slices.BinarySearchFunc(c.Growth, tick, func(s analysis.TickStats, tick int64) int { return cmp.Compare(s.Tick, tick) })
	if !found {
		return analysis.TickStats{Tick: -1}
	}
	return c.Growth[i]
}

func histogramAt(c *analysis.Comparison, tick int64) Panel {
	p, s := Panel{Title: heading(c, tick)}, statsAt(c, tick)
	switch {
	case s.Tick != tick:
		p.Message = whyNothingAt(c, tick)
	case s.ULPs == nil || s.ULPs.Max == 0:
		p.Message = "No value is any ULPs away from its twin."
	default:
		p.Title += ": " + words.Count(s.Values, "value")
		if s.ULPs.Histogram[0] > 0 {
			p.Title += fmt.Sprintf(", %d at 0 ULP", s.ULPs.Histogram[0])
		}
		counted := 0
		for _, n := range s.ULPs.Histogram {
			counted += n
		}
		if counted < s.Values {
			p.Title += fmt.Sprintf(", %d with no distance", s.Values-counted)
		}
		p.Series = []Series{ulpBars(s.ULPs.Histogram)}
	}
	return p
}

// shareHistogramAxes gives all panels one scale of distances.
func shareHistogramAxes(panels []Panel) {
	widest := 10.0
	for _, p := range panels {
		x, _ := p.dataSpans()
		widest = max(widest, x.hi)
	}
	for i := range panels {
		panels[i].X = Axis{Label: "distance (ULP)", Log: true, Include: Values{1, widest}}
		panels[i].Y = Axis{Label: "differing values (count)", Whole: true}
	}
}

// histogramFrames steps through the growth, and then more quickly to the end.
func histogramFrames(c *analysis.Comparison) (frames []Frame) {
	const inGrowth, afterIt = 16, 6
	ticks, end := growingTicks(c)
	if len(ticks) < 2 {
		return nil
	}
	var picks []int
	for i := range inGrowth + 1 {
		picks = append(picks, end*i/inGrowth)
	}
	for i := range afterIt {
		picks = append(picks, end+(len(ticks)-1-end)*(i+1)/afterIt)
	}
	var panels []Panel
	for _, i := range slices.Compact(picks) {
		title := fmt.Sprintf("The median is %s ULP at %s", words.Number(float64(statsAt(c, ticks[i]).ULPs.Median)), c.Clock.Name(ticks[i]))
		frames, panels = append(frames, Frame{Tick: ticks[i], Title: title}), append(panels, histogramAt(c, ticks[i]))
	}
	shareHistogramAxes(panels)
	for i := range frames {
		frames[i].Panels = panels[i : i+1 : i+1]
	}
	return frames
}

func ulpBars(histogram []int) Series {
	bars := Series{Style: Boxes, Colour: Blue}
	for k := 1; k < len(histogram); k++ {
		if histogram[k] > 0 {
			least, next := math.Ldexp(1, k-1), math.Ldexp(1, k)
			bars.AddSpan(least, 0, next, float64(histogram[k]))
			bars.Cover(Range{least, next - 1}, Range{0, float64(histogram[k])})
		}
	}
	return bars
}

// growingTicks returns the ticks that have ULP distances, and the index of the one at which the
// growth ends: that of the exponential fit, or else where the distance first reaches half its peak.
func growingTicks(c *analysis.Comparison) (ticks []int64, end int) {
	sized := slices.DeleteFunc(slices.Clone(c.Growth), func(s analysis.TickStats) bool { return s.ULPs == nil })
	peak := 0.0
	for _, s := range sized {
		ticks, peak = append(ticks, s.Tick), max(peak, s.MaxAbs)
	}
	end = slices.IndexFunc(sized, func(s analysis.TickStats) bool {
		return c.Doubling != nil && s.Tick >= c.Doubling.To || c.Doubling == nil && s.MaxAbs >= peak/2
	})
	if end < 3 { // nothing grew
		end = len(ticks) - 1
	}
	return ticks, end
}

// telling picks three ticks within the growth.
func telling(c *analysis.Comparison) (picked []int64) {
	ticks, end := growingTicks(c)
	if len(ticks) == 0 {
		return nil
	}
	return slices.Compact([]int64{ticks[end/2], ticks[end*3/4], ticks[end]})
}

func whyNothingAt(c *analysis.Comparison, tick int64) string {
	switch {
	case tick < c.FirstComparedTick.N || tick > c.LastComparedTick.N:
		return "The runs do not both have this " + c.Clock.Noun() + "."
	case tick < c.FirstDivergentTick.N:
		return "The runs have not split yet."
	}
	return "No state was kept at this " + c.Clock.Noun() + "."
}
