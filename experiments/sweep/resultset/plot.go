package resultset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

// Plot says how a chart sets out a sweep's jobs. The zero value chooses by itself. Unlike jobs
// are never pooled: a swept parameter that is not named gets colours while those last, and then panels.
type Plot struct {
	Colour []string // the parameters whose values get a colour each
	Facet  []string // those whose values get a panel each
	// Metric is by default the tick at which the runs are visibly apart, or else the sweep's first metric.
	Metric string
	X, Y   string // the parameters along the axes; by default the first that are swept
	ULPs   bool   // growth is drawn as the median distance in ULPs, not as the largest absolute one

	inReport bool // panels past reportPanels are left out, and the subtitle says so
}

const (
	mostColours  = 7 // of the palette
	mostPanels   = 120
	reportPanels = 24
)

// arrangement is a Plot that has been checked against some jobs.
type arrangement struct {
	jobs               Selection // that count
	metric             metric
	axes               []store.Column
	coloured, panelled []string
	panels             int // to draw
}

// arrange takes as many parameters for the axes as it is given names, which may be "".
func (s Selection) arrange(p Plot, colours int, axes ...string) (a arrangement, err error) {
	a.jobs = s.Filter(Row.counts)
	a.jobs.Params = nil
	if len(a.jobs.Rows) == 0 {
		return a, errors.New("none of the jobs is done, so there is nothing to draw")
	}
	a.metric, err = s.sweep.chosenMetric(p.Metric)
	if err != nil {
		return a, err
	}
	named, err := s.sweep.distinctKeys(slices.Concat(p.Colour, p.Facet, axes))
	if err != nil {
		return a, err
	}
	a.coloured, a.panelled = slices.Clone(named[:len(p.Colour)]), slices.Clone(named[len(p.Colour):len(named)-len(axes)])
	others := slices.DeleteFunc(a.jobs.varying(), func(name string) bool { return slices.Contains(named, name) })
	for _, name := range named[len(named)-len(axes):] {
		if name == "" && len(others) > 0 {
			name, others = others[0], others[1:]
		}
		at := s.sweep.plan.Axis(name)
		if at < 0 {
			return a, fmt.Errorf("this chart needs %s for its axes, but the jobs vary in %s", words.Count(len(axes), "swept parameter"), cmp.Or(words.List(a.jobs.varying()), "none"))
		}
		a.axes = append(a.axes, store.Column{Name: name, Values: a.jobs.valuesOf(name), Type: s.sweep.plan.Axes[at].Type})
	}
	isOfB := func(name string) bool { return strings.HasPrefix(name, subject.Prefix) }
	ofB := slices.DeleteFunc(slices.Clone(others), func(name string) bool { return !isOfB(name) })
	for _, name := range append(ofB, slices.DeleteFunc(others, isOfB)...) { // what B differs in is the first to get colours
		if len(p.Colour) == 0 && len(a.jobs.split(append(slices.Clip(a.coloured), name))) <= colours {
			a.coloured = append(a.coloured, name)
		} else {
			a.panelled = append(a.panelled, name)
		}
	}
	a.panels = len(a.jobs.split(a.panelled))
	if p.inReport {
		a.panels = min(a.panels, reportPanels)
	}
	if a.panels > mostPanels {
		return a, fmt.Errorf("%s would take %d panels, and the limit is %d; choose some of the jobs", words.List(a.panelled), a.panels, mostPanels)
	}
	return a, nil
}

// distinctKeys returns how the sweep spells some names, of which "" stays as it is.
func (r *Results) distinctKeys(names []string) (keys []string, err error) {
	for _, name := range names {
		if name != "" {
			name, err = r.key(name)
		}
		if err != nil {
			return nil, err
		}
		if name != "" && slices.Contains(keys, name) {
			return nil, fmt.Errorf("%s is given for two parts of the chart", name)
		}
		keys = append(keys, name)
	}
	return keys, nil
}

func (r *Results) chosenMetric(name string) (metric, error) {
	if name != "" {
		return r.metric(name)
	}
	visible, err := r.metric(twin.FirstVisibleTick)
	if err == nil || len(r.metrics) == 0 {
		return r.inTime(visible), nil
	}
	return r.metrics[0], nil
}

// varying returns the conditions that have several values among the jobs.
func (s Selection) varying() []string {
	return slices.DeleteFunc(s.sweep.conditions(), func(name string) bool { return len(s.valuesOf(name)) < 2 })
}

