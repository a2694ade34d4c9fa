package models

import "github.com/ulplab/ulplab/sim"

type logistic struct {
	X []float64
	R float64 `help:"the rate of reproduction" min:"0" max:"4"`

	move func(sim.Chunk)
}

// Logistic returns the logistic map, x ← (r×x)(1 − x). Each point is an orbit of its own.
// At r = 4 the Lyapunov exponent is ln 2: an error doubles every tick.
func Logistic() sim.Definition {
	return sim.ModelOf[logistic, float64]{
		Name: "logistic", Defaults: logistic{R: 4}, Entities: 1, Noun: "point", Ticks: 100,
		Init: func(s *logistic, env *sim.Env[float64]) {
			for i := range s.X {
				// In [0.75, 1), where the first step stretches an error past the reach of rounding.
				s.X[i] = env.MulAdd(env.Rand().Float64(), 0.25, 0.75)
			}
			s.move = func(c sim.Chunk) {
				r, xs := s.R, s.X[c.Lo:c.Hi]
				for i, x := range xs {
					xs[i] = r * x * (1 - x)
				}
			}
		},
		Step: func(s *logistic, env *sim.Env[float64]) { env.For(len(s.X), s.move) },
	}
}
