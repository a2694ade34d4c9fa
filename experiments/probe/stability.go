package probe

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
)

// stability is part 1: work that shares nothing repeats, however it is scheduled.
func (p *probe) stability() (err error) {
	table := report.Table{Columns: []string{"run", "final checksum", "ticks shared by workers", "ticks out of order"}}
	var shared, outOfOrder int64
	setup, model := p.setup(sim.Bounce)
	p.details.Stable, p.control, err = p.compare("stable runs", false, p.repeats(setup, "stable", stableRuns)...)
	if err != nil {
		return err
	}
	for _, r := range p.details.Stable {
		table.Add(r.Name, r.Checksum.String(), fmt.Sprint(r.Shared), fmt.Sprint(r.OutOfOrder))
		shared, outOfOrder = shared+r.Shared, outOfOrder+r.OutOfOrder
	}

	s := report.Section{Title: "1. Does a parallel run repeat?", Tables: []report.Table{table}, Charts: []chart.Chart{named("part1", chart.Groups(p.control))}}
	stable, runs := 1.0, fmt.Sprintf("%d runs of %s on %s", stableRuns, model, words.Count(p.workers(), "worker"))
	// What follows is true of bounce, but unknown of another model.
	ifDiverged, ifSame := " Each body is updated alone, so this should be impossible: suspect the build or the hardware.", " Each body is updated alone, so the order cannot matter."
	if p.own {
		ifDiverged, ifSame = " Candidates are workers that write to one place, the order of a map, the clock, and a variable outside the model's state.", ""
	}
	switch {
	case p.control.Verdict == analysis.Diverged:
		stable = 0
		s.Say("No. The %s first differ at tick %v.%s", runs, p.control.FirstDivergentTick, ifDiverged)
	case shared == 0:
		s.Say("The %s agree at every tick, but one worker did all the work, so this shows nothing about parallelism.", runs)
		p.warn("Part 1 never ran on two workers at once (%s), so it shows only that a serial run repeats.", cmp.Or(p.details.Stable[0].whyIdle("workers"), p.whyAlone()))
	case p.control.Verdict == analysis.Inconclusive:
		s.Say("The %s show no difference, but that is inconclusive.", runs)
		p.warn("Part 1 is inconclusive. %s", p.control.Doubts()[0])
	default:
		s.Say("Yes. The %s have the same state at every tick, although chunks finished out of order in %d of their %s.%s",
			runs, outOfOrder, words.Count(stableRuns*p.base.Ticks, "step"), ifSame)
	}
	if p.control.Verdict == analysis.Inconclusive || p.own && stable == 1 && shared == 0 {
		stable = math.NaN()
	}
	p.result.Checksum = p.details.Stable[0].Checksum
	p.metric("checksum_stable_runs", fmt.Sprintf("whether %d parallel runs of %s agree (1 is yes)", stableRuns, model), stable)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}

func named(prefix string, c chart.Chart) chart.Chart {
	c.Name = prefix + "-" + c.Name
	return c
}
