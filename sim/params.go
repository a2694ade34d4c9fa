package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// Model names a built-in float32 simulation. It is a [Definition].
type Model string

// The models. docs/models.md defines each to the bit.
const (
	Bounce  Model = "bounce"  // each body alone, under gravity
	Pull    Model = "pull"    // all bodies drawn to their centre: a shared sum
	Collide Model = "collide" // soft spheres in a box: chaotic
)

// Models lists them.
func Models() []Model { return []Model{Bounce, Pull, Collide} }

// Sum names the way in which [Env.Sum] adds.
type Sum string

// The ways to add.
const (
	Ordered  Sum = "ordered"  // term 0, 1, 2, …
	Arrival  Sum = "arrival"  // chunks under a lock, as the workers arrive
	Race     Sum = "race"     // with no lock, so that updates are also lost
	Shuffled Sum = "shuffled" // chunks in an order drawn from the schedule seed
	Tree     Sum = "tree"     // pairwise, in a shape fixed by the number of terms
	Kahan    Sum = "kahan"    // compensated, in the order of Shuffled
	Exact    Sum = "exact"    // without error, rounded once
)

// Sums lists the ways to add.
func Sums() []Sum { return []Sum{Ordered, Arrival, Race, Shuffled, Tree, Kahan, Exact} }

// Scheduled reports whether the sum depends on how the workers happen to be scheduled.
func (s Sum) Scheduled() bool { return s == Arrival || s == Race }

func (s Sum) drawsOrder() bool { return s == Shuffled || s == Kahan }

// Field names a column of a model's state.
type Field string

// The fields of a [Model]: position and velocity.
const (
	X  Field = "x"
	Y  Field = "y"
	Z  Field = "z"
	VX Field = "vx"
	VY Field = "vy"
	VZ Field = "vz"
)

// Fields lists the fields in the order in which they are stored and hashed.
func Fields() []Field { return []Field{X, Y, Z, VX, VY, VZ} }

// The limits of [Params].
const (
	MaxBodies     = 1 << 24 // every count up to here is a float32
	MaxWorkers    = 1024
	MaxInjectULPs = 100_000_000
)

// Params describes a [World]. Start from [DefaultParams].
type Params struct {
	Model  Model
	Seed   uint32 // of the starting state; not 0
	Bodies int
	// Workers is the number of goroutines that share a step. With 0, small
	// deterministic work runs inline and the rest on every core.
	Workers      int
	Sum          Sum      // used by Pull alone
	Arith        fp.Arith // of the steps; "" means Strict
	ScheduleSeed uint32   // draws the orders of Shuffled and Kahan
	Inject       Injection
	Portable     bool // use neither assembly nor the control register; the bits are the same
}

// Injection is a deliberate error in one value. With 0 ULPs there is none.
type Injection struct {
	ULPs  int32 // added to the value's bits, so to an integer itself
	Body  int   // the row
	Field Field
	Tick  int64 // the first tick whose state holds the error
}

// DefaultParams returns 4096 bouncing bodies from seed 0xC0FFEE.
func DefaultParams() Params {
	return Params{Model: Bounce, Seed: DefaultSeed, Bodies: 4096, Sum: Ordered, Arith: fp.Strict, ScheduleSeed: 1, Inject: Injection{Field: X}}
}

// OneULP returns the classic injection: one ULP in body 0's x at tick 0.
func OneULP() Injection { return Injection{ULPs: 1, Field: X} }

// Scheduled reports whether the results depend on how the workers happen to be
// scheduled, so that a second run may differ.
func (p Params) Scheduled() bool { return p.Model == Pull && p.Sum.Scheduled() }

// Settings returns the parameters in the form that [Start] takes.
func (p Params) Settings() Settings {
	return Settings{
		Seed: p.Seed, Entities: p.Bodies, Workers: p.Workers, Sum: p.Sum, Arith: p.Arith,
		ScheduleSeed: p.ScheduleSeed, Inject: p.Inject, Portable: p.Portable,
	}
}

// ParamError says that a parameter has a value that it does not take.
type ParamError struct {
	Name  string // as on the command line, without the dashes
	Takes string
	Got   string
}

func (e *ParamError) Error() string {
	return fmt.Sprintf("%s takes %s, not %q", e.Name, e.Takes, e.Got)
}

// Validate returns a [*ParamError] for the first parameter that is out of range.
func (p Params) Validate() error {
	d, err := p.Model.Describe()
	return cmp.Or(err,
		within("seed", int64(p.Seed), 1, 1<<32-1),
		within("bodies", int64(p.Bodies), 1, MaxBodies),
		within("workers", int64(p.Workers), 0, MaxWorkers),
		oneOf("sum", p.Sum, Sums()),
		oneOf("arith", cmp.Or(p.Arith, fp.Strict), fp.Ariths()),
		d.validateInjection(p.Inject, p.Bodies))
}

func within(name string, got, lo, hi int64) error {
	if lo <= got && got <= hi {
		return nil
	}
	return &ParamError{name, fmt.Sprintf("a whole number from %d to %d", lo, hi), fmt.Sprint(got)}
}

func oneOf[S ~string](name string, got S, known []S) error {
	if slices.Contains(known, got) {
		return nil
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return &ParamError{name, "one of " + strings.Join(names, ", "), string(got)}
}

// ChunkSize is the number of items that a worker takes at a time.
const ChunkSize = pool.ChunkSize
