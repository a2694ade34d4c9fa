package hazards

import (
	"fmt"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/fp"
)

func epsilon() *hazard {
	const damage = float32(25)
	hitAt, tolerance := 100, 1e-3
	dies := func(health float32, tolerance float64) bool { return health-damage <= float32(tolerance) }
	// edge is the most health with which a unit dies.
	edge := func(tolerance float64) float32 {
		health := fp.Nudge32(damage+float32(tolerance), 4)
		for !dies(health, tolerance) {
			health = fp.Nudge32(health, -1)
		}
		return health
	}
	// Unit 0 is hit once, and stops if it dies. The client worked its health out by
	// itself, and is one ULP off. It takes the host's value if the two are unequal.
	both := func(s *study, equal func(a, b float32) bool) (peers []*peer) {
		host := edge(tolerance)
		client := fp.Nudge32(host, 1)
		if !equal(host, client) {
			client = host
		}
		for i, name := range []string{"host", "client"} {
			w, health := s.collide(), make([]float32, s.bodies)
			health[0] = []float32{host, client}[i]
			peers = append(peers, s.peer(name, func(tick int) {
				w.Step()
				if tick >= hitAt && dies(health[0], tolerance) {
					w.vx[0], w.vy[0], w.vz[0] = 0, 0, 0
				}
			}, append(w.Columns(), data.NewColumn("health", health))...))
		}
		return peers
	}
	return &hazard{
		name:   "epsilon",
		fault:  "Peers pass as in sync within a tolerance, and then one ULP decides whether a unit lives",
		fix:    "exact equality of state",
		params: experiments.Params{at(&hitAt, "the unit is hit"), experiments.Float(&tolerance, "tolerance", "for the test of death, and of being in sync", 1e-5, 1)},
		broken: func(s *study) []*peer {
			s.emulated() // the ULP is planted
			return both(s, func(a, b float32) bool { return max(a-b, b-a) <= float32(tolerance) })
		},
		fixed: func(s *study) []*peer { return both(s, func(a, b float32) bool { return a == b }) },
		facts: func(s *study) {
			for _, t := range []float64{0, tolerance, 10 * tolerance} {
				s.fact(fmt.Sprintf("25 damage, with a tolerance of %g", t), "kills at health %s, but not at %s", show32(edge(t)), show32(fp.Nudge32(edge(t), 1)))
			}
		},
	}
}
