package models

import (
	"math"

	"github.com/ulplab/ulplab/sim"
)

type nbody struct {
	X, Y, Z, VX, VY, VZ []float64

	Softening float64 `help:"the distance within which gravity levels off" min:"1e-9"`
	Dt        float64

	pulls [][3][]float64 // by worker and axis: the pull of each body on one
	kick  func(sim.Chunk)
}

// NBody returns a cluster of equal masses under softened gravity, with G and the total
// mass 1. A step changes each velocity by the sum of the pulls of all bodies, moves the
// bodies, and puts their centre of mass back at the origin.
func NBody() sim.Definition {
	return sim.ModelOf[nbody, float64]{
		Name: "nbody", Defaults: nbody{Softening: 0.02, Dt: 0.03}, Entities: 512, Noun: "body", Ticks: 1000, TimeUnit: "units",
		Init: (*nbody).init, Step: (*nbody).step,
		MaxEntities: 1 << 16, EntitiesPerWorker: 256, // the work grows with the square of the bodies
	}
}

func (s *nbody) init(env *sim.Env[float64]) {
	within := func(half float64) float64 { return env.MulAdd(env.Rand().Float64(), 2*half, -half) }
	n := len(s.X)
	for i := range n {
		s.X[i], s.Y[i], s.Z[i] = within(0.5), within(0.5), within(0.5)
		s.VX[i], s.VY[i], s.VZ[i] = within(1), within(1), within(1) // about the speeds that hold the cluster up
	}
	s.pulls = make([][3][]float64, env.Workers())
	for worker := range s.pulls {
		s.pulls[worker] = [3][]float64{make([]float64, n), make([]float64, n), make([]float64, n)}
	}
	s.kick = func(c sim.Chunk) {
		for i := c.Lo; i < c.Hi; i++ {
			s.accelerate(env, i, s.pulls[c.Worker])
		}
	}
}

func (s *nbody) accelerate(env *sim.Env[float64], i int, pulls [3][]float64) {
	n := len(s.X)
	xs, ys, zs, px, py, pz := s.X, s.Y[:n], s.Z[:n], pulls[0][:n], pulls[1][:n], pulls[2][:n]
	x, y, z, mass, core := xs[i], ys[i], zs[i], 1/float64(n), float64(s.Softening*s.Softening)
	var ax, ay, az float64 // the ordered sum costs nothing here, while the divider is busy
	for j := range xs {
		dx, dy, dz := xs[j]-x, ys[j]-y, zs[j]-z
		squared := core + float64(dx*dx) + float64(dy*dy) + float64(dz*dz)
		strength := mass / (squared * math.Sqrt(squared))
		fx, fy, fz := float64(dx*strength), float64(dy*strength), float64(dz*strength)
		px[j], py[j], pz[j] = fx, fy, fz
		ax, ay, az = ax+fx, ay+fy, az+fz
	}
	if env.SumMethod() != sim.Ordered {
		ax, ay, az = env.Sum3(px, py, pz)
	}
	s.VX[i], s.VY[i], s.VZ[i] = env.MulAdd(ax, s.Dt, s.VX[i]), env.MulAdd(ay, s.Dt, s.VY[i]), env.MulAdd(az, s.Dt, s.VZ[i])
}

func (s *nbody) step(env *sim.Env[float64]) {
	n := len(s.X)
	env.For(n, s.kick)
	for i := range n {
		s.X[i], s.Y[i], s.Z[i] = env.MulAdd(s.VX[i], s.Dt, s.X[i]), env.MulAdd(s.VY[i], s.Dt, s.Y[i]), env.MulAdd(s.VZ[i], s.Dt, s.Z[i])
	}
	x, y, z := env.Sum3(s.X, s.Y, s.Z)
	for i := range n {
		s.X[i], s.Y[i], s.Z[i] = s.X[i]-x/float64(n), s.Y[i]-y/float64(n), s.Z[i]-z/float64(n)
	}
}
