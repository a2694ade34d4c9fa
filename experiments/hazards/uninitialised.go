package hazards

import (
	"fmt"
	"math"

	"github.com/ulplab/ulplab/experiments"
)

func uninitialised() *hazard {
	garbage := 1000.0
	// The game has a bias that it adds and takes off again, and a wind that it
	// sets only if that has changed. Each starts as whatever the memory held.
	machine := func(s *study, name string, bias, wind float32, initialise bool) *peer {
		if initialise {
			bias, wind = 0, 0
		}
		return s.game(name, func(w world, _ int) {
			const wanted = 0.5
			if !fastMathEqual(wind, wanted) {
				wind = wanted
			}
			for i := range w.vx {
				w.vx[i] = (w.vx[i] + bias) - bias
				if wind > 0 {
					w.vy[i] += float32(wind * dt)
				}
			}
		})
	}
	all := func(s *study, initialise bool) []*peer {
		return []*peer{
			machine(s, "zeroed memory", 0, 0, initialise),
			machine(s, "garbage in the bias", float32(garbage), 0, initialise),
			machine(s, "a NaN in the wind", 0, float32(math.NaN()), initialise),
		}
	}
	return &hazard{
		name:   "uninitialised",
		fault:  "Memory that ought not to matter was never set",
		fix:    "initialise",
		params: experiments.Params{experiments.Float(&garbage, "garbage", "what the memory held", -1e30, 1e30)},
		broken: func(s *study) []*peer {
			s.emulated() // Go zeroes all memory
			return all(s, false)
		},
		fixed: func(s *study) []*peer { return all(s, true) },
		facts: func(s *study) {
			a, b := float32(0.1), float32(garbage)
			s.fact(fmt.Sprintf("0.1 + b − b, with b = %v", b), "%s, from %s", show32((a+b)-b), show32(a))
			s.fact("NaN == 0.5 under fast-math", "%t, so the value is never set", fastMathEqual(float32(math.NaN()), 0.5))
		},
	}
}

// fastMathEqual is == from a compiler that was told there are no NaNs: it skips
// the test for "unordered", which then reads as equal.
func fastMathEqual(a, b float32) bool { return !(a < b) && !(a > b) }
