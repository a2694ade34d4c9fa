package hazards

import (
	"cmp"
	"math"
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

func checksumBlindSpot() *hazard {
	const period = 120
	faultAt := 100
	var caught [2]int // the tick of detection, by form; 0 if never

	// Each body has a timer, and jumps when that runs out. The client gets one timer
	// wrong. Every tick the peers compare a hash, and if it differs the client takes
	// the host's state.
	both := func(s *study, caught *int, hash func(world, []int32) uint64) []*peer {
		start := time.Now()
		worlds, timers := [2]world{s.collide(), s.collide()}, [2][]int32{make([]int32, s.bodies), make([]int32, s.bodies)}
		var tapes [2]tape
		columns := func(i int) []data.Column { return append(worlds[i].Columns(), data.NewColumn("timer", timers[i])) }
		*caught = 0
		for tick := 0; tick <= s.ticks && s.check(s.ctx.Err()); tick++ {
			for i, w := range worlds {
				if tick == 0 {
					break
				}
				for body := range timers[i] {
					timers[i][body]++
					if timers[i][body] >= period {
						timers[i][body], w.vy[body] = 0, w.vy[body]+1
					}
				}
				w.Step()
			}
			if tick == faultAt {
				timers[1][0]--
			}
			if hash(worlds[0], timers[0]) != hash(worlds[1], timers[1]) {
				*caught = cmp.Or(*caught, tick)
				s.check(worlds[1].Restore(worlds[0].Save(nil)))
				copy(timers[1], timers[0])
			}
			for i := range tapes {
				tapes[i].keep(tick, columns(i))
			}
		}
		spent := time.Since(start) / 2
		return []*peer{s.playBack("host", tapes[0], spent), s.playBack("client", tapes[1], spent)}
	}
	return &hazard{
		name:   "checksum-blind-spot",
		fault:  "Peers resynchronise when a hash of positions differs, which is late for a wrong timer",
		fix:    "hash all state, every tick",
		params: experiments.Params{at(&faultAt, "the timer goes wrong")},
		broken: func(s *study) []*peer {
			s.emulated() // the fault is planted
			return both(s, &caught[0], func(w world, _ []int32) uint64 { return w.Checksum() })
		},
		fixed: func(s *study) []*peer {
			return both(s, &caught[1], func(w world, timers []int32) uint64 {
				return hashOf(append(w.Columns(), data.NewColumn("timer", timers)))
			})
		},
		facts: func(s *study) {
			for i, hash := range []string{"positions", "all state"} {
				if caught[i] == 0 {
					s.fact("hashing "+hash, "finds nothing")
				} else {
					s.fact("hashing "+hash, "finds the fault at tick %d, %s late", caught[i], words.Count(caught[i]-faultAt, "tick"))
				}
			}
			if r, err := twin.Run(s.ctx, sim.Bounce, experiments.Options{}, "b.inject-ulps=1"); s.check(err) {
				c := r.Comparison
				s.fact("bounce at its defaults, with one ULP", "differs until tick %v, yet ends on the checksums %v and %v", c.ReconvergedTick, c.Runs[0].Checksum, c.Runs[1].Checksum)
			}
			w := s.world(s.simulation(sim.Bounce, fp.Strict))
			before := w.Checksum()
			w.x[0], w.y[0] = math.Float32frombits(math.Float32bits(w.x[0])+1), math.Float32frombits(math.Float32bits(w.y[0])-31)
			s.fact("the ×31 checksum, with x up 1 ULP and y down 31", "%016X before, %016X after", before, w.Checksum())
		},
	}
}