func (s Selection) valuesOf(name string) (values []string) {
	for _, g := range s.split([]string{name}) {
		values = append(values, g.Rows[0].key(name))
	}
	return store.Sorted(values)
}

// line is the jobs of one colour within a panel, and an empty series in its look.
type line struct {
	Selection
	look      chart.Series
	index, of int // among the colours
}

// draw makes a panel for each facet. The caller gives the title.
func (a arrangement) draw(name string, panel func(lines []line) chart.Panel) chart.Chart {
	var labels []string
	for _, g := range a.jobs.split(a.coloured) {
		labels = append(labels, g.Params.String())
	}
	c, facets := chart.Chart{Name: name, Across: true}, a.jobs.split(a.panelled)
	for _, facet := range facets[:a.panels] {
		title := facet.Params.String()
		facet.Params = nil
		var lines []line
		for _, g := range facet.split(a.coloured) {
			i := slices.Index(labels, g.Params.String())
			lines = append(lines, line{g, chart.Series{Name: labels[i], Colour: chart.Nth(i), Dash: chart.NthDash(i)}, i, len(labels)})
		}
		c.Panels = append(c.Panels, panel(lines))
		c.Panels[len(c.Panels)-1].Title = title
	}
	if len(facets) > a.panels {
		c.Subtitle = fmt.Sprintf("These are the first %d of %d panels. ", a.panels, len(facets))
	}
	return c
}

// shareY gives all panels one vertical scale.
func shareY(panels []chart.Panel) {
	var drawn chart.Values
	for _, p := range panels {
		for _, s := range p.Series {
			drawn = slices.Concat(drawn, s.Y, s.Y2)
		}
		drawn = slices.DeleteFunc(drawn, func(v float64) bool { return !isFinite(v) || p.Y.Log && v <= 0 })
	}
	for i := 0; i < len(panels) && len(drawn) > 0; i++ {
		panels[i].Y.Include = append(panels[i].Y.Include, slices.Min(drawn), slices.Max(drawn))
	}
}

// scale is a parameter's values as places on an axis.
type scale struct {
	chart.Axis
	values []string
	places []float64
}

// scaleOf gives numbers a numeric axis, which is logarithmic if that spreads them more evenly. They get
// a place each, as other values do, if two would lie closer than some share of an even spacing.
func scaleOf(c store.Column, leastGap float64) scale {
	const mostLabels = 8
	numeric := scale{Axis: chart.Axis{Label: c.Name, Whole: c.Type == "int"}, values: c.Values}
	named := scale{Axis: chart.Axis{Label: c.Name, Names: c.Values}, values: c.Values}
	var logs []float64
	for i, text := range c.Values {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			x = math.NaN()
		}
		numeric.places, logs, named.places = append(numeric.places, x), append(logs, math.Log(x)), append(named.places, float64(i))
	}
	linear, logarithmic := evenness(numeric.places), evenness(logs)
	if max(linear, logarithmic) < leastGap {
		return named
	}
	numeric.Log = logarithmic > 2*linear || linear < leastGap
	if len(c.Values) <= mostLabels {
		numeric.Ticks = numeric.places
	}
	return numeric
}

// evenness returns the least gap between some ascending places over their mean gap, or 0 if one is not finite.
func evenness(places []float64) float64 {
	if slices.ContainsFunc(places, func(x float64) bool { return !isFinite(x) }) {
		return 0
	}
	even, last := 1.0, len(places)-1
	for i := range last {
		gap := places[i+1] - places[i]
		if gap == 0 { // two spellings of one number
			return 0
		}
		even = min(even, gap*float64(last)/(places[last]-places[0]))
	}
	return even
}

func (s scale) index(row Row) int { return slices.Index(s.values, row.key(s.Label)) }

// between returns the place that lies a share of the way from value i to the next, or for a negative share to the one before.
func (s scale) between(i int, share float64) float64 {
	other := i + 1
	if share < 0 && i > 0 || other == len(s.places) {
		other, share = i-1, -share
	}
	switch {
	case other < 0:
		return s.places[i] - share
	case s.Log:
		return s.places[i] * math.Pow(s.places[other]/s.places[i], share)
	}
	return s.places[i] + share*(s.places[other]-s.places[i])
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// extremes is the least and the greatest of some numbers.
type extremes []float64

func (e extremes) String() string {
	lo, hi := words.Number(slices.Min(e)), words.Number(slices.Max(e))
	if lo == hi {
		return lo
	}
	return lo + " to " + hi
}
