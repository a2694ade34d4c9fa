package models_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/models"
)

var byName = map[string]sim.Definition{"lorenz": models.Lorenz(), "logistic": models.Logistic(), "nbody": models.NBody()}

func start(t *testing.T, model sim.Definition, s sim.Settings) *sim.Runner {
	t.Helper()
	r, err := sim.Start(model, s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

// hashAt steps to a tick, and returns the hash of testdata/answers.py.
func hashAt(t *testing.T, r *sim.Runner, tick int64) string {
	t.Helper()
	for r.Tick() < tick {
		err := r.Step()
		if err != nil {
			t.Fatal(err)
		}
	}
	h := uint64(14695981039346656037)
	for _, c := range r.Columns() {
		for i := range c.Len() {
			h = (h ^ c.At(i).Bits) * 1099511628211
		}
	}
	return fmt.Sprintf("%016X", h)
}

// The answers come from testdata/answers.py. Each run is saved and restored on the way.
func TestAnswersOnAnyWorkers(t *testing.T) {
	text, err := os.ReadFile("testdata/answers.csv")
	rows := strings.Fields(string(text))
	if err != nil || len(rows) != 7 {
		t.Fatalf("%d rows (%v)", len(rows), err)
	}
	for _, row := range rows[1:] {
		var name, want string
		var s sim.Settings
		var ticks int64
		_, err := fmt.Sscan(strings.ReplaceAll(row, ",", " "), &name, &s.Seed, &s.Bodies, &ticks, &want)
		if err != nil {
			t.Fatal(err)
		}
		for _, s.Workers = range []int{1, 2, 3, 7, 32} {
			first, second := start(t, byName[name], s), start(t, byName[name], s)
			hashAt(t, first, ticks/2)
			err := second.Restore(first.Save(nil))
			got := hashAt(t, second, ticks)
			if err != nil || got != want {
				t.Errorf("%s on %d workers: got %s (%v)", row, s.Workers, got, err)
			}
		}
	}
}

func TestNBodysOtherSumsDoNotDependOnTheWorkers(t *testing.T) {
	distinct := map[string]bool{}
	for _, sum := range []sim.Sum{sim.Ordered, sim.Tree, sim.Exact, sim.Shuffled} {
		alone := hashAt(t, start(t, models.NBody(), sim.Settings{Bodies: 300, Sum: sum, Workers: 1}), 3)
		shared := hashAt(t, start(t, models.NBody(), sim.Settings{Bodies: 300, Sum: sum, Workers: 7}), 3)
		if alone != shared {
			t.Errorf("%s: %s on one worker, and %s on seven", sum, alone, shared)
		}
		distinct[alone] = true
	}
	if len(distinct) != 4 {
		t.Errorf("four sums give %d results", len(distinct))
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	for name, model := range byName {
		for _, s := range []sim.Settings{{Bodies: 260, Workers: 1}, {Bodies: 260, Workers: 3, Sum: sim.Tree}} {
			r := start(t, model, s)
			allocations := testing.AllocsPerRun(3, func() { r.Step() })
			if allocations != 0 {
				t.Errorf("%s on %d workers: %v allocations a tick", name, s.Workers, allocations)
			}
		}
	}
}
