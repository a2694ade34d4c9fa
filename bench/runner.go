package main

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	chaotic "github.com/ulplab/ulplab/sim/models"
)

const shortRounds = 40

// byHand is a model's step as one would write it without ulplab, on the runner's columns.
type byHand func(columns [][]float64)

// runner times the runner against plain loops that start from the same state, and
// nbody on two workers.
func runner(b *bench) error {
	for _, c := range []struct {
		model    sim.Definition
		step     byHand
		entities int
		ticks    int
	}{
		{chaotic.Lorenz(), lorenzByHand, 1, 20_000},
		{chaotic.Lorenz(), lorenzByHand, 4096, 100},
		{chaotic.Logistic(), logisticByHand, 1, 20_000},
		{chaotic.Logistic(), logisticByHand, 4096, 1000},
		{chaotic.NBody(), nbodyByHand, 2048, 2},
	} {
		s := sim.Settings{Bodies: c.entities, Workers: 1}
		best, err := raceFor(shortRounds, handTimer(c.model, s, c.ticks, c.step), runnerTimer(c.model, s, c.ticks))
		if err != nil {
			return err
		}
		allocations, err := allocationsATick(c.model, s)
		if err != nil {
			return err
		}
		d, _ := c.model.Describe() // it has just run
		b.add(fmt.Sprintf("%s in the runner, step and hash, %s", d.Name, words.Count(c.entities, d.Noun)),
			fmt.Sprintf("a loop by hand, at %.3f µs a tick", best[0]/1000), "%.2f× the time, and %d allocations", best[1]/best[0], allocations)
	}
	onWorkers := func(workers int) contender {
		return runnerTimer(chaotic.NBody(), sim.Settings{Bodies: 2048, Workers: workers}, 10)
	}
	best, err := race(onWorkers(1), onWorkers(2))
	if err == nil {
		b.add("nbody, 2048 bodies, two workers", "one worker", "%.2f× as fast", best[0]/best[1])
	}
	return err
}

func runnerTimer(model sim.Definition, s sim.Settings, ticks int) contender {
	return func() (float64, string, error) {
		r, err := sim.Start(model, s)
		if err != nil {
			return 0, "", err
		}
		defer r.Close()
		var hash data.Digest
		start := time.Now()
		for tick := 0; tick < ticks && err == nil; tick++ {
			err = r.Step()
			hash = r.StateHash()
		}
		return float64(time.Since(start)) / float64(ticks), hash.String(), err
	}
}

func handTimer(model sim.Definition, s sim.Settings, ticks int, step byHand) contender {
	return func() (float64, string, error) {
		r, err := sim.Start(model, s)
		if err != nil {
			return 0, "", err
		}
		r.Close()
		frame := r.Frame()
		var columns [][]float64
		for _, c := range frame.Columns {
			columns = append(columns, data.Values[float64](c))
		}
		var hash data.Digest
		start := time.Now()
		for range ticks {
			step(columns)
			hash = frame.Hashes().State
		}
		return float64(time.Since(start)) / float64(ticks), hash.String(), nil
	}
}

func allocationsATick(model sim.Definition, s sim.Settings) (uint64, error) {
	const ticks = 10
	r, err := sim.Start(model, s)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range ticks {
		err = cmp.Or(err, r.Step())
		r.StateHash()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / ticks, err
}

func logisticByHand(columns [][]float64) {
	xs := columns[0]
	for i, x := range xs {
		xs[i] = 4 * x * (1 - x)
	}
}

func lorenzByHand(columns [][]float64) {
	const dt = 0.01
	slope := func(x, y, z float64) (dx, dy, dz float64) {
		return float64(10 * (y - x)), float64(x*(28-z)) - y, float64(x*y) - float64(8.0/3*z)
	}
	xs, ys, zs := columns[0], columns[1], columns[2]
	for i, x := range xs {
		y, z := ys[i], zs[i]
		x1, y1, z1 := slope(x, y, z)
		x2, y2, z2 := slope(x+float64(dt/2*x1), y+float64(dt/2*y1), z+float64(dt/2*z1))
		x3, y3, z3 := slope(x+float64(dt/2*x2), y+float64(dt/2*y2), z+float64(dt/2*z2))
		x4, y4, z4 := slope(x+float64(dt*x3), y+float64(dt*y3), z+float64(dt*z3))
		const sixth = float64(dt) / 6
		xs[i] = x + float64(sixth*(x1+float64(2*x2)+float64(2*x3)+x4))
		ys[i] = y + float64(sixth*(y1+float64(2*y2)+float64(2*y3)+y4))
		zs[i] = z + float64(sixth*(z1+float64(2*z2)+float64(2*z3)+z4))
	}
}

func nbodyByHand(columns [][]float64) {
	const dt, softening = 0.03, float64(0.02)
	xs := columns[0]
	n := len(xs)
	ys, zs := columns[1][:n], columns[2][:n]
	mass := 1 / float64(n)
	for i := range xs {
		var ax, ay, az float64
		for j := range xs {
			dx, dy, dz := xs[j]-xs[i], ys[j]-ys[i], zs[j]-zs[i]
			squared := softening*softening + float64(dx*dx) + float64(dy*dy) + float64(dz*dz)
			strength := mass / (squared * math.Sqrt(squared))
			ax, ay, az = ax+float64(dx*strength), ay+float64(dy*strength), az+float64(dz*strength)
		}
		columns[3][i] += float64(ax * dt)
		columns[4][i] += float64(ay * dt)
		columns[5][i] += float64(az * dt)
	}
	for axis, ps := range columns[:3] {
		total := 0.0
		for i, v := range columns[3+axis] {
			ps[i] += float64(v * dt)
			total += ps[i]
		}
		for i := range ps {
			ps[i] -= total / float64(n)
		}
	}
}
