package report

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/words"
)

// Comparison returns the report of a comparison.
func Comparison(c *analysis.Comparison) *Report {
	r := &Report{Title: headline(c), Summary: Section{Notes: c.Notes, Charts: []chart.Chart{chart.Groups(c)}}}
	s := &r.Summary
	if c.TicksCompared > 0 {
		s.Say("Compared %s of %d runs, from %v to %v.", words.Count(c.TicksCompared, "tick"), len(c.Runs), c.FirstComparedTick, c.LastComparedTick)
	}
	if len(c.Runs) > 2 && len(c.Groups) > 1 {
		s.Say("Runs that agree: %s.", groups(c))
	}
	if c.Verdict == analysis.Diverged {
		s.Text = append(s.Text, Split(c))
		if len(c.Differences) > 0 {
			s.Tables = []Table{Differences(c)}
		}
	}
	if len(c.Growth) > 0 {
		growth := Section{Title: "Growth", Text: []string{Growth(c)}, Tables: []Table{growthTable(c)}}
		for _, kind := range chart.Kinds()[1:] {
			growth.Charts = append(growth.Charts, kind.Draw(c))
		}
		r.Sections = append(r.Sections, growth)
	}
	runs := Table{Columns: []string{"run", "ticks", "complete", "final checksum", "parameters"}}
	for _, run := range c.Runs {
		runs.Add(run.Name, fmt.Sprint(run.Ticks), fmt.Sprint(run.Complete), run.Checksum.String(), run.Params.String())
	}
	r.Sections = append(r.Sections, Section{Title: "Runs", Tables: []Table{runs}, Appendix: true})
	return r
}

func headline(c *analysis.Comparison) string {
	switch {
	case c.Verdict == analysis.Same:
		return "Same: all recorded state is equal, bit for bit"
	case c.Verdict == analysis.Inconclusive:
		return "Inconclusive: no difference was found, but that does not show the runs are the same"
	case *c.Exact:
		return fmt.Sprintf("Diverged at tick %v", c.FirstDivergentTick)
	case c.LastEqualTick.OK:
		return fmt.Sprintf("Diverged after tick %v, at or before tick %v", c.LastEqualTick, c.FirstDivergentTick)
	}
	return fmt.Sprintf("Diverged at or before tick %v", c.FirstDivergentTick)
}

func groups(c *analysis.Comparison) string {
	var lists []string
	for _, group := range c.Groups {
		var names []string
		for _, run := range group {
			names = append(names, c.Runs[run].Name)
		}
		lists = append(lists, "{"+strings.Join(names, ", ")+"}")
	}
	return strings.Join(lists, " ")
}

const mostRows = 10

// Split says in a few sentences where diverged runs split, and whether they heal.
func Split(c *analysis.Comparison) string {
	if c.Pair == nil {
		return "The runs show no difference."
	}
	text := fmt.Sprintf("A is %s and B is %s. ", c.Runs[c.Pair[0]].Name, c.Runs[c.Pair[1]].Name)
	if c.LastEqualTick.OK {
		text += fmt.Sprintf("They are equal at tick %v and differ at tick %v", c.LastEqualTick, c.FirstDivergentTick)
	} else {
		text += fmt.Sprintf("They differ from the first tick compared, %v", c.FirstDivergentTick)
	}
	if n := c.DifferenceCount; n != nil && *n > mostRows {
		text += fmt.Sprintf(", in %d places; the first %d are below", *n, mostRows)
	} else if n != nil && *n > 0 {
		text += ", in " + words.Count(*n, "place")
	}
	if c.ReconvergedTick.OK {
		return text + fmt.Sprintf(". From tick %v on, all recorded state is equal again.", c.ReconvergedTick)
	}
	return text + "."
}

// Differences lists the first few differences at the first divergent tick.
func Differences(c *analysis.Comparison) Table {
	t := Table{Columns: []string{c.Noun(), "field", "A", "B", "A's bits", "B's bits", "ULPs", "kind"}}
	for _, d := range c.Differences[:min(len(c.Differences), mostRows)] {
		entity, ulps := fmt.Sprint(d.Entity), "-"
		if n, ok := d.ULPs(); ok {
			ulps = fmt.Sprint(n)
		}
		switch d.OnlyIn {
		case "a":
			t.Add(entity, "-", "present", "absent", "-", "-", ulps, string(d.Kind))
		case "b":
			t.Add(entity, "-", "absent", "present", "-", "-", ulps, string(d.Kind))
		default:
			t.Add(entity, d.Field, d.A.String(), d.B.String(), d.A.Hex(), d.B.Hex(), ulps, string(d.Kind))
		}
	}
	return t
}

// Growth says in a few sentences how the difference of diverged runs grew.
func Growth(c *analysis.Comparison) string {
	if c.Final == nil {
		return "No distance was measured."
	}
	fields, noun := strings.Join(c.MeasuredFields, ", "), c.Noun()
	text := fmt.Sprintf("Up to tick %d, no %s was seen more than %g off (in %s).", c.Final.Tick, noun, c.Threshold, fields)
	if c.FirstVisibleTick.OK {
		text = fmt.Sprintf("The first %s is more than %g off (in %s) at %s.", noun, c.Threshold, fields, When(c, c.FirstVisibleTick.N))
	}
	if o := c.Origin; o != nil && o.VisibleTick.OK {
		text += fmt.Sprintf(" The first value seen to differ, %s %d's %s, is that far off at %s.", noun, o.Entity, o.Field, When(c, o.VisibleTick.N))
	}
	if d := c.Doubling; d != nil {
		text += fmt.Sprintf(" From tick %d to %d the largest distance doubles every %s ticks (R² %.3f).", d.From, d.To, words.Number(d.Ticks), d.RSquared)
	} else if !c.ReconvergedTick.OK {
		text += " No stretch of the growth is exponential."
	}
	return text
}

// When returns "tick 154 (2.57 s)", or just the tick if its length is unknown.
func When(c *analysis.Comparison, tick int64) string {
	if seconds := c.TickSeconds(); seconds > 0 && tick > 0 {
		return fmt.Sprintf("tick %d (%s s)", tick, words.Number(float64(tick)*seconds))
	}
	return fmt.Sprintf("tick %d", tick)
}

// growthTable samples the growth at evenly spaced rows and where it shows.
func growthTable(c *analysis.Comparison) Table {
	const steps = 5
	t := Table{Columns: []string{"tick", words.Plural(c.Noun()) + " differing", "visibly", "median ULP", "99th pct ULP", "max ULP", "max distance"}}
	last, next := len(c.Growth)-1, 0
	for i, s := range c.Growth {
		if i*steps >= next*last {
			next++
		} else if analysis.At(s.Tick) != c.FirstVisibleTick {
			continue
		}
		median, high, most, distance := "-", "-", "-", words.Number(s.MaxAbs)
		if u := s.ULPs; u != nil {
			median, high, most = fmt.Sprint(u.Median), fmt.Sprint(u.P99), fmt.Sprint(u.Max)
		}
		if s.NonFinite > 0 {
			distance += fmt.Sprintf(", and %d not finite", s.NonFinite)
		}
		t.Add(fmt.Sprint(s.Tick), fmt.Sprint(s.Differing), fmt.Sprint(s.Visible), median, high, most, distance)
	}
	return t
}
