package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

const (
	mostPanels = 12
	mostLines  = 7 // the colours of the palette
)

// growthChart draws each group's median curve, in a band across its jobs. A
// difference that was absorbed counts as zero.
func growthChart(groups []group) (c chart.Chart, ok bool) {
	c = chart.Chart{Name: "growth", Across: true}
	var ends []float64
	y := chart.Axis{Log: true}
	for _, g := range groups[:min(len(groups), mostPanels)] {
		byTick := map[int32][]float64{}
		for _, row := range g.rows {
			if curve := row.record.Curve; curve != nil && len(curve.Values) == len(curve.Ticks) {
				for i, tick := range curve.Ticks {
					byTick[tick] = append(byTick[tick], float64(curve.Values[i]))
				}
				y.Label = curve.Label
			}
		}
		band, median := chart.Series{Name: "10th to 90th percentile", Style: chart.Band}, chart.Series{Name: "median"}
		for _, tick := range slices.Sorted(maps.Keys(byTick)) {
			v := byTick[tick]
			slices.Sort(v)
			band.Add(float64(tick), v[len(v)/10])
			band.Y2 = append(band.Y2, v[len(v)-1-len(v)/10])
			median.Add(float64(tick), sample{values: v}.median())
		}
		if len(byTick) == 0 {
			continue
		}
		positive := slices.DeleteFunc(slices.Concat(band.Y, band.Y2, y.Include), func(v float64) bool { return v <= 0 })
		ends = append(ends, median.Y[len(median.Y)-1])
		if len(positive) > 0 {
			y.Include = chart.Values{slices.Min(positive), slices.Max(positive)}
		}
		c.Panels = append(c.Panels, chart.Panel{Title: g.label, X: chart.Axis{Label: "tick", Whole: true}, Series: []chart.Series{band, median}})
	}
	if len(ends) == 0 {
		return c, false
	}
	for i := range c.Panels {
		c.Panels[i].Y = y
	}
	c.Title = "At the last tick, the median distance between the two runs is " + between(slices.Min(ends), slices.Max(ends))
	c.Subtitle = "Over all jobs of each panel. One whose difference was absorbed counts as zero."
	return c, true
}

func between(lo, hi float64) string {
	if lo == hi {
		return words.Number(lo)
	}
	return fmt.Sprintf("%s to %s", words.Number(lo), words.Number(hi))
}

// histograms draws a count of ticks for each group, on one scale.
func histograms(m metric, groups []group) chart.Chart {
	const bins = 24
	groups = groups[:min(len(groups), mostPanels)]
	lo, hi, with, without := math.Inf(1), math.Inf(-1), 0, 0
	for _, g := range groups {
		s := sampleOf(g.rows, m)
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
		s, bars := sampleOf(g.rows, m), chart.Series{Style: chart.Boxes}
		for _, v := range s.values[:s.with] {
			if left := lo + math.Floor((v-lo)/width)*width - 0.5; len(bars.X) == 0 || bars.X[len(bars.X)-1] != left {
				bars.AddSpan(left, 0, left+width, 0)
			}
			bars.Y2[len(bars.X)-1]++
		}
		p := chart.Panel{Title: g.label, X: chart.Axis{Label: "ticks", Whole: true, Include: chart.Values{lo - width, hi + width}}, Y: chart.Axis{Label: "jobs", Whole: true}, Series: []chart.Series{bars}}
		if s.without > 0 {
			p.X.Label = fmt.Sprintf("ticks; not reached in %d of %d", s.without, len(g.rows))
		}
		if s.with == 0 {
			p.Message = "Not reached in any job: " + cmp.Or(g.outcomes(), words.Count(s.without, "job"))
		}
		c.Panels = append(c.Panels, p)
	}
	return c
}

// againstParam draws a metric's median against axis k, in a colour for each
// combination of the other parameters where there are few enough.
func (r *Results) againstParam(m metric, k int) chart.Chart {
	const mostDots = 2000
	axis := r.plan.Axes[k]
	lines := r.groups(func(name string) bool { return name != axis.Name && !isSample(name) })
	if len(lines) > mostLines {
		lines = r.groups(func(string) bool { return false })
	}
	p := chart.Panel{X: scaleOf(axis), Y: chart.Axis{Label: m.Name}}
	lo, hi, single := math.Inf(1), math.Inf(-1), true
	for i, line := range lines {
		byValue := map[string][]Row{}
		for _, row := range line.rows {
			byValue[row.params[k].Value] = append(byValue[row.params[k].Value], row)
		}
		dots, bars := chart.Series{Name: line.label, Style: chart.Dots, Colour: chart.Nth(i)}, chart.Series{Style: chart.Links, Colour: chart.Nth(i)}
		for at := 0; at < len(axis.Values); at += len(axis.Values)/mostDots + 1 {
			x := float64(at) + (float64(i)-float64(len(lines)-1)/2)/16
			if p.X.Names == nil {
				x, _ = strconv.ParseFloat(axis.Values[at], 64)
			}
			s := sampleOf(byValue[axis.Values[at]], m)
			single = single && s.with+s.without <= 1
			if from, to, ok := s.interval(); ok {
				bars.AddSpan(x, from, x, to)
			}
			if median := s.median(); s.with > 0 && !math.IsInf(median, 0) {
				dots.Add(x, median)
				lo, hi = min(lo, median), max(hi, median)
			}
		}
		if len(dots.X) == 0 {
			dots.Name += " (no dots)"
		}
		p.Series = append(p.Series, bars, dots)
	}
	title, subtitle := fmt.Sprintf("%s by %s: the medians shown are %s", m.Name, axis.Name, between(lo, hi)), "A median that was not reached has no dot."
	if single {
		title, subtitle = fmt.Sprintf("%s by %s: the values are %s", m.Name, axis.Name, between(lo, hi)), "Each dot is one job. One that has no value has no dot."
	} else if slices.ContainsFunc(p.Series, func(s chart.Series) bool { return s.Style == chart.Links && len(s.X) > 0 }) {
		subtitle += " Bars are 95% intervals, where both ends were reached."
	}
	if lo > hi {
		title, p.Message = fmt.Sprintf("%s has no median for any %s", m.Name, axis.Name), "Most jobs have no value."
	}
	return chart.Chart{Name: m.Name + "-by-" + axis.Name, Title: title, Subtitle: subtitle, Panels: []chart.Panel{p}}
}

// scaleOf gives a few values a place each, and many numbers a scale.
func scaleOf(c column) chart.Axis {
	lo, errLo := strconv.ParseFloat(c.Values[0], 64)
	hi, errHi := strconv.ParseFloat(c.Values[len(c.Values)-1], 64)
	if errLo != nil || errHi != nil || len(c.Values) <= 8 {
		return chart.Axis{Label: c.Name, Names: c.Values}
	}
	return chart.Axis{Label: c.Name, Whole: c.Type == "int", Log: lo > 0 && hi > 100*lo && !isSample(c.Name)}
}
