package hazards

import (
	"fmt"
	"time"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim/lockstep"
)

var frameRates = []int{30, 60, 144}

// frames returns the lengths of a machine's frames, on a virtual clock.
func (s *study) frames(hertz int, jitter float64) func() time.Duration {
	r, mean := s.random(uint64(hertz)), time.Second/time.Duration(hertz)
	reach := time.Duration(float64(mean) * jitter)
	return func() time.Duration { return mean - reach + time.Duration(r.Int64N(int64(2*reach)+1)) }
}

func jitterParam(jitter *float64) experiments.Param {
	return experiments.Float(jitter, "jitter", "how much a frame's length varies, as a share of it", 0, 0.9)
}

// spring is one step of bodies on springs, by the semi-implicit Euler method.
func spring(x, v []float32, stiffness, dt float32) {
	for i := range x {
		v[i] -= float32(stiffness * x[i] * dt)
		x[i] += float32(v[i] * dt)
	}
}

func variableTimestep() *hazard {
	stiffness, jitter := 20.0, 0.2
	// Each peer is looked at every 1/60 s of simulated time.
	each := func(s *study, loop func(w world, frame func() time.Duration) func(tick int)) (peers []*peer) {
		for _, hertz := range frameRates {
			w := s.collide()
			peers = append(peers, s.peer(fmt.Sprint(hertz, " Hz"), loop(w, s.frames(hertz, jitter)), w.Columns()...))
		}
		return peers
	}
	return &hazard{
		name:   "variable-timestep",
		fault:  "Each peer integrates with its own frame time",
		fix:    "a fixed step, with an accumulator",
		params: experiments.Params{experiments.Float(&stiffness, "stiffness", "of the springs", 0.1, 1000), jitterParam(&jitter)},
		broken: func(s *study) []*peer {
			s.emulated() // the clock is virtual
			return each(s, func(w world, frame func() time.Duration) func(int) {
				var done, left time.Duration
				return func(tick int) {
					// A frame that passes the tick is cut there, so that all peers are
					// compared at the same moment.
					for until := time.Duration(tick) * tickLength; done < until; {
						if left == 0 {
							left = frame()
						}
						step := min(left, until-done)
						spring(w.x, w.vx, float32(stiffness), float32(step.Seconds()))
						done, left = done+step, left-step
					}
				}
			})
		},
		fixed: func(s *study) []*peer {
			return each(s, func(w world, frame func() time.Duration) func(int) {
				clock, due := lockstep.Accumulator{Step: tickLength}, 0
				return func(int) {
					for due == 0 {
						due = clock.Advance(frame())
					}
					due--
					spring(w.x, w.vx, float32(stiffness), dt)
				}
			})
		},
		facts: func(s *study) {
			for _, hertz := range frameRates {
				x, v, widest := []float32{1}, []float32{0}, float32(0)
				for range hertz {
					spring(x, v, 4000, 1/float32(hertz))
					widest = max(widest, x[0], -x[0])
				}
				s.fact(fmt.Sprintf("a stiff spring let go from 1, stepped at %d Hz", hertz), "swings to %.3g within a second", widest)
			}
		},
	}
}
