package chart

import (
	"fmt"
	"slices"
	"sort"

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
	x, y := worldAxes(c)
	for _, s := range c.Snapshots {
		chart.Panels = append(chart.Panels, world(c, s, x, y))
	}
	for _, s := range c.Film {
		chart.Frames = append(chart.Frames, Frame{s.Tick, worldTitle(c, s), []Panel{world(c, s, x, y)}})
	}
	last := c.Snapshots[len(c.Snapshots)-1]
	for i, tick := range slices.Compact(slices.Sorted(slices.Values(c.At))) {
		if !slices.ContainsFunc(c.Snapshots, func(s analysis.Snapshot) bool { return s.Tick == tick }) {
			chart.Panels = slices.Insert(chart.Panels, i, Panel{Title: heading(c, tick), Message: whyNothingAt(c, tick)})
		}
	}
	chart.Across = true
	chart.Title = worldTitle(c, last)
	if slices.ContainsFunc(c.Snapshots, func(s analysis.Snapshot) bool { return s.Partial }) {
		chart.Subtitle += "; values that are not finite, and " + words.Plural(c.Noun()) + " that only one run has, are counted but not drawn"
	}
	if last.Sample {
		chart.Subtitle += fmt.Sprintf("; a sample of about %s is drawn", words.Count(len(last.Points), c.Noun()))
	}
	return chart
}

func worldTitle(c *analysis.Comparison, s analysis.Snapshot) string {
	return fmt.Sprintf("At %s the worlds differ visibly in %d of %s", c.Clock.Name(s.Tick), s.Visible, words.Count(s.Entities, c.Noun()))
}

// worldAxes returns axes that hold every picture, so that none jumps.
func worldAxes(c *analysis.Comparison) (x, y Axis) {
	spans := [2]span{emptySpan, emptySpan}
	for _, s := range slices.Concat(c.Snapshots, c.Film) {
		for _, p := range s.Points {
			for i := range spans {
				spans[i].add(p.A[i])
				spans[i].add(p.B[i])
			}
		}
	}
	axis := func(i int) Axis {
		return Axis{Label: fmt.Sprintf("%s (%s)", c.Snapshots[0].Axes[i], unit(c)), Include: Values{spans[i].lo, spans[i].hi}}
	}
	return axis(0), axis(1)
}

func world(c *analysis.Comparison, s analysis.Snapshot, x, y Axis) Panel {
	names := shortNames(c)
	both := Series{Name: "both, within " + c.ThresholdText(), Style: Dots, Colour: Grey}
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
	return Panel{Title: fmt.Sprintf("%s: %s apart", heading(c, s.Tick), words.Count(s.Visible, c.Noun())), X: x, Y: y, Series: []Series{both, a, b}}
}

// AnimationFrames is what to give as analysis.Options.Frames for a smooth [Animation].
const AnimationFrames = 50

// Animation charts the two worlds beside the growth of their distance, with a frame for
// each picture of the comparison's film. Save it as a GIF. As a still it is the last frame.
func Animation(c *analysis.Comparison) Chart {
	chart := Snapshots(c)
	chart.Name = "animation"
	if !hasDistances(c) {
		return chart
	}
	if len(chart.Frames) == 0 { // with one measured field there is no world to draw
		for i := 0; i < len(c.Growth); i += len(c.Growth)/(2*AnimationFrames) + 1 {
			chart.Frames = append(chart.Frames, Frame{Tick: c.Growth[i].Tick})
		}
	}
	largest := largestDistance(c)
	largest.Name, largest.Colour = "largest distance", Orange
	for i, f := range chart.Frames {
		now := Series{Style: Dots, Colour: Orange}
		now.Add(c.Clock.Value(f.Tick), largest.Y.at(min(sort.SearchFloat64s(largest.X, c.Clock.Value(f.Tick)), len(largest.X)-1)))
		growth := Panel{
			Title: "How far apart they are", X: tickAxis(c), Y: distanceAxis(c),
			Series: []Series{largest, thresholdSeries(c), now}, Marks: []Mark{markAt(c, f.Tick, c.Clock.Noun())},
		}
		chart.Frames[i] = Frame{Tick: f.Tick, Panels: append(f.Panels, growth)}
	}
	chart.Title, chart.Panels = fate(c), slices.Clone(chart.Frames[len(chart.Frames)-1].Panels)
	return chart
}
