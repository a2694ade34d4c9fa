package hazards

import (
	"fmt"
	"math"
	"math/big"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/hostfp"
	"github.com/ulplab/ulplab/sim/detmath"
	"github.com/ulplab/ulplab/sim/fp"
)

func transcendentals() *hazard {
	strength := 1.0
	// The game steers each body by a wave that runs across the world.
	steer := func(w world, sin func(float32) float32) {
		for i, y := range w.y {
			w.vx[i] += float32(sin(y) * (float32(strength) * dt))
		}
	}
	machine := func(s *study, name string, sin func(float32) float32) *peer {
		return s.game(name, func(w world, _ int) { steer(w, sin) })
	}
	return &hazard{
		name:   "transcendentals",
		fault:  "Two maths libraries round their sines differently",
		fix:    "ship your own: detmath",
		params: experiments.Params{experiments.Float(&strength, "strength", "how hard the wave steers", 0, 100)},
		broken: func(s *study) []*peer {
			s.emulated() // the second library is
			return []*peer{machine(s, "Go's math", func(x float32) float32 { return float32(math.Sin(float64(x))) }), machine(s, "a float library", floatSin)}
		},
		fixed: func(s *study) []*peer {
			// One host has one detmath. The tests pin these bits on other platforms.
			return []*peer{machine(s, "detmath", detmath.Sin), machine(s, "detmath, too", detmath.Sin)}
		},
		facts: func(s *study) {
			// A compiler folds sin of a constant with correct rounding.
			x := float32(1)
			for detmath.Sin(x) == floatSin(x) && x < 100 {
				x++
			}
			s.fact(fmt.Sprintf("sin(%v), correctly rounded as a compiler would fold it", x), "%s", show32(detmath.Sin(x)))
			s.fact("the same from the float library at run time", "%s", show32(floatSin(x)))
			// So near π, sin(x) is π - x to the last bit.
			sinPi := func(bitsOfPi uint) float64 {
				pi, _, _ := big.ParseFloat("3.14159265358979323846264338327950288419716939937510582097", 10, bitsOfPi, big.ToNearestEven)
				sin, _ := pi.Sub(pi, big.NewFloat(math.Pi)).Float64()
				return sin
			}
			s.fact("sin(π) with the x87's 66-bit π, emulated", "%.6f of the true value", sinPi(66)/sinPi(180))
			if hostfp.Available {
				sin, _ := hostfp.X87(hostfp.Sin, 64, math.Pi, 0)
				s.fact("the same on this processor's x87", "%.6f of the true value", sin/sinPi(180))
			}
		},
	}
}

// floatSin is a good sine of the usual kind: reduce by multiples of π, then a
// series, all in float32.
func floatSin(x float32) float32 {
	const piHead, piTail = 3.140625, math.Pi - 3.140625
	turns := float32(math.Round(float64(x * (1 / math.Pi))))
	r := x - float32(turns*piHead) - float32(turns*piTail)
	series := float32(0)
	for _, c := range []float32{1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6} {
		series = float32((series + c) * float32(r*r))
	}
	r += float32(r * series)
	if fp.SaturateInt32(float64(turns))%2 != 0 {
		return -r
	}
	return r
}
