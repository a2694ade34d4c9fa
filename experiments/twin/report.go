package twin

import (
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments/subject"
)

// describe gives a result its text and charts.
func (r *Result) describe(review subject.Review) {
	c, name, differing := r.Comparison, review.Name, review.Differing()
	r.Provenance, r.Checksum, r.Launched = review.Provenance, review.Checksum, review.Launched
	if len(differing) == 0 {
		r.Title = fmt.Sprintf("%s against itself: %s", name, fate(r))
		r.Summary.Say("This is the control: A and B are two runs of %s with the same settings.", name)
		r.Finding = fmt.Sprintf("The simulation %s ran twice with the same settings", name)
	} else {
		r.Title = fmt.Sprintf("%s with %v in B: %s", name, differing, fate(r))
		r.Summary.Say("A and B are two runs of %s that differ only in this: %s.", name, review.Contrast())
		r.Finding = fmt.Sprintf("The simulation %s ran twice, with only %v changed in the second run", name, differing)
	}
	r.Finding += ", and the runs were compared at each step, or tick. " + c.Finding()
	switch r.Outcome {
	case Same:
		r.Summary.Say("At each of %s, all that was compared has the same bits.", c.Steps(c.TicksCompared))
	case Inconclusive:
		r.Summary.Say("No difference is certain in %s. That agreement is inconclusive, for the reasons in the warnings.", c.Steps(c.TicksCompared))
	case WithinTolerance:
		r.Summary.Say("Their bits first differ %v, but never by more than the tolerance.", c.WhenBitsDiffer())
	default:
		r.Summary.Text = append(r.Summary.Text, strings.TrimSpace(fmt.Sprintf("They first differ %v. %s", c.WhenSplit(), c.GrowthText())))
	}
	r.Summary.Text = append(r.Summary.Text, review.Text...)
	if len(c.Growth) > 0 {
		r.showGrowth()
	}
}

// showGrowth adds the charts and tables of runs that have diverged.
func (r *Result) showGrowth() {
	c := r.Comparison
	r.Summary.Charts = []chart.Chart{chart.AbsoluteGrowth(c)}
	r.Sections = []report.Section{
		{Title: "Growth in ULPs", Text: []string{"A ULP is the step from one floating-point number to the next."}, Lead: []string{"ulp-growth", "ulp-histogram"}, Tables: []report.Table{c.GrowthTable()}, Charts: []chart.Chart{chart.ULPGrowth(c), chart.ULPHistogram(c)}},
		{Title: "What differs at " + c.Name(c.FirstDivergentTick), Tables: c.DifferenceTables(), Appendix: true},
	}
}

// fate says in a clause what the outcome was.
func fate(r *Result) string {
	c := r.Comparison
	switch r.Outcome {
	case Same:
		return "the same, bit for bit"
	case Visible:
		return fmt.Sprint("visibly apart ", c.WhenVisible())
	case Absorbed:
		return fmt.Sprint("the difference is absorbed ", c.WhenReconverged())
	case Diverged:
		return fmt.Sprintf("they first differ %v, and how far apart is unknown", c.WhenSplit())
	case WithinTolerance:
		return "different, but within the tolerance"
	case NotVisible:
		return "different, but not visibly by " + c.Name(c.LastComparedTick)
	}
	return Inconclusive
}
