package hazards

import (
	"math"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

func fma() *hazard {
	model := sim.Collide
	return &hazard{
		name:   "fma",
		fault:  "One compiler fuses a product with the sum that it feeds",
		fix:    "no contraction",
		params: experiments.Params{modelParam(&model)},
		broken: func(s *study) []*peer {
			s.emulated()
			return s.inEach(model, fp.Strict, fp.FMA)
		},
		fixed: func(s *study) []*peer { return s.onBothPaths(model) },
		facts: func(s *study) {
			c, d := float32(0.1), float32(0.7)
			a, b := c, -d
			s.fact("a×b + c×d with a = c = 0.1 and b = −d = −0.7", "%s", show32(float32(a*b)+float32(c*d)))
			s.fact("the same, fused", "%s", show32(fp.FMA32(a, b, c*d)))
			s.fact("the rounding error of c×d", "%s", show32(float32(float64(c*d)-float64(float64(c)*float64(d)))))
			// The true value is just under a tie. A float64 rounds it onto the tie.
			a, b, c = 0x1.000002p-24, 0x1.fffffcp-1, 0x1.000002p0
			s.fact("fma(0x1.000002p-24, 0x1.fffffcp-1, 0x1.000002p0) through float64", "%s, which is wrong", show32(float32(math.FMA(float64(a), float64(b), float64(c)))))
			s.fact("the same, rounding the float64 to odd first", "%s", show32(fp.FMA32(a, b, c)))
		},
	}
}
