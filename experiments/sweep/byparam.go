package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis/chart"
)

// mostColours is the size of the palette.
const mostColours = 7

// againstParam draws a metric's median, or its share of ones, against a parameter. Unlike
// groups are never pooled: the other parameters get colours while those last, and then panels.
func (r *Results) againstParam(m metric, name string) chart.Chart {
	coloured, panelled := r.shareOut(slices.DeleteFunc(r.conditions(), func(other string) bool { return other == name }))
	counted := r.All().Filter(Row.counts)
	plot := dotPlot{metric: m, axis: r.plan.Axes[r.plan.axis(name)], lo: math.Inf(1), hi: math.Inf(-1), single: true}
	for _, line := range counted.split(coloured) {
		plot.lines = append(plot.lines, line.label())
	}
	panels := counted.split(panelled)
	c := chart.Chart{Name: m.Name + "-by-" + name, Across: true}
	for _, g := range panels[:min(len(panels), mostPanels)] {
		p := plot.panel(Selection{Rows: g.Rows, sweep: r}.split(coloured))
		p.Title = g.Params.String()
		c.Panels = append(c.Panels, p)
	}
	for i := range c.Panels {
		c.Panels[i].Y.Include = plot.span
	}
	c.Title, c.Subtitle = plot.caption()
	if len(panels) > mostPanels {
		c.Subtitle += fmt.Sprintf(" These are the first %d of %d panels.", mostPanels, len(panels))
	}
	return c
}

// shareOut gives colours to as many parameters as the palette can tell apart.
func (r *Results) shareOut(names []string) (coloured, panelled []string) {
	colours := 1
	for _, name := range names {
		values := len(r.plan.Axes[r.plan.axis(name)].Values)
		if colours*values <= mostColours {
			coloured, colours = append(coloured, name), colours*values
		} else {
			panelled = append(panelled, name)
		}
	}
	return coloured, panelled
}

// dotPlot gathers the panels of a metric against a parameter.
type dotPlot struct {
	metric metric
	axis   column
	lines  []string // the label of each colour

	lo, hi  float64      // of the dots so far
	span    chart.Values // of the dots and the bars
	single  bool         // each dot is one job
	hasBars bool
}

func (d *dotPlot) panel(lines Groups) chart.Panel {
	const mostDots = 2000
	p := chart.Panel{X: scaleOf(d.axis), Y: chart.Axis{Label: d.metric.Name}, Message: "Most jobs have no value."}
	if d.metric.isFlag() {
		p.Y.Label = "share of jobs with " + d.metric.Name + " = 1"
	}
	for _, line := range lines {
		i := slices.Index(d.lines, line.label())
		dots := chart.Series{Name: line.Params.String(), Style: chart.Dots, Colour: chart.Nth(i)}
		bars := chart.Series{Style: chart.Links, Colour: chart.Nth(i)}
		points := line.split([]string{d.axis.Name})
		for k := 0; k < len(points); k += len(points)/mostDots + 1 {
			value := points[k].Rows[0].key(d.axis.Name)
			x, _ := strconv.ParseFloat(value, 64) // only a scale of numbers keeps it
			if p.X.Names != nil {
				x = float64(slices.Index(p.X.Names, value)) + (float64(i)-float64(len(d.lines)-1)/2)/16
			}
			d.add(&dots, &bars, x, estimateOf(nil, points[k].Rows, d.metric))
		}
		if len(dots.X) > 0 {
			p.Message = ""
		}
		p.Series = append(p.Series, bars, dots)
	}
	return p
}

func (d *dotPlot) add(dots, bars *chart.Series, x float64, e Estimate) {
	y, low, high := float64(e.Median), float64(e.Low), float64(e.High)
	if e.Ones != nil {
		y = float64(e.share())
	}
	d.single = d.single && e.Jobs <= 1
	if isFinite(y) {
		dots.Add(x, y)
		d.lo, d.hi = min(d.lo, y), max(d.hi, y)
		d.include(y)
	}
	if isFinite(low) && isFinite(high) {
		bars.AddSpan(x, low, x, high)
		d.hasBars = true
		d.include(low, high)
	}
}

func (d *dotPlot) include(values ...float64) {
	values = append(values, d.span...)
	d.span = chart.Values{slices.Min(values), slices.Max(values)}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (d *dotPlot) caption() (title, subtitle string) {
	subject := d.metric.Name + " by " + d.axis.Name
	switch {
	case d.lo > d.hi:
		return fmt.Sprintf("%s has no median for any %s", d.metric.Name, d.axis.Name), ""
	case d.metric.isFlag():
		return fmt.Sprintf("%s: its share of ones is %s", subject, between(d.lo, d.hi)), "Bars are 95% intervals."
	case d.single:
		return fmt.Sprintf("%s: the values are %s", subject, between(d.lo, d.hi)), "Each dot is one job. One that has no value has no dot."
	}
	subtitle = "A median that was not reached has no dot."
	if d.hasBars {
		subtitle += " Bars are 95% intervals, where both ends were reached."
	}
	return fmt.Sprintf("%s: the medians shown are %s", subject, between(d.lo, d.hi)), subtitle
}

// scaleOf gives a few values a place each, and many numbers a scale.
func scaleOf(c column) chart.Axis {
	lo, errLo := strconv.ParseFloat(c.Values[0], 64)
	hi, errHi := strconv.ParseFloat(c.Values[len(c.Values)-1], 64)
	if errLo != nil || errHi != nil || len(c.Values) <= 8 {
		return chart.Axis{Label: c.Name, Names: c.Values}
	}
	return chart.Axis{Label: c.Name, Whole: c.Type == "int", Log: lo > 0 && hi > 100*lo}
}
