package sim

import (
	"slices"

	"github.com/ulplab/ulplab/sim/internal/lanes"
)

// Dt is the length of a tick of a built-in [Model], in seconds.
const Dt = lanes.Dt

// World is a [Runner] of a built-in [Model], with its float32 columns at hand. One
// goroutine may use it at a time.
type World struct {
	params Params
	runner *Runner
	state  *bodies
}

// New returns a world at tick 0. Close it to end its workers.
func New(p Params) (*World, error) {
	err := p.Validate()
	if err != nil {
		return nil, err
	}
	r, err := Start(p.Model, p.Settings())
	if err != nil {
		return nil, err
	}
	return &World{p, r, StateOf[bodies](r)}, nil
}

// Step advances the world by one tick.
func (w *World) Step() {
	err := w.runner.Step()
	if err != nil {
		panic(err) // no built-in model can fail
	}
}

// Tick returns the number of steps since the start.
func (w *World) Tick() int64 { return w.runner.Tick() }

// Column returns one field of every body, or nil for an unknown field. The
// slice is the world's own: it changes with each step, and writing to it
// changes the world.
func (w *World) Column(f Field) []float32 {
	i := slices.Index(Fields(), f)
	if i < 0 {
		return nil
	}
	return w.state.Columns()[i]
}

// Checksum returns the position checksum: from 0, h = h*31 + bits for x, y and
// z of each body in turn, modulo 2^64. It ignores velocity and collides
// easily, so equal checksums do not prove equal worlds.
func (w *World) Checksum() uint64 { return w.state.checksum() }

// Total returns the sum of all positions, added as [Pull] would add them now.
func (w *World) Total() (x, y, z float32) {
	r, s := w.runner, w.state
	r.tick++ // a drawn order belongs to the step that leaves this tick
	r.crew.run(func() { x, y, z = s.env.Sum3(s.X, s.Y, s.Z) })
	r.tick--
	return x, y, z
}

// Stats returns the scheduler's counts over all steps taken.
func (w *World) Stats() Stats { return w.runner.Stats() }

// CodePath names the fastest code that this processor can run: "avx2" or
// "portable".
func CodePath() string { return lanes.Best().String() }

// CodePath names the code that runs this world's steps: "avx2", "portable", or
// "emulated" for an arithmetic that is computed in software.
func (w *World) CodePath() string { return w.runner.CodePath() }

// Close ends the workers. The state stays readable.
func (w *World) Close() { w.runner.Close() }
