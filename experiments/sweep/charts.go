package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

const mostPanels = 12

// growthChart draws each group's median curve, in a band across its jobs. A
// difference that was absorbed counts as zero.
func growthChart(groups Groups) (c chart.Chart, ok bool) {
	c = chart.Chart{Name: "growth", Across: true}
	var ends []float64
	y, shortened, lacking := chart.Axis{Log: true}, false, 0
	for _, g := range groups[:min(len(groups), mostPanels)] {
		b := bandOf(g.Rows)
		if b.jobs == 0 {
			continue
		}
		p := chart.Panel{Title: g.label(), X: chart.Axis{Label: "tick", Whole: true}, Message: "The jobs have no tick in common."}
		y.Label, shortened, lacking = b.label, shortened || b.shortened, lacking+len(g.Rows)-b.jobs
		if len(b.ticks) > 0 {
			p.Message, ends = "", append(ends, b.median[len(b.median)-1])
			p.Series = []chart.Series{
				{Name: "10th to 90th percentile", Style: chart.Band, X: b.ticks, Y: b.low, Y2: b.high},
				{Name: "median", X: b.ticks, Y: b.median},
			}
		}
		drawn := slices.DeleteFunc(slices.Concat(b.low, b.high, y.Include), func(v float64) bool { return v <= 0 || math.IsInf(v, 0) })
		if len(drawn) > 0 {
			y.Include = chart.Values{slices.Min(drawn), slices.Max(drawn)}
		}
		c.Panels = append(c.Panels, p)
	}
	if len(ends) == 0 {
		return c, false
	}
	for i := range c.Panels {
		c.Panels[i].Y = y
	}
	c.Title = "At the last tick, the median distance between the two runs is " + between(slices.Min(ends), slices.Max(ends))
	c.Subtitle = "Over all jobs of each panel"
	if lacking > 0 {
		c.Subtitle += fmt.Sprintf(" but %d without distances", lacking)
	}
	if shortened {
		c.Subtitle += ", for the ticks that all of them span"
	}
	c.Subtitle += ". One whose difference was absorbed counts as zero."
	return c, true
}

func between(lo, hi float64) string {
	if lo == hi {
		return words.Number(lo)
	}
	return fmt.Sprintf("%s to %s", words.Number(lo), words.Number(hi))
}

// histograms draws a count of ticks for each group, on one scale.
func histograms(m metric, groups Groups) chart.Chart {
	const bins = 24
	groups = groups[:min(len(groups), mostPanels)]
	lo, hi, with, without := math.Inf(1), math.Inf(-1), 0, 0
	for _, g := range groups {
		s := sampleOf(g.Rows, m)
		with, without = with+s.with, without+s.without
		if s.with > 0 {
			lo, hi = min(lo, s.values[0]), max(hi, s.values[s.with-1])
		}
	}
	c := chart.Chart{Name: m.Name + "-histogram", Across: true, Title: fmt.Sprintf("%s is %s in %s, and not reached in %d", m.Name, between(lo, hi), words.Count(with, "job"), without)}
	if with == 0 {
		c.Title = m.Name + " is not reached in the jobs shown"
	}
	width := math.Ceil((hi - lo + 1) / bins)
	for _, g := range groups {
		s, bars := sampleOf(g.Rows, m), chart.Series{Style: chart.Boxes}
		for _, v := range s.values[:s.with] {
			if left := lo + math.Floor((v-lo)/width)*width - 0.5; len(bars.X) == 0 || bars.X[len(bars.X)-1] != left {
				bars.AddSpan(left, 0, left+width, 0)
			}
			bars.Y2[len(bars.X)-1]++
		}
		p := chart.Panel{Title: g.label(), X: chart.Axis{Label: "ticks", Whole: true, Include: chart.Values{lo - width, hi + width}}, Y: chart.Axis{Label: "jobs", Whole: true}, Series: []chart.Series{bars}}
		if s.without > 0 {
			p.X.Label = fmt.Sprintf("ticks; not reached in %d of %d", s.without, len(g.Rows))
		}
		if s.with+s.without == 0 {
			p.Message = "Unknown in every job"
		} else if s.with == 0 {
			p.Message = "Not reached in any job: " + cmp.Or(listOutcomes(g.Outcomes()), words.Count(s.without, "job"))
		}
		c.Panels = append(c.Panels, p)
	}
	return c
}
