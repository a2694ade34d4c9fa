package hazards

import (
	"math/rand/v2"

	"github.com/ulplab/ulplab/experiments"
)

func sharedRNG() *hazard {
	sparkAt := 100
	// Each tick the game pushes one body, chosen at random. A peer with particle
	// effects switched on also draws for a spark, once.
	machine := func(s *study, name string, gameplay, effects *rand.Rand) *peer {
		return s.game(name, func(w world, tick int) {
			if effects != nil && tick == sparkAt {
				effects.Float32()
			}
			w.vx[gameplay.IntN(s.bodies)] += gameplay.Float32() - 0.5
		})
	}
	return &hazard{
		name:   "shared-rng",
		fault:  "A particle effect draws from the gameplay's random generator",
		fix:    "a seeded generator for gameplay alone",
		params: experiments.Params{at(&sparkAt, "the effect draws")},
		broken: func(s *study) []*peer {
			shared := s.random(0)
			return []*peer{machine(s, "effects off", s.random(0), nil), machine(s, "effects on", shared, shared)}
		},
		fixed: func(s *study) []*peer {
			return []*peer{machine(s, "effects off", s.random(0), nil), machine(s, "effects on", s.random(0), s.random(1))}
		},
		facts: func(s *study) {
			unseeded := func(stream uint64) *rand.Rand {
				if s.seeded {
					return s.random(stream)
				}
				return rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
			}
			s.fact("two runs with an unseeded generator", "%s", s.compare(machine(s, "first", unseeded(1), nil), machine(s, "second", unseeded(2), nil)).Headline())
		},
	}
}
