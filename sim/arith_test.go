package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// answers.csv has other arithmetics only for pull's ordered sum. For the rest,
// the strict code under the real control register is the reference.
func TestEmulatedModesAreTheHardwares(t *testing.T) {
	for arith, control := range map[fp.Arith]fp.Control{
		fp.RoundUp: {Rounding: fp.Up}, fp.RoundDown: {Rounding: fp.Down}, fp.RoundZero: {Rounding: fp.TowardZero},
		fp.FTZ: {FlushInputs: true, FlushResults: true},
	} {
		for _, p := range everyKind(300) {
			p.Workers = 1
			if p.Sum == sim.Exact {
				continue // it is integer arithmetic, which no register changes
			}
			real := start(t, p)
			p.Arith, p.Portable = arith, true
			emulated := start(t, p)
			for _, w := range []*sim.Runner{real, emulated} {
				w.Column(sim.X)[0], w.Column(sim.VX)[0] = 1e-39, 1e-37
			}
			if fp.WithControl(control, func() { stepTo(real, 90) }) != nil {
				continue
			}
			if !slices.Equal(stepTo(emulated, 90).Save(nil), real.Save(nil)) {
				t.Errorf("%s with the %s sum differs from the processor under %s", p.Model, p.Sum, arith)
			}
		}
	}
}

type adding struct {
	X     []float32
	total float32
}

// total returns the sum of some terms, as a step takes it.
func total(t *testing.T, s sim.Settings, terms ...float32) float32 {
	model := sim.ModelOf[adding, float32]{
		Name: "adding", Emulates: true,
		Init: func(s *adding, _ *sim.Env[float32]) { s.X = terms },
		Step: func(s *adding, env *sim.Env[float32]) { s.total = env.Sum(s.X) },
	}
	return sim.StateOf[adding](run(t, model, s, 1)).total
}

func TestTheExactSumIsRoundedOnceInTheMode(t *testing.T) {
	for arith, want := range map[fp.Arith]float32{fp.Strict: -1, fp.RoundDown: -1 - 0x1p-23, fp.RoundUp: -1, fp.RoundZero: -1, fp.Wide: -1} {
		if got := total(t, sim.Settings{Sum: sim.Exact, Arith: arith}, 1e30, -1, -1e-30, -1e30); got != want {
			t.Errorf("%s: got %x, want %x", arith, got, want)
		}
	}
}

// fused_wide.csv comes from testdata/fused_wide.c, on x86 hardware.
func TestFusedAndWideModels(t *testing.T) { checkAnswers(t, readAnswers(t, "fused_wide.csv", 6)) }

// The emulation is the oracle of whatever the fastest code does for each arithmetic.
func TestTheFastestCodeGivesTheEmulationsBits(t *testing.T) {
	for _, arith := range fp.Ariths()[1:] {
		for _, p := range everyKind(301) {
			if p.Sum.Scheduled() {
				continue
			}
			p.Arith, p.Portable, p.Workers = arith, true, 1
			emulated := start(t, p)
			p.Portable = false
			worlds := []*sim.Runner{emulated, start(t, p)}
			p.Workers = 3
			worlds = append(worlds, start(t, p))
			for _, w := range worlds {
				w.Column(sim.X)[0], w.Column(sim.VX)[0] = 1e-39, 1e-37
				if !slices.Equal(stepTo(w, 40).Save(nil), stepTo(emulated, 40).Save(nil)) || emulated.CodePath() != "emulated" {
					t.Errorf("%s with the %s sum in %s: %s code on %d workers differs", p.Model, p.Sum, arith, w.CodePath(), w.Stats().Workers)
				}
			}
		}
	}
}

func TestAKahanSumThatOverflowsIsInfiniteOnEveryPath(t *testing.T) {
	for _, arith := range []fp.Arith{fp.Strict, fp.RoundUp, fp.Wide} {
		for _, portable := range codePaths() {
			if got := total(t, sim.Settings{Sum: sim.Kahan, Arith: arith, Portable: portable}, 3e38, 3e38, 0, 0, 0); !math.IsInf(float64(got), 1) {
				t.Errorf("%s, portable %t: got %v", arith, portable, got)
			}
		}
	}
}
