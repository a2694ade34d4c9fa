package hazards

import (
	"math"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/hostfp"
)

func estimates() *hazard {
	bits := 12
	// The game draws each body to the origin, and slows it by 1/(1 + distance²).
	machine := func(s *study, name string, reciprocal, reciprocalRoot func(float32) float32) *peer {
		return s.game(name, func(w world, _ int) {
			for i, x := range w.x {
				l := float32(x*x) + float32(w.y[i]*w.y[i]) + 1
				pull := float32(x*reciprocalRoot(l)) + float32(w.vx[i]*reciprocal(l))
				w.vx[i] -= float32(pull * dt)
			}
		})
	}
	divide := func(x float32) float32 { return 1 / x }
	root := func(x float32) float32 { return 1 / sqrt(x) }
	vendor := func(s *study, name string, bits int) *peer {
		return machine(s, name, func(x float32) float32 { return coarse(divide(x), bits) }, func(x float32) float32 { return coarse(root(x), bits) })
	}
	return &hazard{
		name:   "estimates",
		fault:  "Each vendor's reciprocal and reciprocal-root instructions have a table of their own",
		fix:    "divide and square root",
		params: experiments.Params{experiments.Int(&bits, "bits", "the precision of the emulated vendor's table", 4, 21)},
		broken: func(s *study) []*peer {
			s.emulated() // one of the two vendors always is
			if !hostfp.Available {
				s.lacks("the x86 estimate instructions")
				return []*peer{vendor(s, "an emulated vendor", bits+1), vendor(s, "another emulated vendor", bits)}
			}
			return []*peer{machine(s, "this processor", hostfp.Reciprocal, hostfp.ReciprocalRoot), vendor(s, "an emulated vendor", bits)}
		},
		fixed: func(s *study) []*peer {
			wide := func(x float32) float32 { return float32(1 / float64(x)) }
			return []*peer{machine(s, "dividing floats", divide, root), machine(s, "dividing doubles", wide, func(x float32) float32 { return wide(sqrt(x)) })}
		},
		facts: func(s *study) {
			s.fact("1/−997, divided", "%s", show32(divide(-997)))
			s.fact("the emulated estimate", "%s, within %.2f × 2^-12 of the truth from 1 to 2", show32(coarse(divide(-997), bits)), worstError(func(x float32) float32 { return coarse(divide(x), bits) }))
			if hostfp.Available {
				s.fact("this processor's estimate, whose low bits tell the vendor", "%s, within %.2f × 2^-12; x86 allows 1.5", show32(hostfp.Reciprocal(-997)), worstError(hostfp.Reciprocal))
			}
		},
	}
}

// coarse keeps the first bits of x's fraction, and puts x in the middle of
// what they leave open, as a table would.
func coarse(x float32, bits int) float32 {
	half := uint32(1) << (22 - bits)
	return math.Float32frombits(math.Float32bits(x)&^(2*half-1) | half)
}

func worstError(reciprocal func(float32) float32) (worst float64) {
	for x := float32(1); x < 2; x += 0x1p-16 {
		worst = max(worst, math.Abs(float64(float64(reciprocal(x))*float64(x))-1))
	}
	return worst * 0x1p12
}
