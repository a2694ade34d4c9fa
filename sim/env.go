package sim

import (
	"fmt"
	"math/rand/v2"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// Env is what a model's Init and Step compute with. Through it the run's settings reach
// the model: the workers through For, the way of adding through Sum, the seed through
// Rand, and fma, wide and wide-dot through MulAdd and Dot.
//
// The rounding modes and ftz need none of that. They are set in the control register
// of the step's own goroutine and of For's workers, so they reach plain + and *. They
// do not reach a goroutine that the model starts itself, nor constants, which the compiler
// has already rounded. They need amd64 or arm64, and are refused elsewhere. On arm64, ftz
// differs from x86's for a result that rounds up to the smallest normal number.
type Env[F Float] struct {
	*stage
	operations operations
	timeStep   F // rounded to F once, and not in each step under its rounding mode
	adder      adder[F]

	body     func(Chunk) // of the For in progress
	runChunk pool.Job    // calls body; made once, so that For allocates nothing
}

func newEnv[F Float](s *stage) *Env[F] {
	e := &Env[F]{stage: s}
	e.adder.start(s)
	e.runChunk = func(worker, lo, hi int) { e.body(Chunk{lo, hi, worker, &s.random}) }
	return e
}

// applySettings ends Init, which is strict and ordered in every run.
func (e *Env[F]) applySettings() {
	e.operations = operationsFor(e.stage)
	e.adder.applySettings()
}

// Chunk is a share of the work of [Env.For]: the items Lo to Hi-1.
type Chunk struct {
	Lo, Hi int
	// Worker is below [Env.Workers], and no two chunks of one worker run at once. It
	// is for choosing scratch memory. It changes from run to run, so results must not
	// depend on it.
	Worker int

	random *randomness
}

// Rand returns the chunk's own generator, whose draws do not depend on the workers.
func (c Chunk) Rand() *rand.Rand {
	g := &c.random.workers[c.Worker]
	g.chunk = uint64(c.Lo)
	return g.rand
}

// For calls body for each chunk of [ChunkSize] items in [0, n), on the run's workers,
// and returns when all are done. The chunks are the same for any number of workers.
// Inside body, every method of Env may be used except For, ForSpans and Rand.
//
// For allocates nothing, but Go allocates a function literal that captures variables.
// A model that must avoid that makes the function once, in Init.
func (e *Env[F]) For(n int, body func(Chunk)) { e.ForSpans(n, ChunkSize, body) }

// ForSpans is For with chunks of span items.
func (e *Env[F]) ForSpans(n, span int, body func(Chunk)) {
	if span < 1 {
		panic(fmt.Sprintf("Env.ForSpans needs a span of at least 1, not %d", span))
	}
	crew := &e.crew
	if crew.inFor {
		panic(errNestedFor)
	}
	crew.inFor = true
	defer func() { crew.inFor = false }()
	e.random.loop++
	if !crew.alone(n, span) {
		e.share(n, span, body)
		return
	}
	for lo := 0; lo < n; lo += span {
		body(Chunk{lo, min(lo+span, n), 0, &e.random})
	}
}

func (e *Env[F]) share(n, span int, body func(Chunk)) {
	crew := &e.crew
	if !crew.claim() {
		panic(errNestedFor)
	}
	defer crew.release()
	e.body = body
	crew.loops = either(crew.loops, crew.share(n, span, e.runChunk))
}

// Sum adds xs by the run's method. Inside For the one worker adds them all. That gives
// the same bits, except that Arrival and Race are then as Ordered.
func (e *Env[F]) Sum(xs []F) F {
	return e.adder.add(&terms[F]{columns: [3][]F{xs}, count: 1})[0]
}

// Sum3 is Sum for three slices of one length, such as the axes of a vector. It is
// faster than three calls, and each chunk's three parts arrive together.
func (e *Env[F]) Sum3(xs, ys, zs []F) (x, y, z F) {
	if len(ys) != len(xs) || len(zs) != len(xs) {
		panic(fmt.Sprintf("Env.Sum3 needs slices of one length, not of %d, %d and %d", len(xs), len(ys), len(zs)))
	}
	total := e.adder.add(&terms[F]{columns: [3][]F{xs, ys, zs}, count: 3})
	return total[0], total[1], total[2]
}

// Rand returns a generator drawn from the run's seed and the tick. Inside For, use
// [Chunk.Rand]. Its uniform draws are the same on every platform; NormFloat64 and
// ExpFloat64 call package math, and may not be.
func (e *Env[F]) Rand() *rand.Rand { return e.random.shared.rand }

// Tick returns the tick that is being computed: 0 in Init, and 1 in the first step.
func (e *Env[F]) Tick() int64 { return e.tick }

// Dt returns the time step.
func (e *Env[F]) Dt() F { return e.timeStep }

// Workers returns the number of workers.
func (e *Env[F]) Workers() int { return e.crew.pool.Workers() }

// Seed returns the run's seed, for a model that has its own generator.
func (e *Env[F]) Seed() uint32 {
	e.usage.seed.raise()
	return e.settings.Seed
}

// The rest is for a model with tuned code of its own for some settings.

// SumMethod returns the way in which the steps' sums are added.
func (e *Env[F]) SumMethod() Sum { return e.settings.Sum }

// Portable reports whether the run asks for no assembly.
func (e *Env[F]) Portable() bool {
	e.usage.portable.raise()
	return e.settings.Portable
}

// Arith returns the arithmetic of the steps.
func (e *Env[F]) Arith() fp.Arith { return e.settings.Arith }

// MarkArith records that this step computed in [Env.Arith] with code of its own, so
// that the setting is not reported as having had nothing to act on.
func (e *Env[F]) MarkArith() { e.usage.steps.arith.raise() }

// Emulation returns the unit on which the steps of a model that Emulates must compute,
// in place of the control register. ok is false when they need none.
func (e *Env[F]) Emulation() (u fp.Unit, ok bool) {
	if e.emulation == nil {
		return u, false
	}
	return *e.emulation, true
}
