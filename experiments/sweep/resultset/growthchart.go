package resultset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
)

// GrowthChart draws the median distance between each job's two runs, tick by tick, in a
// band from the 10th to the 90th percentile. A difference that was absorbed counts as zero.
func (s Selection) GrowthChart(p Plot) (chart.Chart, error) {
	a, err := s.arrange(p, mostColours)
	if err != nil {
		return chart.Chart{}, err
	}
	g := growthPlot{ulps: p.ULPs, x: s.sweep.clockAxis()}
	c := a.draw("growth", g.panel)
	if len(g.ends) == 0 {
		return c, errors.New("the jobs have no distances to draw, or none at a tick that they share")
	}
	shareY(c.Panels)
	c.Title = fmt.Sprintf("By %s %v, the median distance between the two runs is %v", s.sweep.clock.Noun(), Number(g.lastTicks[0]), g.ends)
	if slices.Min(g.lastTicks) < slices.Max(g.lastTicks) {
		c.Title = fmt.Sprintf("Where its line ends, the median distance between the two runs is %v", g.ends)
	}
	c.Subtitle += "Lines are medians over the jobs, and bands hold the middle 80% of them"
	if g.lacking > 0 {
		c.Subtitle += fmt.Sprintf(", less %d without distances", g.lacking)
	}
	if g.shortened {
		c.Subtitle += ", as far as all of them go"
	}
	c.Subtitle += ". A gap is a distance of zero."
	return c, nil
}

// growthPlot gathers what the caption says of all panels.
type growthPlot struct {
	ulps            bool
	x               chart.Axis
	ends, lastTicks extremes
	lacking         int // jobs
	shortened       bool
}

func (g *growthPlot) panel(lines []line) chart.Panel {
	p := chart.Panel{X: g.x, Y: chart.Axis{Log: true}, Message: "The jobs have no distances at a tick that they share."}
	var medians []chart.Series // drawn over all bands
	for _, l := range lines {
		b := bandOf(l.Rows, g.ulps)
		g.shortened, g.lacking = g.shortened || b.shortened, g.lacking+len(l.Rows)-b.jobs
		if len(b.ticks) == 0 {
			continue
		}
		last := len(b.ticks) - 1
		g.ends, g.lastTicks = append(g.ends, b.median[last]), append(g.lastTicks, b.ticks[last])
		median, spread := l.look, l.look
		median.Name, median.X, median.Y = cmp.Or(median.Name, "median"), b.ticks, b.median
		spread.Name, spread.Style = cmp.Or(spread.Name, "10th to 90th percentile"), chart.Band
		spread.X, spread.Y, spread.Y2 = b.ticks, b.low, b.high
		p.Series, medians = append(p.Series, spread), append(medians, median)
		p.Y.Label, p.X.Include = b.label, append(p.X.Include, b.ticks[0], b.ticks[last])
		if slices.Max(b.high) > 0 {
			p.Message = ""
		} else if p.Message != "" {
			p.Message = "The distance is zero at every tick."
		}
	}
	p.Series = append(p.Series, medians...)
	return p
}
