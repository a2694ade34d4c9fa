package resultset

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/words"
)

// introduceTwin opens the report of a twin sweep: what B differs in, and a table with each
// group's outcomes and medians.
func (r *Results) introduceTwin(s *report.Section, groups Groups) {
	contrast := "They have the same settings, so this is the control."
	var differing []string
	for _, c := range r.plan.Axes {
		if name, ofB := strings.CutPrefix(c.Name, subject.Prefix); ofB {
			differing = append(differing, name+"="+compact(c.Values))
		}
	}
	if len(differing) > 0 {
		contrast = fmt.Sprintf("B alone has %s.", words.List(differing))
	}
	s.Say("Each job runs %s twice, as A and B. %s The table gives medians; a count in brackets says how many jobs have a value.", r.simulation(), contrast)
	if len(groups) > 0 {
		s.Tables = append(s.Tables, shortened(groups.Table()))
	}
}
