package probe

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/sim"
)

// firstDivergence is part 3: comparing every tick finds where two runs split.
func (p *probe) firstDivergence() error {
	c := p.split
	s := report.Section{Title: "3. Where do two runs split?"}
	if c.Verdict == analysis.Diverged {
		s.Charts = []chart.Chart{named("part3", chart.ULPGrowth(c))}
		s.Say("This follows the first two of the arrival runs to split. %s %s", c.SplitText(), c.GrowthText())
		if len(c.Differences) > 0 {
			s.Tables = []report.Table{c.DifferenceTable()}
		}
		unseenAtFirst := len(c.Onsets) > 0 && c.Growth[0].Tick == c.FirstDivergentTick.N && c.Growth[0].Differing == 0
		if unseenAtFirst && !p.own {
			s.Say("At first only velocities differ, which the position checksum cannot see. A position is first seen to differ at tick %d.", c.Onsets[0].Tick)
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
	p.tickMetric("first_divergent_tick", "the first tick at which two of those runs differ", c.FirstDivergentTick)
	p.tickMetric("control_first_divergent_tick", fmt.Sprintf("the same for part 1's runs of %s, which should have none", model), p.control.FirstDivergentTick)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}
