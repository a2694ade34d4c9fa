package report

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// Comparison returns the report of a comparison.
func Comparison(c *analysis.Comparison) *Report {
	r := &Report{Title: c.Headline(), Summary: Section{Text: c.Summary(), Notes: c.Notes, Charts: []chart.Chart{chart.Groups(c)}}}
	r.Finding = fmt.Sprintf("This compares %s of a simulation, %s. %s", words.Count(len(c.Runs), "run"), method(c.Clock), c.Finding())
	r.Summary.Tables = c.DifferenceTables()
	if len(c.Next) > 0 {
		r.Sections = append(r.Sections, Section{Title: "Next", Text: c.Next})
	}
	if len(c.Growth) > 0 && len(c.MeasuredFields) > 0 {
		growth := Section{Title: "Growth", Lead: []string{"abs-growth", "snapshot", "map"}, Text: []string{c.GrowthText()}, Tables: []Table{c.GrowthTable()}}
		for _, kind := range chart.Kinds()[1:] {
			growth.Charts = append(growth.Charts, kind.Draw(c))
		}
		// Positions have one unit, so they need no line each.
		isNeedless := func(drawn chart.Chart) bool {
			return drawn.Name == "field-growth" && (len(c.FieldGrowth) < 2 || c.MeasuresPositions())
		}
		growth.Charts = slices.DeleteFunc(slices.DeleteFunc(growth.Charts, saysNothing), isNeedless)
		r.Sections = append(r.Sections, growth)
	}
	runs := Table{Columns: []string{"run", words.Plural(c.Clock.StepNoun()), "complete", "final checksum", "parameters"}}
	for _, run := range c.Runs {
		runs.Add(run.Name, fmt.Sprint(run.Ticks), fmt.Sprint(run.Complete), run.Checksum.String(), run.Params.String())
	}
	r.Sections = append(r.Sections, Section{Title: "Runs", Tables: []Table{runs}, Appendix: true})
	return r
}

func saysNothing(c chart.Chart) bool {
	return !slices.ContainsFunc(c.Panels, func(p chart.Panel) bool { return p.Message == "" })
}

// method says in a clause how runs with a clock are lined up.
func method(clock data.Clock) string {
	switch clock.Counting {
	case data.Ticks:
		return "step by step and bit for bit; a step is called a tick"
	case data.Times:
		return "step by step and bit for bit"
	}
	return clock.Noun() + " by " + clock.Noun()
}
