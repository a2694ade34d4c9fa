package resultset

import (
	"cmp"
	"fmt"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

// SurvivalChart draws, tick by tick, the share of jobs in which a metric's event has not yet
// happened: by default, whose runs are not yet visibly apart. One in which it never does counts for as long as it ran.
func (s Selection) SurvivalChart(p Plot) (chart.Chart, error) {
	a, err := s.arrange(p, mostColours)
	if err != nil {
		return chart.Chart{}, err
	}
	all := sampleOf(a.jobs.Rows, a.metric)
	if !a.metric.Tick || len(all.values) == 0 {
		return chart.Chart{}, fmt.Errorf("this chart needs the tick of an event that the jobs measured, which %s is not; choose another metric, such as %s", cmp.Or(a.metric.Name, "the metric"), twin.FirstDivergentTick)
	}
	c := a.draw(a.metric.Name+"-survival", func(lines []line) chart.Panel {
		panel := survivalPanel(a.metric, "")
		panel.X = s.sweep.eventAxis(a.metric)
		for _, l := range lines {
			ticks := sampleOf(l.Rows, a.metric)
			panel.Series = append(panel.Series, survival(l.look, ticks, latest(l.Rows, a.metric, ticks)))
		}
		return panel
	})
	jobs := words.Count(len(all.values), "job")
	c.Title = fmt.Sprintf("%s is reached in %d of %s", a.metric.title(), all.with, jobs)
	if a.metric.isVisibility() {
		c.Title = fmt.Sprintf("The two runs come visibly apart in %d of %s", all.with, jobs)
	}
	c.Subtitle += a.metric.survivalSubtitle()
	if all.isCensored() {
		c.Subtitle += " A job that ended early counts for as long as it ran (Kaplan and Meier)."
	}
	if all.unknown > 0 {
		c.Subtitle += fmt.Sprintf(" It is unknown in %s, which are left out.", words.Count(all.unknown, "other job"))
	}
	return c, nil
}

func (m metric) survivalSubtitle() string {
	return "A line that ends above zero has jobs in which that did not happen within the run." + m.caveat()
}

// survival gives an empty line the share of jobs in which an event has not happened by each tick, up to some end.
func survival(line chart.Series, s sample, end float64) chart.Series {
	line.Steps = true
	if len(s.values) == 0 {
		return line
	}
	if s.values[0] > 0 {
		line.Add(0, 1)
	}
	for _, step := range s.kaplanMeier() {
		line.Add(step.tick, step.share)
	}
	if last := len(line.X) - 1; line.X[last] < end {
		line.Add(end, line.Y[last])
	}
	return line
}

// latest returns how far some jobs are known to have got, on the scale of a metric.
func latest(rows []Row, m metric, s sample) (last float64) {
	if s.with > 0 {
		last = s.values[s.with-1]
	}
	for _, row := range rows {
		if end := row.end(m); end > last {
			last = end
		}
	}
	return last
}

func survivalPanel(m metric, title string, lines ...chart.Series) chart.Panel {
	label := "share of jobs that have not reached it"
	switch {
	case m.isVisibility():
		label = "share of jobs not yet visibly apart"
	case m.isSplit():
		label = "share of jobs whose runs still agree"
	}
	return chart.Panel{
		Title: title, Series: lines,
		X: chart.Axis{Label: m.noun(), Whole: !m.Time}, Y: chart.Axis{Label: label, Include: chart.Values{0, 1}},
	}
}
