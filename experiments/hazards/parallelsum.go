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
	params := func(s *study, method sim.Sum, workers int, schedule uint32) experiments.Simulation {
		p := s.simulation(sim.Pull, fp.Strict)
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
				if method.Scheduled() && s.seeded {
					continue
				}
				outcome := "agree"
				if c := s.compare(twice(s, method)...); c.FirstDivergentTick.OK {
					outcome = fmt.Sprint("split at tick ", c.FirstDivergentTick)
				} else if method.Scheduled() {
					outcome = "agree, by chance"
				}
				tick := s.time(func(s *study) []*peer { return twice(s, method)[:1] })
				s.fact(string(method), "two runs %s; %.1f µs a tick; off by up to %.1e", outcome, tick.Seconds()*1e6, s.sumError(p))
			}
		},
	}
}

// adding is the state of a model whose step only adds up its column.
type adding struct {
	X     []float32
	total float32
}

var adder = sim.ModelOf[adding, float32]{
	Name: "adder", Entities: 1,
	Init: func(*adding, *sim.Env[float32]) {},
	Step: func(s *adding, env *sim.Env[float32]) { s.total = env.Sum(s.X) },
}

// sumError returns the largest error of the sum of x over a few ticks of a run.
func (s *study) sumError(p experiments.Simulation) (worst float64) {
	w := s.world(p)
	p.Model = adder
	adds := s.world(p)
	for range 20 {
		var truth sum.Exact[float64]
		for _, x := range w.x {
			truth.Add(float64(x))
		}
		copy(adds.x, w.x)
		adds.Step()
		worst = max(worst, math.Abs(float64(sim.StateOf[adding](adds.Runner).total)-truth.Sum()))
		w.Step()
	}
	return worst
}
