package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Kind is one of the charts of a comparison.
type Kind struct {
	Name, Summary string
	Draw          func(*analysis.Comparison) Chart
}

// Kinds lists the charts of a comparison.
func Kinds() []Kind {
	return []Kind{
		{"groups", "which runs share their state, tick by tick", Groups},
		{"ulp-growth", "ULP distance by tick: median, 99th percentile and maximum", ULPGrowth},
		{"abs-growth", "absolute distance by tick, against the visible threshold", AbsoluteGrowth},
		{"field-growth", "relative distance by tick, with a line for each field", FieldGrowth},
		{"ulp-histogram", "the spread of ULP distances at chosen ticks", ULPHistogram},
		{"first-divergence", "how many entities first differ at each tick", FirstDivergence},
		{"snapshot", "the two worlds overlaid, at chosen ticks", Snapshots},
		{"map", "where on its grid an array differs, by distance, at chosen ticks", DistanceMap},
		{"ulp-map", "the same by ULPs", ULPMap},
	}
}

// begin starts a chart of a comparison's measured values. If there are none it
// returns a finished chart that says why, and false.
func begin(c *analysis.Comparison, name string) (Chart, bool) {
	chart := Chart{Name: name, Subtitle: subtitle(c), Clock: c.Clock}
	message := ""
	switch {
	case c.TicksCompared == 0:
		chart.Title, message = "Nothing was compared", "The runs have no tick at which they can be compared."
	case c.Verdict == analysis.Same:
		chart.Title = "The runs are identical over " + c.Steps(c.TicksCompared)
		message = "All recorded state is equal, bit for bit, so there is no distance to draw."
	case c.Verdict == analysis.Inconclusive:
		chart.Title = "Inconclusive: no certain difference in " + c.Steps(c.TicksCompared)
		message = "No state is known to differ, but that is too little to call the runs the same."
	case len(c.Growth) == 0:
		chart.Title = fmt.Sprintf("The runs first differ %v, by an unknown amount", c.WhenSplit())
		message = "Only hashes were kept. Record both runs with their state to see distances."
	case len(c.Onsets) == 0 && !slices.ContainsFunc(c.Growth, func(s analysis.TickStats) bool { return s.Values > 0 }):
		chart.Title = fmt.Sprintf("The runs first differ %v, but not in %s", c.WhenSplit(), words.Some(c.MeasuredFields))
		message = "No measured field differs at a tick whose state was kept."
		if c.Origin != nil {
			message += fmt.Sprintf(" The first to differ is %s: measure that to see it.", c.Origin.Field)
		}
	default:
		chart.Subtitle += "; distances in " + words.Some(c.MeasuredFields)
		if c.Sampled {
			chart.Subtitle += "; state was not always kept, so each event may have come earlier"
		}
		return chart, true
	}
	chart.Panels = []Panel{{Message: message}}
	return chart, false
}

func subtitle(c *analysis.Comparison) string {
	names := shortNames(c)
	if c.Pair != nil {
		return names[c.Pair[0]] + " against " + names[c.Pair[1]]
	}
	return words.List(names)
}

// shortNames drops the folders that all runs' names begin with.
func shortNames(c *analysis.Comparison) (names []string) {
	for _, r := range c.Runs {
		names = append(names, strings.TrimRight(r.Name, `/\`))
	}
	for len(names) > 0 {
		folder := names[0][:strings.IndexAny(names[0], `/\`)+1]
		if folder == "" || slices.ContainsFunc(names, func(n string) bool { return !strings.HasPrefix(n, folder) }) {
			break
		}
		for i := range names {
			names[i] = names[i][len(folder):]
		}
	}
	return names
}

// ClockAxis returns an axis for the ticks of a clock, or for the times or lines that they stand for.
// A tick lies at its [data.Clock.Value].
func ClockAxis(clock data.Clock) Axis {
	if clock.Unit != "" {
		return Axis{Label: fmt.Sprintf("%s (%s)", clock.Noun(), clock.Unit)}
	}
	return Axis{Label: clock.Noun(), Whole: clock.Counting != data.Times}
}

func tickAxis(c *analysis.Comparison) Axis {
	a := ClockAxis(c.Clock)
	a.Include = Values{c.Clock.Value(c.FirstComparedTick.N), c.Clock.Value(c.LastComparedTick.N)}
	if c.TickSeconds() > 0 && c.Clock.Counting != data.Times {
		a.Label, a.TickSeconds, a.TimeUnit = a.Label+" and simulated time", c.TickSeconds(), c.TimeUnit()
	}
	return a
}

// markAt returns a mark whose label ends in the number of its tick.
func markAt(c *analysis.Comparison, tick int64, label string) Mark {
	return Mark{c.Clock.Value(tick), label + " " + c.Clock.Number(tick)}
}

// markOf returns a mark whose label ends in a moment.
func markOf(event string, m analysis.Moment) Mark {
	return Mark{m.Clock.Value(m.Tick.N), event + " " + m.Short()}
}

// heading returns "Tick 28" or "Time 2.8".
func heading(c *analysis.Comparison, tick int64) string { return words.Upper(c.Clock.Name(tick)) }

// unit names what the measured fields are given in.
func unit(c *analysis.Comparison) string {
	allAmong := func(names ...string) bool {
		return !slices.ContainsFunc(c.MeasuredFields, func(f string) bool { return !slices.Contains(names, f) })
	}
	switch {
	case allAmong("x", "y", "z", "xu", "yu", "zu"):
		return "world units"
	case allAmong("xs", "ys", "zs", "xsu", "ysu", "zsu"):
		return "box lengths"
	}
	return "the fields' units"
}
