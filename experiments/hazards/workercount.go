package hazards

import (
	"fmt"
	"sync"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/sum"
)

func workerCount() *hazard {
	const chunk = 32
	cores := 8
	// The game takes the mean velocity off every body. Workers add a part each, and
	// the parts are then added in order, so nothing depends on the schedule.
	machine := func(s *study, workers, partSize int) *peer {
		parts := make([]float32, (s.bodies+partSize-1)/partSize)
		return s.game(words.Count(workers, "worker"), func(w world, _ int) {
			var all sync.WaitGroup
			for k := range workers {
				all.Go(func() {
					for i := k; i < len(parts); i += workers {
						parts[i] = sum.Ordered(w.vx[i*partSize : min((i+1)*partSize, s.bodies)])
					}
				})
			}
			all.Wait()
			mean := sum.Ordered(parts) / float32(s.bodies)
			for i := range w.vx {
				w.vx[i] -= mean
			}
		})
	}
	partEach := func(s *study, workers int) *peer { return machine(s, workers, (s.bodies+workers-1)/workers) }
	return &hazard{
		name:   "worker-count",
		fault:  "Each worker adds one part, so the parts depend on the number of cores",
		fix:    "chunks fixed by the body count",
		params: experiments.Params{experiments.Int(&cores, "cores", "the workers of the third machine", 1, 256)},
		broken: func(s *study) []*peer { return []*peer{partEach(s, 2), partEach(s, 3), partEach(s, cores)} },
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, 2, chunk), machine(s, 3, chunk), machine(s, cores, chunk)}
		},
		facts: func(s *study) {
			s.fact(fmt.Sprintf("the broken form twice on %s", words.Count(cores, "worker")), "%s", s.compare(partEach(s, cores), partEach(s, cores)).Verdict)
			race := s.simulation(sim.Pull, fp.Strict)
			race.Sum = sim.Race
			s.fact("a racing sum twice on one worker, which hides the race", "%s", s.compare(s.model("first", race), s.model("second", race)).Verdict)
		},
	}
}
