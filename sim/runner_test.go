package sim_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// run starts a model and takes some steps.
func run(t *testing.T, model sim.Definition, s sim.Settings, ticks int) *sim.Runner {
	t.Helper()
	r, err := sim.Start(model, s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return advance(t, r, ticks)
}

func advance(t *testing.T, r *sim.Runner, ticks int) *sim.Runner {
	t.Helper()
	for range ticks {
		err := r.Step()
		if err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

type column struct{ X []float64 }

// scalar returns a model of one value, which starts at 0.
func scalar(step func(*column, *sim.Env[float64])) sim.ModelOf[column, float64] {
	return sim.ModelOf[column, float64]{Name: "toy", Entities: 1, Init: func(*column, *sim.Env[float64]) {}, Step: step}
}

// crowd uses all of the environment: sums outside and inside For, and both generators.
type crowd struct {
	X    []float64
	Hits []int32
	next []float64
}

var crowdModel = sim.ModelOf[crowd, float64]{
	Name: "crowd", Entities: 700,
	Init: func(s *crowd, env *sim.Env[float64]) {
		for i := range s.X {
			s.X[i] = env.Rand().Float64()
		}
		s.next = make([]float64, len(s.X))
	},
	Step: func(s *crowd, env *sim.Env[float64]) {
		total := env.Sum(s.X)
		s.Hits[env.Rand().IntN(len(s.X))]++
		env.For(len(s.X), func(c sim.Chunk) {
			others := env.Sum(s.X[c.Lo:])
			for i := c.Lo; i < c.Hi; i++ {
				s.next[i] = s.X[i]/2 + (total+others)/4000 + c.Rand().Float64()/8
			}
		})
		s.X, s.next = s.next, s.X
	},
}

func TestAModelGivesTheSameBitsOnAnyWorkers(t *testing.T) {
	bySum := map[data.Digest]sim.Sum{}
	for _, sum := range []sim.Sum{sim.Ordered, sim.Tree, sim.Exact, sim.Shuffled} {
		want := run(t, crowdModel, sim.Settings{Sum: sum, Workers: 1}, 30).StateHash()
		for _, workers := range []int{2, 3, 7, 32} {
			got := run(t, crowdModel, sim.Settings{Sum: sum, Workers: workers}, 30).StateHash()
			if got != want {
				t.Errorf("%s on %d workers: got %v, want %v", sum, workers, got, want)
			}
		}
		bySum[want] = sum
	}
	bySum[run(t, crowdModel, sim.Settings{Sum: sim.Shuffled, ScheduleSeed: 2}, 30).StateHash()] = "another schedule"
	bySum[run(t, crowdModel, sim.Settings{Seed: 2}, 30).StateHash()] = "another seed"
	if len(bySum) != 6 {
		t.Errorf("only these differ: %v", bySum)
	}
}

// pullByHand is pull, as docs/models.md words it, on the exported API alone.
type pullByHand struct{ X, Y, Z, VX, VY, VZ []float32 }

func pullModel(first *sim.Runner) sim.Definition {
	return sim.ModelOf[pullByHand, float32]{
		Name: "pull by hand", Dt: 1.0 / 60,
		Init: func(s *pullByHand, _ *sim.Env[float32]) {
			for i, column := range []*[]float32{&s.X, &s.Y, &s.Z, &s.VX, &s.VY, &s.VZ} {
				*column = slices.Clone(first.Column(sim.Fields()[i]))
			}
		},
		Step: func(s *pullByHand, env *sim.Env[float32]) {
			n := float32(len(s.X))
			x, y, z := env.Sum3(s.X, s.Y, s.Z)
			env.For(len(s.X), func(c sim.Chunk) {
				for i := c.Lo; i < c.Hi; i++ {
					d := []float32{x/n - s.X[i], y/n - s.Y[i], z/n - s.Z[i]}
					r := 1 / float32(math.Sqrt(float64(env.Dot(d, d))))
					for axis, column := range [][2][]float32{{s.X, s.VX}, {s.Y, s.VY}, {s.Z, s.VZ}} {
						p, v := column[0], column[1]
						v[i] = env.MulAdd(d[axis]*r, env.Dt(), v[i])
						p[i] = env.MulAdd(v[i], env.Dt(), p[i])
					}
				}
			})
		},
	}
}

// The built-in pull is held to answers from C and NumPy.
func TestPullWrittenByAUserIsPull(t *testing.T) {
	_, noRegister := fp.ReadControl()
	for _, arith := range fp.Ariths() {
		_, needsRegister := arith.Control()
		if arith == fp.Wide || needsRegister && noRegister != nil {
			continue // wide also widens pull's root, which is plain Go here
		}
		for _, sum := range []sim.Sum{sim.Ordered, sim.Shuffled, sim.Tree, sim.Kahan, sim.Exact} {
			p := params(sim.Pull, sum, 300)
			p.Arith, p.Portable = arith, true
			w := start(t, p)
			r := run(t, pullModel(w), sim.Settings{Sum: sum, Arith: arith, ScheduleSeed: p.ScheduleSeed, Workers: 2}, 20)
			if !slices.Equal(sim.StateOf[pullByHand](r).VX, stepTo(w, 20).Column(sim.VX)) {
				t.Errorf("they differ with the %s sum in %s", sum, arith)
			}
		}
	}
}

func TestEachSumIsNearTheTrueOne(t *testing.T) {
	for _, n := range []int{0, 1, 2, 129, 1000, 70_000} {
		terms, truth := make([]float64, n), new(big.Float).SetPrec(200)
		for i := range terms {
			terms[i] = 1 / float64(i+3)
			truth.Add(truth, big.NewFloat(terms[i]))
		}
		want, _ := truth.Float64()
		for _, sum := range slices.DeleteFunc(sim.Sums(), func(s sim.Sum) bool { return s == sim.Race }) { // it loses terms
			var outside, inside float64
			run(t, scalar(func(_ *column, env *sim.Env[float64]) {
				outside = env.Sum(terms)
				env.For(1, func(sim.Chunk) { inside = env.Sum(terms) })
			}), sim.Settings{Sum: sum, Workers: 3}, 1)
			near := math.Abs(outside-want) <= 1e-12 && math.Abs(inside-want) <= 1e-12
			if !near || sum == sim.Exact && outside != want || sum != sim.Arrival && inside != outside {
				t.Errorf("%s of %d terms: got %v, and %v inside For; want %v", sum, n, outside, inside, want)
			}
		}
	}
}

func TestTheColumnsFollowASwapAndASpawn(t *testing.T) {
	spare := []float64{0}
	swapping := run(t, scalar(func(s *column, _ *sim.Env[float64]) {
		spare[0] = s.X[0] + 1
		s.X, spare = spare, s.X
	}), sim.Settings{}, 0)
	spawning := run(t, scalar(func(s *column, env *sim.Env[float64]) { s.X = append(s.X, float64(env.Tick())) }), sim.Settings{}, 0)
	for tick := 1; tick < 6; tick++ {
		swapped, spawned := advance(t, swapping, 1).Frame(), advance(t, spawning, 1).Frame()
		if swapped.Columns[0].At(0).Float() != float64(tick) || spawned.Len() != tick+1 || spawned.Columns[0].At(tick).Float() != float64(tick) {
			t.Fatalf("tick %d has %v and %v", tick, data.Values[float64](swapped.Columns[0]), data.Values[float64](spawned.Columns[0]))
		}
	}
	snapshot := spawning.Save(nil)
	err := advance(t, spawning, 3).Restore(snapshot)
	if got := sim.StateOf[column](spawning).X; err != nil || !slices.Equal(got, []float64{0, 1, 2, 3, 4, 5}) {
		t.Errorf("restored %v (%v)", got, err)
	}
}

func TestInjectionIntoEachType(t *testing.T) {
	type mixed struct {
		HP []int16
		A  []float32
		B  []float64
	}
	model := sim.ModelOf[mixed, float64]{
		Name: "mixed", Entities: 2,
		Init: func(s *mixed, _ *sim.Env[float64]) { s.HP[1], s.A[1], s.B[1] = 1, 1, 1 },
		Step: func(*mixed, *sim.Env[float64]) {},
	}
	for field, want := range map[sim.Field]string{"": "-> [0 1] [0 0.9999998] [0 1]", "hp": "-> [0 -2] [0 1] [0 1]", "b": "-> [0 1] [0 1] [0 0.9999999999999997]"} {
		r := run(t, model, sim.Settings{Inject: sim.Injection{ULPs: -3, Body: 1, Field: field, Tick: 2}}, 1)
		s := sim.StateOf[mixed](r)
		before := fmt.Sprint(s.HP, s.A, s.B)
		advance(t, r, 3)
		if got := fmt.Sprint(before, " -> ", s.HP, s.A, s.B); got != "[0 1] [0 1] [0 1] "+want {
			t.Errorf("into %q: %s", field, got)
		}
	}
}

func TestARestoredRunDrawsAndGoesOnAlike(t *testing.T) {
	s := sim.Settings{Sum: sim.Shuffled, Inject: sim.Injection{ULPs: 9, Tick: 7}}
	r := run(t, crowdModel, s, 5)
	snapshot := r.Save(nil)
	want := advance(t, r, 6).StateHash()
	s.Workers = 3
	for _, other := range []*sim.Runner{r, run(t, crowdModel, s, 0)} {
		err := other.Restore(snapshot)
		if err != nil || other.Tick() != 5 || advance(t, other, 6).StateHash() != want {
			t.Errorf("the restored run went another way (%v)", err)
		}
	}
	s.Seed = 3
	wantError(t, run(t, crowdModel, s, 0).Restore(snapshot), "seed 3")
	wantError(t, r.Restore(snapshot[:len(snapshot)-1]), "damaged")
}

func here() int {
	_, _, line, _ := runtime.Caller(1)
	return line
}

func TestAPanicOnAnyWorkerIsAnErrorWithItsLineAndTick(t *testing.T) {
	line := here() + 4
	model := scalar(func(s *column, env *sim.Env[float64]) {
		env.For(5000, func(c sim.Chunk) {
			if env.Tick() == 3 && c.Lo >= 1280 {
				s.X[c.Lo]++
			}
		})
	})
	for _, workers := range []int{1, 2, 7} {
		r := run(t, model, sim.Settings{Workers: workers}, 2)
		snapshot := r.Save(nil)
		err := r.Step()
		failure, ok := errors.AsType[*sim.PanicError](err)
		if !ok || failure.Line != line || failure.Tick != 3 || r.Step() != err {
			t.Fatalf("%d workers: got %v, want line %d", workers, err, line)
		}
		wantError(t, err, fmt.Sprintf("runner_test.go:%d: toy panicked in the step to tick 3: runtime error: index out of range [1280]", line))
		if r.Restore(snapshot) != nil || r.Tick() != 2 {
			t.Error("the run could not be restored after its failure")
		}
	}
}

func TestMisuseIsAnErrorAtTheModelsLine(t *testing.T) {
	type env = *sim.Env[float64]
	first := here() + 2
	steps := []func(*column, env){
		func(_ *column, e env) { e.For(300, func(sim.Chunk) { e.For(1, func(sim.Chunk) {}) }) },
		func(_ *column, e env) { e.For(300, func(sim.Chunk) { e.Rand().Float64() }) },
		func(_ *column, e env) { e.Rand().IntN(0) },
		func(s *column, e env) { e.Sum3(s.X, nil, s.X) },
		func(s *column, e env) { e.Dot(s.X, nil) },
		func(_ *column, e env) { e.ForSpans(1, 0, nil) },
	}
	for i, want := range []string{"cannot be called inside For", "use the chunk's Rand", "invalid argument to IntN", "1, 0 and 1", "1 and 0", "at least 1"} {
		for _, workers := range []int{1, 3} {
			err := run(t, scalar(steps[i]), sim.Settings{Workers: workers}, 0).Step()
			wantError(t, err, want)
			wantError(t, err, fmt.Sprintf("runner_test.go:%d:", first+i))
		}
	}
}

func TestTheRunnerAllocatesNothingInATick(t *testing.T) {
	var body func(sim.Chunk)
	model := scalar(func(s *column, env *sim.Env[float64]) {
		s.X[0] = env.MulAdd(env.Sum(s.X), 1e-4, env.Rand().Float64())
		env.For(len(s.X), body)
	})
	model.Entities = 1000
	model.Init = func(s *column, env *sim.Env[float64]) {
		body = func(c sim.Chunk) { env.Sum(s.X); env.Dot(s.X, s.X); c.Rand().Uint64() }
	}
	d, _ := model.Describe()
	for _, s := range []sim.Settings{{}, {Workers: 3}} {
		for i, sum := range append(sim.Sums(), sim.Ordered) {
			s.Sum, s.Arith = sum, fp.Ariths()[i]
			if d.Validate(s) != nil {
				s.Arith = fp.Strict // there is no control register
			}
			r := run(t, model, s, 1)
			allocations := testing.AllocsPerRun(10, func() { r.Step(); r.StateHash() })
			if allocations != 0 {
				t.Errorf("%+v: %v allocations a tick", s, allocations)
			}
		}
	}
}

func TestSettingsWithNothingToActOnAreDoubts(t *testing.T) {
	type env = *sim.Env[float64]
	long, short := make([]float64, 1000), make([]float64, 100)
	nothing := func(*column, env) {}
	sums := func(xs []float64) func(*column, env) { return func(_ *column, e env) { e.Sum(xs) } }
	loops := func(n int) func(*column, env) {
		return func(_ *column, e env) { e.For(n, func(sim.Chunk) { e.Sum(long) }) }
	}
	mulAdd := func(_ *column, e env) { e.MulAdd(1, 2, 3) }
	for _, c := range []struct {
		step     func(*column, env)
		settings sim.Settings
		want     string // "" for no doubt
	}{
		{nothing, sim.Settings{}, ""},
		{nothing, sim.Settings{Sum: sim.Tree}, "sum=tree had no effect on toy: no step took a sum"},
		{sums(short), sim.Settings{Sum: sim.Tree}, ""},
		{sums(short[:2]), sim.Settings{Sum: sim.Exact}, "more than two terms"},
		{sums(short), sim.Settings{Sum: sim.Shuffled}, "one chunk"},
		{sums(long), sim.Settings{Sum: sim.Shuffled}, ""},
		{sums(long), sim.Settings{Sum: sim.Arrival, Workers: 1}, "no chunk arrived out of order"},
		{loops(300), sim.Settings{Sum: sim.Race, Workers: 2}, "inside Env.For"},
		{nothing, sim.Settings{Arith: fp.FMA}, "no step used Env.MulAdd"},
		{mulAdd, sim.Settings{Arith: fp.Wide}, ""},
		{mulAdd, sim.Settings{Arith: fp.WideDot}, "no step used Env.Dot"},
		{loops(128), sim.Settings{Workers: 2}, "workers=2 had no effect"},
		{loops(129), sim.Settings{Workers: 2}, ""},
		{nothing, sim.Settings{Inject: sim.Injection{ULPs: 1, Tick: 9}}, "has not reached tick 9"},
		{func(s *column, _ env) { s.X[0] = math.NaN() }, sim.Settings{}, "NaN or infinity in x"},
	} {
		model := scalar(c.step)
		model.Init = func(_ *column, e env) { e.Sum(long); e.Dot(long, long); e.For(1000, func(sim.Chunk) {}) } // this does not count
		doubts := strings.Join(run(t, model, c.settings, 3).Info().Doubts, "\n")
		if !strings.Contains(doubts, c.want) || c.want == "" && doubts != "" {
			t.Errorf("%+v: got %q, want %q", c.settings, doubts, c.want)
		}
	}
}

func TestASnapshotOfAnotherSizeIsRefused(t *testing.T) {
	small, large := run(t, sim.Pull, sim.Settings{Bodies: 70}, 1), run(t, sim.Pull, sim.Settings{}, 1)
	wantError(t, large.Restore(small.Save(nil)), "size 70")
}

func TestAModelMayStartWithNoRows(t *testing.T) {
	model := scalar(func(s *column, _ *sim.Env[float64]) { s.X = append(s.X, 1) })
	model.Entities = 0
	if n := run(t, model, sim.Settings{}, 3).Frame().Len(); n != 3 {
		t.Errorf("it has %d rows", n)
	}
}

func TestAPanicInAChecksumEndsTheRun(t *testing.T) {
	model := scalar(func(*column, *sim.Env[float64]) {})
	model.Checksum = func(s *column) uint64 { return uint64(s.X[5]) }
	r := run(t, model, sim.Settings{}, 0)
	if r.Frame().Checksum.IsSet() || len(r.Info().Doubts) != 1 {
		t.Errorf("it has a checksum, or the doubts %q", r.Info().Doubts)
	}
	wantError(t, r.Step(), "index out of range")
}
