package sweep

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

const twinName = "twin"

// introduceTwin opens the report of a twin sweep: what B differs in, and a table with each
// group's outcomes and medians.
func (r *Results) introduceTwin(s *report.Section, groups []group) {
	model, contrast := "the model", "They have the same settings, so this is the control."
	var differing []string
	for _, c := range r.plan.Axes {
		name, ofB := strings.CutPrefix(c.Name, twin.Prefix)
		switch {
		case c.Name == "model":
			model = strings.Join(c.Values, " or ")
		case ofB:
			differing = append(differing, name+"="+compact(c.Values))
		}
	}
	if len(differing) > 0 {
		contrast = fmt.Sprintf("B alone has %s.", words.List(differing))
	}
	s.Say("Each job runs a model twice, as A and B. The model is %s. %s The table gives medians; a count in brackets says how many jobs have a value.", model, contrast)

	t := table.New("parameters", "outcomes")
	for _, m := range r.metrics {
		t.Columns = append(t.Columns, m.Name)
	}
	for _, g := range groups[:min(len(groups), mostTableRows)] {
		row := []string{g.label, g.outcomes()}
		for _, m := range r.metrics {
			row = append(row, medianCell(sampleOf(g.rows, m), m, g))
		}
		t.Add(row...)
	}
	if len(t.Rows) > 0 {
		s.Tables = append(s.Tables, t)
	}
}

// medianCell also says where a median covers only some of a group's jobs.
func medianCell(v sample, m metric, g group) string {
	if m.Tick || v.with == 0 {
		return show(v.median())
	}
	median := strconv.FormatFloat(v.median(), 'g', 4, 64)
	if v.without == 0 {
		return median
	}
	return fmt.Sprintf("%s (%d of %d)", median, v.with, len(g.rows))
}
