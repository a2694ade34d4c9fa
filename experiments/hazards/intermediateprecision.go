package hazards

import (
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

func intermediatePrecision() *hazard {
	model := sim.Collide
	return &hazard{
		name:   "intermediate-precision",
		fault:  "One compiler keeps the temporaries of float expressions as doubles",
		fix:    "round at every step",
		params: experiments.Params{modelParam(&model)},
		broken: func(s *study) []*peer {
			s.emulated()
			return s.inEach(model, fp.Strict, fp.Wide, fp.WideDot)
		},
		fixed: func(s *study) []*peer { return s.onBothPaths(model) },
		facts: func(s *study) {
			tenth := float32(0.1)
			s.fact("0.1f × 0.1f, rounded to float", "%s", show64(float64(tenth*tenth)))
			s.fact("0.1f × 0.1f, kept as a double", "%s", show64(float64(tenth)*float64(tenth)))
			// C lets each product have float, double or long double precision.
			var legal []string
			for _, first := range []fp.X87{24, 53, 64} {
				for _, second := range []fp.X87{24, 53, 64} {
					load := func(x float32) fp.Extended { return first.Load(float64(x)) }
					legal = append(legal, second.Mul(first.Mul(load(0.1), load(0.3)), load(0.7)).String())
				}
			}
			slices.Sort(legal)
			s.fact("the legal values of 0.1f × 0.3f × 0.7f", "%s", strings.Join(slices.Compact(legal), ", "))
		},
	}
}

func modelParam(model *sim.Model) experiments.Param {
	return experiments.Choice(model, "model", "the simulation", sim.Models()...)
}

// onBothPaths runs a model as written, with every operation rounded, in this
// host's fastest code and in portable Go.
func (s *study) onBothPaths(model sim.Model) []*peer {
	p := s.simulation(model, fp.Strict)
	fast := s.model("strict, in the fastest code", p)
	p.Portable = true
	return []*peer{fast, s.model("strict, in portable Go", p)}
}
