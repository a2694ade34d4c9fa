package resultset

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

var (
	beforeLook = chart.Series{Name: "before", Colour: chart.Vermillion, Dash: chart.LongDash, Nudge: -nudge / 2}
	afterLook  = chart.Series{Name: "after", Colour: chart.Blue, Dash: chart.Solid, Nudge: nudge / 2}
)

// chart draws metric i before and after, under the clause that the headline has for it.
func (c *Comparison) chart(i int) chart.Chart {
	m, groups := c.metrics[i], c.Groups[:min(len(c.Groups), reportPanels)]
	figure := mediansBeforeAndAfter(groups, i, m)
	if m.Tick {
		figure = survivalBeforeAndAfter(groups, m)
	}
	figure.Name, figure.Title = m.Name, m.title()+", before and after"
	if clause := c.change(i); clause != "" && c.Conclusive {
		figure.Title = "After the change, " + clause
	} else if c.Conclusive {
		figure.Title += ": " + string(Unclear)
	}
	if len(groups) < len(c.Groups) {
		figure.Subtitle += fmt.Sprintf(" These are the first %d of %s.", len(groups), words.Count(len(c.Groups), "group"))
	}
	return figure
}

func survivalBeforeAndAfter(groups []GroupChange, m metric) chart.Chart {
	figure := chart.Chart{Subtitle: "A line that ends above zero has jobs in which that did not happen within the run." + m.caveat(), Across: true}
	steps := func(look chart.Series, rows []Row) chart.Series {
		ticks := sampleOf(rows, m)
		look.Nudge = 0
		return survival(look, ticks, latest(rows, m, ticks))
	}
	for _, g := range groups {
		figure.Panels = append(figure.Panels, survivalPanel(m, g.Params.String(), steps(beforeLook, g.before), steps(afterLook, g.after)))
	}
	return figure
}

func mediansBeforeAndAfter(groups []GroupChange, i int, m metric) chart.Chart {
	p := chart.Panel{Y: chart.Axis{Label: m.axisLabel()}}
	before, after := newIntervals(beforeLook), newIntervals(afterLook)
	for place, g := range groups {
		p.X.Names = append(p.X.Names, labelOf(g.Params))
		before.add(float64(place), g.Changes[i].Before)
		after.add(float64(place), g.Changes[i].After)
	}
	p.Series = append(before.series(), after.series()...)
	dots := "medians"
	if m.isFlag() {
		dots = "shares"
	}
	return chart.Chart{Subtitle: "Dots are " + dots + " over the jobs, and bars their 95% intervals.", Panels: []chart.Panel{p}}
}
