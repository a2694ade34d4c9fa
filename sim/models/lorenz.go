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

var classicLorenz = lorenz{Sigma: 10, Rho: 28, Beta: 8.0 / 3, Dt: 0.01}

// Lorenz returns the Lorenz system, integrated by the classic Runge-Kutta method:
//
//	x' = σ(y − x),  y' = x(ρ − z) − y,  z' = xy − βz
//
// Each point is a trajectory of its own. At the defaults the largest Lyapunov exponent
// is 0.9056.
func Lorenz() sim.Definition {
	return sim.ModelOf[lorenz, float64]{
		Name: "lorenz", Defaults: classicLorenz, Entities: 1, Noun: "point", Ticks: 6000, TimeUnit: "units",
		Init: (*lorenz).init,
		Step: func(s *lorenz, env *sim.Env[float64]) { env.For(len(s.X), s.move) },
	}
}

// init lets each point settle onto the classic attractor, whatever the run's parameters,
// so that runs which differ in one start alike. It stops the point on an outer loop, where
// x is as coarse as y and z. Elsewhere one ULP of x is too fine to reach them, and rounding
// absorbs it in most runs.
func (s *lorenz) init(env *sim.Env[float64]) {
	const settling, outer = 1000, 16
	r, classic := env.Rand(), classicLorenz
	classic.X, classic.Y, classic.Z = s.X, s.Y, s.Z
	for i := range s.X {
		s.X[i], s.Y[i], s.Z[i] = r.Float64(), r.Float64(), r.Float64()
		for steps := 0; steps < settling || math.Abs(s.X[i]) < outer; steps++ {
			classic.advance(env, i, i+1)
		}
	}
	s.move = func(c sim.Chunk) { s.advance(env, c.Lo, c.Hi) }
}

// advance moves the points lo to hi-1. Its last products are those that fma and wide act on.
func (s *lorenz) advance(env *sim.Env[float64], lo, hi int) {
	sigma, rho, beta, dt := s.Sigma, s.Rho, s.Beta, s.Dt
	slope := func(p vec) vec {
		return vec{float64(sigma * (p.y - p.x)), float64(p.x*(rho-p.z)) - p.y, float64(p.x*p.y) - float64(beta*p.z)}
	}
	half, sixth := dt/2, dt/6
	xs, ys, zs := s.X[lo:hi], s.Y[lo:hi], s.Z[lo:hi]
	for i := range xs {
		p := vec{xs[i], ys[i], zs[i]}
		k1 := slope(p)
		k2 := slope(p.along(half, k1))
		k3 := slope(p.along(half, k2))
		k4 := slope(p.along(dt, k3))
		k := k1.along(2, k2).along(2, k3).along(1, k4)
		xs[i], ys[i], zs[i] = env.MulAdd(sixth, k.x, p.x), env.MulAdd(sixth, k.y, p.y), env.MulAdd(sixth, k.z, p.z)
	}
}

type vec struct{ x, y, z float64 }

// along returns p + h×d.
func (p vec) along(h float64, d vec) vec {
	return vec{p.x + float64(h*d.x), p.y + float64(h*d.y), p.z + float64(h*d.z)}
}
