package models

import (
	"math"

	"github.com/ulplab/ulplab/sim"
)

type lorenz struct {
	X, Y, Z []float64

	Sigma float64 `help:"the Prandtl number" min:"0"`
	Rho   float64 `help:"how hard the system is driven" min:"0"`
	Beta  float64 `help:"how fast z decays" min:"0"`
	Dt    float64

	move func(sim.Chunk)
}

// Lorenz returns the Lorenz system, integrated by the classic Runge-Kutta method:
//
//	x' = σ(y − x),  y' = x(ρ − z) − y,  z' = xy − βz
//
// Each point is a trajectory of its own. At the defaults the largest Lyapunov exponent
// is 0.9056.
func Lorenz() sim.Definition {
	classic := lorenz{Sigma: 10, Rho: 28, Beta: 8.0 / 3, Dt: 0.01}
	return sim.ModelOf[lorenz, float64]{
		Name: "lorenz", Defaults: classic, Entities: 1, Noun: "point", Ticks: 6000, TimeUnit: "units",
		Init: func(s *lorenz, env *sim.Env[float64]) {
			for i := range s.X {
				p := classic.start(env) // whatever the run's parameters, so that runs which differ in one start alike
				s.X[i], s.Y[i], s.Z[i] = p.x, p.y, p.z
			}
			s.move = func(c sim.Chunk) {
				for i := c.Lo; i < c.Hi; i++ {
					p := s.advance(env, vec{s.X[i], s.Y[i], s.Z[i]})
					s.X[i], s.Y[i], s.Z[i] = p.x, p.y, p.z
				}
			}
		},
		Step: func(s *lorenz, env *sim.Env[float64]) { env.For(len(s.X), s.move) },
	}
}

// start lets a random point settle onto the attractor, and stops it on an outer loop.
// There x is as coarse as y and z. Elsewhere one ULP of x is too fine to reach them, and
// rounding absorbs it in most runs.
func (s *lorenz) start(env *sim.Env[float64]) vec {
	const settling, outer = 1000, 16
	r := env.Rand()
	p := vec{1 + r.Float64(), r.Float64(), r.Float64()}
	for steps := 0; steps < settling || math.Abs(p.x) < outer; steps++ {
		p = s.advance(env, p)
	}
	return p
}

type vec struct{ x, y, z float64 }

// along returns p + h×d.
func along(env *sim.Env[float64], p vec, h float64, d vec) vec {
	return vec{env.MulAdd(h, d.x, p.x), env.MulAdd(h, d.y, p.y), env.MulAdd(h, d.z, p.z)}
}

func (s *lorenz) slope(env *sim.Env[float64], p vec) vec {
	return vec{float64(s.Sigma * (p.y - p.x)), env.MulAdd(p.x, s.Rho-p.z, -p.y), env.MulAdd(p.x, p.y, -float64(s.Beta*p.z))}
}

func (s *lorenz) advance(env *sim.Env[float64], p vec) vec {
	k1 := s.slope(env, p)
	k2 := s.slope(env, along(env, p, s.Dt/2, k1))
	k3 := s.slope(env, along(env, p, s.Dt/2, k2))
	k4 := s.slope(env, along(env, p, s.Dt, k3))
	total := along(env, along(env, along(env, k1, 2, k2), 2, k3), 1, k4)
	return along(env, p, s.Dt/6, total)
}
