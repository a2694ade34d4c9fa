package probe

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// pairAndControl makes the runs of parts 1 and 2 that part 3 needs, when it is alone.
func (p *probe) pairAndControl() error {
	if err := p.stability(); err != nil {
		return err
	}
	p.result.Metrics, p.result.Sections = nil, nil
	runs, _, err := p.repeat(sim.Arrival)
	if err == nil && runs.OutOfOrder == 0 {
		p.warn("False determinism: the arrival runs agree only because their workers never overlapped (%s).", p.whyAlone())
	}
	return err
}

// firstDivergence is part 3: comparing every tick finds where two runs split.
func (p *probe) firstDivergence() error {
	c := p.split
	s := report.Section{Title: "3. Where do two runs split?", Charts: []chart.Chart{named("part3", chart.ULPGrowth(c))}}
	if c.Verdict == analysis.Diverged {
		s.Say("This follows one pair of the arrival runs, so other pairs may split earlier. %s %s", c.SplitText(), c.GrowthText())
		if len(c.Differences) > 0 {
			s.Tables = []report.Table{c.DifferenceTable()}
		}
		unseenAtFirst := len(c.Onsets) > 0 && c.Growth[0].Tick == c.FirstDivergentTick.N && c.Growth[0].Differing == 0
		if unseenAtFirst && !p.own {
			s.Say("At first only velocities differ, which the position checksum cannot see. A position is first seen to differ at tick %d.", c.Onsets[0].Tick)
		}
		if every := p.seenEvery(); every > 1 {
			s.Say("The split is exact, but values and distances were seen only at multiples of %s, where state was kept.", words.Count(every, "tick"))
		}
		if len(c.Onsets) > 0 {
			s.Charts = append(s.Charts, named("part3", chart.FirstDivergence(c)))
		}
	} else {
		s.Say("No two of the arrival runs differ at any tick, so there is no split to find.")
	}
	_, model := p.setup(sim.Bounce)
	if t := p.control.FirstDivergentTick; t.OK {
		s.Say("The control, the %s runs of part 1, splits at tick %v.", model, t)
	} else {
		s.Say("The control, the %s runs of part 1, has no divergent tick.", model)
	}
	p.tickMetric("first_divergent_tick", "the tick at which one pair of those runs first differs; part 2 has the earliest of all five", c.FirstDivergentTick)
	p.tickMetric("control_first_divergent_tick", fmt.Sprintf("the same for part 1's runs of %s, which should have none", model), p.control.FirstDivergentTick)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}
