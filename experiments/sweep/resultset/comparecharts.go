package resultset

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

var (
	beforeLook = chart.Series{Name: "before", Colour: chart.Vermillion, Dash: chart.LongDash}
	afterLook  = chart.Series{Name: "after", Colour: chart.Blue, Dash: chart.Solid}
)

// chart draws metric i before and after, under the clause that the headline has for it.
func (c *Comparison) chart(i int) chart.Chart {
	m, groups := c.metrics[i], c.Groups[:min(len(c.Groups), reportPanels)]
	var figure chart.Chart
	if m.Tick {
		figure = survivalBeforeAndAfter(groups, m)
	} else {
		figure = mediansBeforeAndAfter(groups, i, m)
	}
	figure.Name, figure.Title = m.Name, m.title()+", before and after"
	if clause := c.change(i); clause != "" && c.Conclusive {
		figure.Title = "After the change, " + clause
	} else if finding := c.Groups[0].Changes[i].Finding; c.Conclusive && c.allFind(i, finding) {
		figure.Title += ": " + string(finding)
	}
	if len(groups) < len(c.Groups) {
		figure.Subtitle += fmt.Sprintf(" These are the first %d of %s.", len(groups), words.Count(len(c.Groups), "group"))
	}
	return figure
}

// allFind reports whether every group has one finding for metric i.
func (c *Comparison) allFind(i int, finding Finding) bool {
	return !slices.ContainsFunc(c.Groups, func(g GroupChange) bool { return g.Changes[i].Finding != finding })
}

func survivalBeforeAndAfter(groups []GroupChange, m metric) chart.Chart {
	figure := chart.Chart{Subtitle: m.survivalSubtitle(), Across: true}
	steps := func(look chart.Series, rows []Row) chart.Series {
		ticks := sampleOf(rows, m)
		return survival(look, ticks, latest(rows, m, ticks))
	}
	for _, g := range groups {
		figure.Panels = append(figure.Panels, survivalPanel(m, g.Params.String(), steps(beforeLook, g.before), steps(afterLook, g.after)))
	}
	return figure
}

func mediansBeforeAndAfter(groups []GroupChange, i int, m metric) chart.Chart {
	p := chart.Panel{Y: chart.Axis{Label: m.axisLabel()}}
	left, right := beforeLook, afterLook
	left.Nudge, right.Nudge = -nudge/2, nudge/2
	before, after := newIntervals(left), newIntervals(right)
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
