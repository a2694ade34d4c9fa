package report

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
)

// Comparison returns the report of a comparison.
func Comparison(c *analysis.Comparison) *Report {
	r := &Report{Title: c.Headline(), Summary: Section{Text: c.Summary(), Notes: c.Notes, Charts: []chart.Chart{chart.Groups(c)}}}
	r.Summary.Tables = c.DifferenceTables()
	if len(c.Next) > 0 {
		r.Sections = append(r.Sections, Section{Title: "Next", Text: c.Next})
	}
	if len(c.Growth) > 0 && len(c.MeasuredFields) > 0 {
		growth := Section{Title: "Growth", Text: []string{c.GrowthText()}, Tables: []Table{c.GrowthTable()}}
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
