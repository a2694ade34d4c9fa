package resultset

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

// MetricChart draws a metric's median with its interval, or its share of ones, against the parameter X.
func (s Selection) MetricChart(p Plot) (chart.Chart, error) {
	a, err := s.arrange(p, mostColours, p.X)
	if err != nil {
		return chart.Chart{}, err
	}
	const leastGap = 0.02
	d := dotPlot{metric: a.metric, x: scaleOf(a.axes[0], leastGap), single: true}
	c := a.draw(a.metric.Name+"-by-"+d.x.Label, d.panel)
	shareY(c.Panels)
	title, subtitle := d.caption()
	c.Title, c.Subtitle = title, c.Subtitle+subtitle+a.metric.caveat()
	return c, nil
}

// dotPlot gathers what the caption says of all panels.
type dotPlot struct {
	metric  metric
	x       scale
	dots    extremes
	single  bool // each dot is one job
	hasBars bool
}

// axisLabel says what [Estimate.middleValue] is.
func (m metric) axisLabel() string {
	if m.isFlag() {
		return "share of jobs with " + words.Spaced(m.Name)
	}
	return words.Spaced(m.Name)
}

// middleValue returns the median, or the share of ones.
func (e Estimate) middleValue() float64 {
	if e.Ones != nil {
		return float64(e.share())
	}
	return float64(e.Median)
}

// nudge is how far apart the bars of one place stand, as in [chart.Series].
const nudge = 7

// intervals is some estimates as dots, each on the bar of its interval.
type intervals struct{ dots, bars chart.Series }

func newIntervals(look chart.Series) *intervals {
	v := &intervals{look, look}
	v.dots.Style, v.bars.Style = chart.Dots, chart.Links
	return v
}

func (v *intervals) add(x float64, e Estimate) {
	v.dots.Add(x, e.middleValue())
	if isFinite(float64(e.Low)) && isFinite(float64(e.High)) {
		v.bars.AddSpan(x, float64(e.Low), x, float64(e.High))
	}
}

func (v *intervals) series() []chart.Series {
	if len(v.bars.X) == 0 { // or the legend would show one
		return []chart.Series{v.dots}
	}
	return []chart.Series{v.bars, v.dots}
}

func (d *dotPlot) panel(lines []line) chart.Panel {
	const mostDots = 2000
	p := chart.Panel{X: d.x.Axis, Y: chart.Axis{Label: d.metric.axisLabel()}, Message: "At least half of the jobs have no value."}
	for _, l := range lines {
		l.look.Nudge = (float64(l.index) - float64(l.of-1)/2) * nudge
		trend, estimates := l.look, newIntervals(l.look)
		points := l.split([]string{d.x.Label})
		for k := 0; k < len(points); k += len(points)/mostDots + 1 {
			e := estimateOf(nil, points[k].Rows, d.metric)
			estimates.add(d.x.places[d.x.index(points[k].Rows[0])], e)
			if isFinite(e.middleValue()) {
				d.dots, p.Message = append(d.dots, e.middleValue()), ""
			}
			d.single = d.single && e.Jobs <= 1
		}
		d.hasBars = d.hasBars || len(estimates.bars.X) > 0
		p.Series = append(p.Series, estimates.series()...)
		if d.x.Names == nil {
			trend.X, trend.Y, p.X.Include = estimates.dots.X, estimates.dots.Y, d.x.places
			p.Series = append(p.Series, trend)
		}
	}
	return p
}

func (d *dotPlot) caption() (title, subtitle string) {
	subject := d.metric.title() + " by " + d.x.Label
	switch {
	case len(d.dots) == 0:
		return fmt.Sprintf("%s has no median for any %s", d.metric.title(), d.x.Label), ""
	case d.metric.isFlag():
		return fmt.Sprintf("%s: its share of ones is %s", subject, d.metric.between(d.dots)), "Bars are 95% intervals."
	case d.single:
		return fmt.Sprintf("%s: the values are %s", subject, d.metric.between(d.dots)), "Each dot is one job. One that has no value has no dot."
	}
	subtitle = "Where at least half of the jobs did not reach it, there is no median and no dot."
	if d.hasBars {
		subtitle += " Bars are 95% intervals, where both ends were reached."
	} else {
		subtitle += " There are no intervals, which need six jobs that have a value."
	}
	return fmt.Sprintf("%s: the median is %s", subject, d.metric.between(d.dots)), subtitle
}
