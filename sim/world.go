// Package sim runs three small simulations whose every bit is specified, on
// real goroutines, with switches that break their determinism on purpose.
//
// By default every operation is float32, rounded to nearest and never fused. Unless
// [Params.Scheduled] is true, a world's states depend on neither the number of
// workers nor the code path nor the platform.
package sim

import (
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/lanes"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// Dt is the length of a tick in seconds.
const Dt = lanes.Dt

// World is a simulation in progress. One goroutine may use it at a time.
type World struct {
	params Params
	path   lanes.Path
	soft   *lanes.Soft // nil in strict arithmetic
	bodies *lanes.Bodies
	total  adder // nil until it is needed
	pool   *pool.Pool
	step   stepper
	tick   int64
	stats  Stats
}

// A stepper advances the bodies from the given tick to the next, without
// allocating. It reports how the work that decides the result was shared.
type stepper func(tick int64) pool.Dispatch

// Stats counts what the scheduler really did. A run that can depend on
// scheduling, yet had no tick out of order, shows nothing by being repeatable.
type Stats struct {
	Workers    int   `json:"workers"`
	Ticks      int64 `json:"ticks"`              // steps taken
	Shared     int64 `json:"shared_ticks"`       // steps in which several workers took chunks
	OutOfOrder int64 `json:"out_of_order_ticks"` // steps in which chunks arrived out of order
}

// New returns a world at tick 0. Close it to end its workers.
func New(p Params) (*World, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	w := &World{params: p, path: lanes.Best(), bodies: start(p.Seed, p.Bodies), pool: pool.New(workersFor(p))}
	if p.Portable {
		w.path = lanes.Portable
	}
	if p.Arith != "" && p.Arith != fp.Strict {
		w.soft = &lanes.Soft{Unit: p.Arith.Unit()}
	}
	switch p.Model {
	case Bounce:
		w.step = w.bounce()
	case Pull:
		w.step = w.pull()
	case Collide:
		w.step = w.collide()
	}
	w.inject()
	return w, nil
}

// workersFor settles the default: a second worker pays only where a step takes
// far longer than handing it over.
func workersFor(p Params) int {
	cores := min(runtime.GOMAXPROCS(0), MaxWorkers)
	bodiesPerWorker := 1 << 18
	if p.Model == Collide {
		bodiesPerWorker = 1 << 13
	}
	switch {
	case p.Workers > 0:
		return p.Workers
	case p.Scheduled():
		return max(cores, 2)
	}
	return max(min(cores, p.Bodies/bodiesPerWorker), 1)
}

// Step advances the world by one tick.
func (w *World) Step() {
	d := w.step(w.tick)
	w.tick++
	w.inject()
	w.stats.Ticks++
	if d.Shared {
		w.stats.Shared++
	}
	if d.OutOfOrder {
		w.stats.OutOfOrder++
	}
}

func (w *World) inject() {
	if in := w.params.Inject; in.ULPs != 0 && in.Tick == w.tick {
		value := &w.Column(in.Field)[in.Body]
		*value = fp.Nudge32(*value, in.ULPs)
	}
}

// Tick returns the number of steps since the start.
func (w *World) Tick() int64 { return w.tick }

// Column returns one field of every body, or nil for an unknown field. The
// slice is the world's own: it changes with each step, and writing to it
// changes the world.
func (w *World) Column(f Field) []float32 {
	i := slices.Index(Fields(), f)
	if i < 0 {
		return nil
	}
	return w.bodies.Columns()[i]
}

// Checksum returns the position checksum: from 0, h = h*31 + bits for x, y and
// z of each body in turn, modulo 2^64. It ignores velocity and collides
// easily, so equal checksums do not prove equal worlds.
func (w *World) Checksum() uint64 {
	return w.path.Checksum(0, w.bodies, 0, w.params.Bodies)
}

// Total returns the sum of all positions, added as [Pull] would add them now.
func (w *World) Total() (x, y, z float32) {
	if w.total == nil {
		w.total = w.adder()
	}
	s, _ := w.total(w.tick)
	return s.X, s.Y, s.Z
}

// Stats returns the scheduler's counts over all steps taken.
func (w *World) Stats() Stats {
	s := w.stats
	s.Workers = w.pool.Workers()
	return s
}

// CodePath names the fastest code that this processor can run: "avx2" or
// "portable".
func CodePath() string { return lanes.Best().String() }

// CodePath names the code that runs this world's steps. For an arithmetic that
// is not strict, that is "emulated".
func (w *World) CodePath() string {
	if w.soft != nil {
		return "emulated"
	}
	return w.path.String()
}

// Close ends the workers. The state stays readable.
func (w *World) Close() { w.pool.Close() }
