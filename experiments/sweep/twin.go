package sweep

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

const twinName = "twin"

// introduceTwin opens the report of a twin sweep: what B differs in, and a table with each
// group's outcomes and medians.
func (r *Results) introduceTwin(s *report.Section, groups Groups) {
	model, contrast := "the model", "They have the same settings, so this is the control."
	var differing []string
	for _, c := range r.plan.Axes {
		name, ofB := strings.CutPrefix(c.Name, twin.Prefix)
		switch {
		case c.Name == "model" && r.plan.Program == nil:
			model = strings.Join(c.Values, " or ")
		case ofB:
			differing = append(differing, name+"="+compact(c.Values))
		}
	}
	if len(differing) > 0 {
		contrast = fmt.Sprintf("B alone has %s.", words.List(differing))
	}
	subject := fmt.Sprintf("a model twice, as A and B. The model is %s.", model)
	if r.plan.Program != nil {
		subject = fmt.Sprintf("%s twice, as A and B.", r.plan.subject())
	}
	s.Say("Each job runs %s %s The table gives medians; a count in brackets says how many jobs have a value.", subject, contrast)
	if r.plan.Program != nil {
		s.Say("Only the steps in the program's output are seen. If it skips some, a difference may have come before the one that is given.")
	}
	if len(groups) > 0 {
		s.Tables = append(s.Tables, shortened(groups.Table()))
	}
}
