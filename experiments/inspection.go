package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/internal/words"
)

// InspectionReport sets out what [logs.Inspect] found.
func InspectionReport(in *logs.Inspection) *report.Report {
	doc := &report.Report{Title: fmt.Sprintf("%s: %s", in.File, in.Kind)}
	if in.Kind != "trace" {
		doc.Summary.Say("Taken: %d of %s. Tick: %s. Entity: %s.", in.Sources.Lines, words.Count(in.Lines, "line"),
			cmp.Or(words.List(in.Sources.Tick), "none"), cmp.Or(words.List(in.Sources.Entity), "none"))
	}
	runs := table.New("run", words.Plural(in.Clock.StepNoun()), "from", "to", "with a checksum", "with values", "most entities")
	for _, r := range in.Runs {
		runs.Add(r.Name, fmt.Sprint(r.Ticks), in.Clock.Number(r.FirstTick), in.Clock.Number(r.LastTick), fmt.Sprint(r.WithChecksum), fmt.Sprint(r.WithValues), fmt.Sprint(r.MostEntities))
	}
	columns := table.New("column", "values", "read as")
	for _, c := range in.Columns {
		if !c.Compared {
			columns.Add(c.Name, "-", "left out: "+c.Reading)
		} else if c.Values == nil {
			columns.Add(c.Name, "-", c.Reading)
		} else {
			columns.Add(c.Name, fmt.Sprint(*c.Values), c.Reading)
		}
	}
	doc.Summary.Tables = slices.DeleteFunc([]report.Table{runs, columns}, func(t report.Table) bool { return len(t.Rows) == 0 })
	doc.Summary.Notes = in.Notes
	if len(in.LeftOut) > 0 {
		doc.Summary.Notes = append(slices.Clip(in.Notes), "Left out: "+strings.Join(in.LeftOut, "; ")+".")
	}
	show := func(title string, lines []logs.Line) {
		var t report.Table
		for _, l := range lines {
			t.Add(fmt.Sprint(l.Number), l.Text)
		}
		if len(lines) > 0 {
			doc.Sections = append(doc.Sections, report.Section{Title: title, Tables: []report.Table{t}})
		}
	}
	show("Taken, such as", in.Sources.Examples)
	for _, s := range in.Skipped {
		show(fmt.Sprintf("No values in %s: %s", words.Count(s.Lines, "line"), s.Reason), s.Examples)
	}
	return doc
}
