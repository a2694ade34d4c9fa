package simtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// toy is sound unless a test gives it a fault.
type toy struct {
	tick, workers, hidden int
	cells                 []int
}

func newToy(fault func(*toy)) Sim[*toy] {
	return Sim[*toy]{
		Ticks: 100,
		New:   func(workers int) *toy { return &toy{workers: workers, cells: []int{1, 2}} },
		Step: func(w *toy) {
			w.tick++
			w.cells[w.tick%2] += w.tick
			fault(w)
		},
		Hash: func(w *toy) uint64 { return Hash(w.cells) },
		Save: Snapshots(
			func(w *toy) toy { return toy{tick: w.tick, cells: slices.Clone(w.cells)} },
			func(w *toy, s toy) { w.tick, w.cells = s.tick, slices.Clone(s.cells) }),
	}
}

func at(tick int, add func(*toy) int) Sim[*toy] {
	return newToy(func(w *toy) {
		if w.tick == tick {
			w.cells[0] += add(w)
		}
	})
}

func sound() Sim[*toy] { return newToy(func(*toy) {}) }

func expect(t *testing.T, name string, err error, kind Kind, tick int) {
	t.Helper()
	if f, ok := errors.AsType[*Fault](err); !ok || f.Kind != kind || tick >= 0 && f.Tick != tick {
		t.Errorf("%s: got %v, want %s at tick %d", name, err, kind, tick)
	}
}

func TestEachFaultGetsItsKind(t *testing.T) {
	before, runs, late := runtime.GOMAXPROCS(0), 0, 0
	Check(t, sound())
	expect(t, "a global", Run(at(9, func(*toy) int { runs++; return runs })), RunToRun, 9)
	expect(t, "a slow drift", Run(at(9, func(*toy) int { late++; return (late - 1) / 3 })), RunToRun, 9)
	expect(t, "a clock", Run(at(9, func(*toy) int { return int(time.Now().Unix()) })), RunToRun, 9)
	expect(t, "workers", Run(at(20, func(w *toy) int { return w.workers / 7 })), Workers, 20)
	expect(t, "GOMAXPROCS", Run(at(21, func(*toy) int { return runtime.GOMAXPROCS(0) })), Workers, 21)
	expect(t, "a counter", Run(newToy(func(w *toy) { w.hidden++; w.cells[0] += w.hidden / 90 })), Restore, -1)
	expect(t, "state for one tick", Run(newToy(func(w *toy) {
		w.cells[0], w.hidden = w.cells[0]+w.hidden, 0
		if w.tick == 42 {
			w.hidden = 1
		}
	})), Restore, 39) // the rollback at 38 is the first to reach 42
	expect(t, "a cache", Run(newToy(func(w *toy) {
		if w.tick == 1 {
			w.hidden = 5
		}
		w.cells[0] += w.hidden
	})), Restore, -1)
	shared := sound()
	shared.Save = Snapshots(func(w *toy) toy { return toy{tick: w.tick, cells: slices.Clone(w.cells)} }, func(w *toy, s toy) { *w = s })
	expect(t, "a shared snapshot", Run(shared), Restore, 0)
	if runtime.GOMAXPROCS(0) != before {
		t.Error("GOMAXPROCS was not put back")
	}
}

func TestTooLittleIsNoPass(t *testing.T) {
	dead, once := sound(), sound()
	dead.Hash, once.Repeats = func(*toy) uint64 { return 1 }, 1
	for want, s := range map[string]Sim[*toy]{"never changes": dead, "2 repeats": once, "needs New": {}} {
		if err := Run(s); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGolden(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "toy.golden")
	run := func(s Sim[*toy], ticks int) error {
		s.Golden, s.Ticks = path, ticks
		return Run(s)
	}
	refuses := func(err error, want string) {
		t.Helper()
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	t.Setenv("ULPLAB_UPDATE", "")
	refuses(run(sound(), 100), "no golden file")
	t.Setenv("ULPLAB_UPDATE", "1")
	expect(t, "a faulty update", run(at(3, func(w *toy) int { return w.workers }), 100), Workers, 3)
	if _, err := os.Stat(path); err == nil {
		t.Error("a failing run wrote the file")
	}
	refuses(run(sound(), 100), "<nil>")
	t.Setenv("ULPLAB_UPDATE", "")
	refuses(run(sound(), 100), "<nil>")
	refuses(run(sound(), 99), "inconclusive")
	refuses(run(sound(), 101), "inconclusive")
	expect(t, "a change", run(at(77, func(*toy) int { return 1 }), 100), Platform, 77)
}
