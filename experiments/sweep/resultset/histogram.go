package resultset

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

// histograms draws a count of ticks for each group, on one scale.
func (r *Results) histograms(m metric, groups Groups) chart.Chart {
	const bins = 24
	groups = groups[:min(len(groups), reportPanels/2)]
	lo, hi, with, without := math.Inf(1), math.Inf(-1), 0, 0
	for _, g := range groups {
		s := sampleOf(g.Rows, m)
		with, without = with+s.with, without+s.without
		if s.with > 0 {
			lo, hi = min(lo, s.values[0]), max(hi, s.values[s.with-1])
		}
	}
	c := chart.Chart{Name: m.Name + "-histogram", Across: true, Title: fmt.Sprintf("%s is %s in %s, and not reached in %d", m.title(), m.between([]float64{lo, hi}), words.Count(with, "job"), without)}
	if with == 0 {
		c.Title = m.title() + " is not reached in the jobs shown"
	}
	c.Subtitle = strings.TrimSpace(m.caveat())
	x, tick := chart.Axis{Label: "ticks", Whole: true}, 1.0
	if m.Time {
		x, tick = chart.ClockAxis(r.clock), r.clock.Value(1)
	}
	width := math.Ceil(math.Round((hi-lo)/tick+1)/bins) * tick
	x.Include = chart.Values{lo - width, hi + width}
	for _, g := range groups {
		s, bars := sampleOf(g.Rows, m), chart.Series{Style: chart.Boxes}
		for _, v := range s.values[:s.with] {
			left := lo + math.Floor((v-lo+tick/2)/width)*width - tick/2
			if len(bars.X) == 0 || bars.X[len(bars.X)-1] != left {
				bars.AddBar(chart.Range{left, left + width}, v)
			}
			bars.Count(v, 1)
		}
		p := chart.Panel{Title: g.Params.String(), X: x, Y: chart.Axis{Label: "jobs", Whole: true}, Series: []chart.Series{bars}}
		if s.without > 0 {
			p.X.Label += fmt.Sprintf("; not reached in %d of %d", s.without, len(g.Rows))
		}
		switch {
		case s.with > 0:
		case s.without == 0:
			p.Message = "Unknown in every job"
		case s.unknown > 0:
			p.Message = fmt.Sprintf("Not reached in %s, and unknown in %d", words.Count(s.without, "job"), s.unknown)
		default:
			p.Message = "Not reached in any job: " + cmp.Or(listOutcomes(g.Outcomes()), words.Count(s.without, "job"))
		}
		c.Panels = append(c.Panels, p)
	}
	return c
}
