package twin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// describe gives a result its text and charts, and says where it can be reproduced.
func (p Pair) describe(r *Result, both runs) {
	c, differing := r.Comparison, both.differences()
	r.Provenance = both[1].Provenance()
	if !both[0].Runner().Scheduled() && !both[1].Runner().Scheduled() {
		r.Checksum = both[1].Checksum()
	}
	if len(differing) == 0 {
		r.Title = fmt.Sprintf("%s against itself: %s", both.model(), fate(r))
		r.Summary.Say("This is the control: A and B are two runs of %s with the same settings.", both.model())
		r.Finding = fmt.Sprintf("The simulation %s ran twice with the same settings", both.model())
	} else {
		r.Title = fmt.Sprintf("%s with %v in B: %s", both.model(), differing, fate(r))
		r.Summary.Say("A and B are two runs of %s that differ only in this: %s.", both.model(), both.contrast())
		r.Finding = fmt.Sprintf("The simulation %s ran twice, with only %v changed in the second run", both.model(), differing)
	}
	r.Finding += ", and the runs were compared at each step, or tick. " + c.Finding()
	for i, s := range []experiments.Setup{p.A, p.B} {
		if i == 0 || s.Arith != p.A.Arith || s.Sum != p.A.Sum {
			r.Summary.Text = append(r.Summary.Text, methods(s, both[i])...)
		}
	}
	r.Summary.Text = slices.Compact(r.Summary.Text)
	if c.Verdict == analysis.Diverged {
		p.describeGrowth(r, len(differing) == 0)
	} else {
		r.Summary.Say("At each of %s, they have the same bits in %s.", words.Count(c.TicksCompared, "tick"), words.Some(columnNames(both[0])))
	}
	if c.Verdict == analysis.Same && !slices.Equal(p.A.Params, p.B.Params) {
		r.Summary.Say("Whether the model reads the parameters that differ is unknown.")
	}
	if c.Verdict == analysis.Same && (p.A.Arith == fp.FTZ) != (p.B.Arith == fp.FTZ) {
		r.Summary.Say("So no subnormal number reached a column. Whether any arose is unknown, and work on the model's own goroutines is not flushed.")
	}
	if c.Verdict == analysis.Inconclusive {
		r.Summary.Say("That agreement is inconclusive, for the reasons in the warnings.")
	}
	r.Warnings = append(r.Warnings, otherNotes(c, r.Warnings)...)
}

func (p Pair) describeGrowth(r *Result, control bool) {
	c := r.Comparison
	r.Summary.Say("They first differ at tick %v. %s", c.FirstDivergentTick, c.GrowthText())
	if control && !p.A.Sum.Scheduled() {
		r.Summary.Say("So the model does not repeat by itself. Candidates are the order of a map, the clock, a generator or variable outside its state, and workers that write to one place.")
	}
	overwritten := p.B.Inject.ULPs != 0 && c.ReconvergedTick == analysis.At(p.B.Inject.Tick+1)
	if overwritten {
		r.Summary.Say("The injected error is gone after one step. Rounding can do that, but so does a step that writes the column %s without reading it.", p.B.Inject.Field)
	}
	r.showGrowth()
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
		return "visibly apart at " + c.Name(c.FirstVisibleTick)
	case Absorbed:
		return "the difference is absorbed at " + c.Name(c.ReconvergedTick)
	case Diverged:
		return "different by " + c.Name(c.FirstDivergentTick) + ", and how far apart is unknown"
	case WithinTolerance:
		return "different, but within the tolerance"
	case NotVisible:
		return "different, but not visibly by " + c.Name(c.LastComparedTick)
	}
	return Inconclusive
}

// contrast returns a clause such as "sum is ordered in A and tree in B".
func (both runs) contrast() string {
	var clauses []string
	for _, p := range both.differences() {
		clauses = append(clauses, fmt.Sprintf("%s is %s in A and %s in B", p.Name, both[0].Info().Params.Get(p.Name), p.Value))
	}
	return strings.Join(clauses, "; ")
}

// methods says what of a run was real, and what stood in for another machine.
func methods(s experiments.Setup, run *experiments.Live) (text []string) {
	_, byRegister := s.Arith.Control()
	_, idle := idleSetting(run, "arith")
	switch {
	case s.Arith == fp.Strict || s.Arith == "" || idle:
	case run.Provenance().CodePath == "emulated":
		text = append(text, fmt.Sprintf("The arithmetic %s was emulated in software.", s.Arith))
	case byRegister:
		text = append(text, fmt.Sprintf("The arithmetic %s was real: it was set in the control register of each worker, during the steps.", s.Arith))
	default:
		text = append(text, fmt.Sprintf("The arithmetic %s stands in for another compiler. It acted on the products that the model hands to it, and on no others.", s.Arith))
	}
	switch stats := run.Stats(); {
	case run.Runner().Scheduled():
		text = append(text, fmt.Sprintf("The sum %s ran on real threads, whose chunks arrived out of order in %d of %s. Another run may differ.", s.Sum, stats.OutOfOrder, words.Count(stats.Ticks, "step")))
	case s.Sum == sim.Shuffled || s.Sum == sim.Kahan:
		text = append(text, fmt.Sprintf("The sum %s emulates a scheduler, with orders drawn from the schedule seed.", s.Sum))
	}
	return text
}

func columnNames(run *experiments.Live) (names []string) {
	for _, f := range run.Info().Fields {
		names = append(names, f.Name)
	}
	return names
}

// otherNotes returns the comparison's notes that say something new.
func otherNotes(c *analysis.Comparison, said []string) []string {
	isSaid := func(n analysis.Note) bool { return slices.Contains(said, n.Text) }
	return slices.DeleteFunc(c.Noted().Without(analysis.Parameters), isSaid).Strings()
}
