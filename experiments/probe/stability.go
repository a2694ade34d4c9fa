package probe

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/words"
)

// stability is part 1: work that shares nothing repeats, however it is scheduled.
func (p *probe) stability() (err error) {
	table := report.Table{Columns: []string{"run", "final checksum", "ticks shared by workers", "ticks out of order"}}
	var shared, outOfOrder int64
	for i := range stableRuns {
		r, err := p.record(p.base, fmt.Sprint("stable-", i+1), false)
		if err != nil {
			return err
		}
		p.details.Stable = append(p.details.Stable, r)
		table.Add(r.Name, r.Checksum.String(), fmt.Sprint(r.Shared), fmt.Sprint(r.OutOfOrder))
		shared, outOfOrder = shared+r.Shared, outOfOrder+r.OutOfOrder
	}
	if p.control, err = p.compare(p.details.Stable...); err != nil {
		return err
	}

	s := report.Section{Title: "1. Does a parallel run repeat?", Tables: []report.Table{table}, Charts: []chart.Chart{named("part1", chart.Groups(p.control))}}
	stable, runs := 0.0, fmt.Sprintf("%d runs of bounce on %s", stableRuns, words.Count(p.workers(), "worker"))
	switch {
	case p.control.Verdict != analysis.Same:
		s.Say("No. The %s first differ at tick %v. Each body is updated alone, so this should be impossible: suspect the build or the hardware.", runs, p.control.FirstDivergentTick)
	case shared == 0:
		stable = 1
		s.Say("The %s agree at every tick, but one worker did all the work, so this shows nothing about parallelism.", runs)
		p.warn("Part 1 never ran on two workers at once (%s), so it shows only that a serial run repeats.", p.whyAlone())
	default:
		stable = 1
		s.Say("Yes. The %s have the same state at every tick, although chunks finished out of order in %d of their %s. Each body is updated alone, so the order cannot matter.",
			runs, outOfOrder, words.Count(stableRuns*p.base.Ticks, "step"))
	}
	p.result.Checksum = p.details.Stable[0].Checksum
	p.metric("checksum_stable_runs", fmt.Sprintf("1 if %d parallel runs of bounce agree, else 0", stableRuns), stable)
	p.result.Sections = append(p.result.Sections, s)
	return nil
}

func named(prefix string, c chart.Chart) chart.Chart {
	c.Name = prefix + "-" + c.Name
	return c
}
