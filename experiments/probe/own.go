package probe

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// This file has the parts' words for a model other than the usual three, of which the
// probe knows only what it measures.

// explainOwnSums completes part 2.
func (p *probe) explainOwnSums(s *report.Section) {
	noSums := p.details.Sums[sim.Tree].Runs[0].whyIdle("sum")
	if noSums != "" {
		s.Say("That is unknown. The sums had nothing to act on in %s: %s.", p.model.Name, noSums)
		p.warn("Parts 2 and 3 show nothing about %s: %s.", p.model.Name, noSums)
		s.Tables, s.Charts = nil, nil
		return
	}
	results := func(sum sim.Sum) string { return words.Count(p.details.Sums[sum].Distinct, "distinct result") }
	s.Say("%s ran %d times with each way of adding its sums. When workers add their chunks under a lock as they arrive, it gave %s, and with no lock %s. "+
		"Shuffled draws the order from seeds 1 to %d, so it shows the same on any machine: %s. Tree is an order that the workers cannot change, and gave %s.",
		p.model.Name, sumRunsEach, results(sim.Arrival), results(sim.Race), sumRunsEach, results(sim.Shuffled), results(sim.Tree))
	for _, sum := range []sim.Sum{sim.Arrival, sim.Race, sim.Shuffled} {
		runs := p.details.Sums[sum]
		reason := runs.Runs[0].whyIdle("sum")
		if runs.Distinct == 1 && reason != "" {
			p.warn("That the %s runs agree is inconclusive: %s.", sum, reason)
		}
	}
}

// ownGrowth is part 4.
func (p *probe) ownGrowth() error {
	c, err := p.inject("model")
	if err != nil {
		return err
	}
	value := fmt.Sprintf("%s 0's %s", p.model.Noun, p.base.Inject.Field)
	if c.Origin == nil {
		return fmt.Errorf("one ULP leaves %s as it was, so part 4 cannot run; it must start as a finite number", value)
	}
	g := growthOf(c)
	p.details.Growth = map[sim.Model]growth{sim.Model(p.model.Name): g}
	s := report.Section{Title: "4. What becomes of one ULP?", Tables: []report.Table{c.GrowthTable()}, Lead: []string{"part4-ulp-histogram"}}
	s.Say("%s runs twice, once with one ULP added to %s at tick 0. In that value it is %v. %s", p.model.Name, value, g, c.GrowthText())
	if p.control.Verdict == analysis.Diverged {
		p.warn("%s does not repeat by itself, so what parts 2 to 4 show may come from that, and not from a sum or the ULP.", p.model.Name)
	}
	s.Charts = []chart.Chart{named("part4", chart.ULPGrowth(c)), named("part4", chart.ULPHistogram(c))}
	p.result.Summary.Charts = []chart.Chart{named("part4", chart.AbsoluteGrowth(c))}
	p.tickMetric("ulp_growth_ticks", fmt.Sprintf("when one ULP in %s passes %g", value, analysis.DefaultThreshold), c.Origin.VisibleTick)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}
