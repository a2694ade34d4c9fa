package sim_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

type springs[F sim.Float] struct{ X, V, Fade []F }

// springsModel is testdata/springs.c. Fade starts at tiny, and sinks into the subnormals.
func springsModel[F sim.Float](tiny F) sim.Definition {
	return sim.ModelOf[springs[F], F]{
		Name: "springs", Entities: 700, Dt: 0.01,
		Init: func(s *springs[F], env *sim.Env[F]) {
			for i := range s.X {
				s.X[i], s.Fade[i] = F(i%97-40)/7, tiny
			}
		},
		Step: func(s *springs[F], env *sim.Env[F]) {
			mean, dt := env.Sum(s.X)/F(len(s.X)), env.Dt()
			env.For(len(s.X), func(c sim.Chunk) {
				for i := c.Lo; i < c.Hi; i++ {
					d := mean - s.X[i]
					pair := []F{d, s.V[i]}
					s.V[i] += F(d / F(math.Sqrt(float64(env.Dot(pair, pair)+1))) * dt)
					s.X[i] = env.MulAdd(s.V[i], dt, s.X[i])
					s.Fade[i] *= 0.9375
				}
			})
		},
	}
}

// fnv is the C program's hash: FNV-1a, a value at a time.
func fnv(r *sim.Runner) string {
	h := uint64(14695981039346656037)
	for _, c := range r.Columns() {
		for i := range c.Len() {
			h = (h ^ c.At(i).Bits) * 1099511628211
		}
	}
	return fmt.Sprintf("%016X", h)
}

// The answers come from C: fesetround, MXCSR, fma and long double.
func TestAModelInEachArithmeticIsTheCProgram(t *testing.T) {
	text, err := os.ReadFile("testdata/springs.csv")
	rows := strings.Fields(string(text))
	if err != nil || len(rows) != 1+len(fp.Ariths()) {
		t.Fatalf("%d rows (%v)", len(rows), err)
	}
	_, noRegister := fp.ReadControl()
	for _, row := range rows[1:] {
		cells := strings.Split(row, ",")
		arith := fp.Arith(cells[0])
		_, needsRegister := arith.Control()
		for width, model := range []sim.Definition{springsModel[float32](0x1p-120), springsModel[float64](0x1p-1016)} {
			if needsRegister && noRegister != nil {
				_, err := sim.Start(model, sim.Settings{Arith: arith})
				wantError(t, err, "springs cannot run with arith="+cells[0])
				continue
			}
			for _, workers := range []int{1, 3} {
				got := fnv(run(t, model, sim.Settings{Arith: arith, Workers: workers}, 160))
				if got != cells[1+width] {
					t.Errorf("%s in float%d on %d workers: got %s, want %s", arith, 32<<width, workers, got, cells[1+width])
				}
			}
		}
	}
}

func TestTheRegisterIsSetForTheStepOnly(t *testing.T) {
	_, err := fp.ReadControl()
	if err != nil {
		return // the test above sees that such runs are refused
	}
	var inInit, inStep fp.Control
	model := scalar(func(s *column, env *sim.Env[float64]) {
		inStep, _ = fp.ReadControl()
		if env.Tick() == 2 {
			panic("now")
		}
	})
	model.Init = func(*column, *sim.Env[float64]) { inInit, _ = fp.ReadControl() }
	r := run(t, model, sim.Settings{Arith: fp.RoundDown}, 1)
	between := fp.Guard()
	failed := r.Step()
	afterPanic := fp.Guard()
	if inInit != (fp.Control{}) || inStep != (fp.Control{Rounding: fp.Down}) || between != nil || failed == nil || afterPanic != nil {
		t.Errorf("in Init %+v, in a step %+v, between steps %v, and after the failure %v: %v", inInit, inStep, between, failed, afterPanic)
	}
}

// The true sum is just above 1, or just below -1.
func TestAnExactFloat64SumIsRoundedOnceInTheMode(t *testing.T) {
	_, err := fp.ReadControl()
	if err != nil {
		return // such runs are refused
	}
	const above = 1 + 0x1p-52
	for arith, want := range map[fp.Arith][2]float64{fp.Strict: {1, -1}, fp.RoundUp: {above, -1}, fp.RoundDown: {1, -above}, fp.RoundZero: {1, -1}} {
		var got [2]float64
		run(t, scalar(func(_ *column, env *sim.Env[float64]) {
			got = [2]float64{env.Sum([]float64{1e300, 1, 1e-300, -1e300}), env.Sum([]float64{1e300, -1, -1e-300, -1e300})}
		}), sim.Settings{Sum: sim.Exact, Arith: arith}, 1)
		if got != want {
			t.Errorf("%s: got %x, want %x", arith, got, want)
		}
	}
}
