package hazards

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/sum"
)

func parallelSum() *hazard {
	workers, fix := 2, sim.Tree
	params := func(s *study, method sim.Sum, workers int, schedule uint32) sim.Params {
		p := s.paramsFor(sim.Pull, fp.Strict)
		p.Sum, p.Workers, p.ScheduleSeed = method, workers, schedule
		return p
	}
	// twice runs a sum on two machines, with other workers and another schedule.
	twice := func(s *study, method sim.Sum) []*peer {
		return []*peer{s.model(string(method)+" 1", params(s, method, workers, 1)), s.model(string(method)+" 2", params(s, method, workers+1, 2))}
	}
	return &hazard{
		name:     "parallel-sum",
		fault:    "Workers add to one sum in the order in which they arrive",
		fix:      "an ordered, tree or exact sum",
		bodies:   2048,
		threaded: true,
		params: experiments.Params{
			experiments.Int(&workers, "workers", "the first peer's workers; the second has one more", 1, sim.MaxWorkers-1),
			experiments.Choice(&fix, "fix", "the fixed form's sum", sim.Ordered, sim.Tree, sim.Exact),
		},
		broken: func(s *study) []*peer {
			if !s.seeded {
				return twice(s, sim.Arrival)
			}
			s.emulated()
			return twice(s, sim.Shuffled)
		},
		fixed: func(s *study) []*peer { return twice(s, fix) },
		facts: func(s *study) {
			for _, method := range sim.Sums() {
				p := params(s, method, workers, 1)
				if p.Scheduled() && s.seeded {
					continue
				}
				outcome := "agree"
				if c := s.compare(twice(s, method)...); c.FirstDivergentTick.OK {
					outcome = fmt.Sprint("split at tick ", c.FirstDivergentTick)
				} else if p.Scheduled() {
					outcome = "agree, by chance"
				}
				tick := s.time(func(s *study) []*peer { return twice(s, method)[:1] })
				s.fact(string(method), "two runs %s; %.1f µs a tick; off by up to %.1e", outcome, tick.Seconds()*1e6, sumError(s.world(p)))
			}
		},
	}
}

// sumError returns the largest error of the sum of x over a few ticks.
func sumError(w world) (worst float64) {
	for range 20 {
		var truth sum.Exact[float64]
		for _, x := range w.x {
			truth.Add(float64(x))
		}
		got, _, _ := w.Total()
		worst = max(worst, math.Abs(float64(got)-truth.Sum()))
		w.Step()
	}
	return worst
}
