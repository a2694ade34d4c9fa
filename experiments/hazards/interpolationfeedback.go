package hazards

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/lockstep"
)

func interpolationFeedback() *hazard {
	jitter := 0.2
	// Each peer has a fixed step, and between steps draws its bodies part of the
	// way from the last position. Its renderer uses its own vendor's estimates.
	each := func(s *study, writeBack bool) (peers []*peer) {
		for vendor, hertz := range frameRates {
			w, frame := s.collide(), s.frames(hertz, jitter)
			previous, drawn := slices.Clone(w.x), make([]float32, s.bodies)
			clock, due := lockstep.Accumulator{Step: tickLength}, 0
			peers = append(peers, s.peer(fmt.Sprint(hertz, " Hz"), func(int) {
				for ; due == 0; due = clock.Advance(frame()) {
					for i, x := range w.x {
						pose := clock.Interpolate(previous[i], x)
						drawn[i] = pose * coarse(1/(w.z[i]+30), 11+vendor)
						if writeBack {
							w.x[i] = pose
						}
					}
				}
				due--
				copy(previous, w.x)
				w.Step()
			}, w.Columns()...))
		}
		return peers
	}
	return &hazard{
		name:   "interpolation-feedback",
		fault:  "The pose that is interpolated for display is written back into the state",
		fix:    "display only reads",
		params: experiments.Params{jitterParam(&jitter)},
		broken: func(s *study) []*peer {
			s.emulated() // the clock is virtual
			return each(s, true)
		},
		fixed: func(s *study) []*peer { return each(s, false) },
		facts: func(s *study) {
			s.fact("the fixed peers, each drawing with another reciprocal estimate", "%s", s.outcome.Fixed.Verdict)
		},
	}
}
