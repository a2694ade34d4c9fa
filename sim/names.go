package sim

import (
	"fmt"
	"slices"
	"strings"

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

// The limits of [Settings].
const (
	MaxBodies     = 1 << 24 // every count up to here is a float32
	MaxWorkers    = 1024
	MaxInjectULPs = 100_000_000
)

// Injection is a deliberate error in one value. With 0 ULPs there is none.
type Injection struct {
	ULPs  int32 // added to the value's bits, so to an integer itself
	Body  int   // the row
	Field Field
	Tick  int64 // the first tick whose state holds the error
}

// OneULP returns the classic injection: one ULP in body 0's x at tick 0.
func OneULP() Injection { return Injection{ULPs: 1, Field: X} }

// ParamError says that a parameter has a value that it does not take.
type ParamError struct {
	Name  string // as on the command line, without the dashes
	Takes string
	Got   string
}

func (e *ParamError) Error() string {
	return fmt.Sprintf("%s takes %s, not %q", e.Name, e.Takes, e.Got)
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
