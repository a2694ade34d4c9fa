// Package simtest checks a simulation's determinism from go test: repeats, worker
// counts, save and restore, and a golden file. It builds in moments, since it
// imports neither Arrow nor any plotting.
//
// It sees one platform and one process. A golden file carries the check to each
// machine that runs the test; ulplab check covers the platforms on one.
//
// Start with [Check], and describe your simulation in a [Sim].
package simtest

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ulplab/ulplab/internal/wait"
)

// Sim describes a simulation whose world has the type W. It needs New, Step and
// Hash. Only one world is in use at a time.
type Sim[W any] struct {
	// New returns the world at tick 0, set to use so many workers.
	New  func(workers int) W
	Step func(W)
	// Hash covers all state that should be deterministic. See [Hash].
	Hash func(W) uint64
	// Close, if set, is called when a world is no longer needed.
	Close func(W)
	// Save, if set, takes a snapshot and returns a function that restores it into
	// a world. [Snapshots] makes one from a pair of methods.
	Save func(W) (restore func(W))

	Ticks   int // 600 by default
	Repeats int // of each worker count; 3 by default
	// Workers is by default 1, 2, 3, 7 and more than there are cores. GOMAXPROCS
	// is set to each count too.
	Workers []int
	// Golden names a file of hashes to compare with. It is written instead if
	// ULPLAB_UPDATE is 1, or if the test has an -update flag and that is set.
	Golden string
}

// Snapshots returns a [Sim.Save] that calls save, and later restore with its result.
func Snapshots[W, S any](save func(W) S, restore func(W, S)) func(W) func(W) {
	return func(w W) func(W) {
		snapshot := save(w)
		return func(into W) { restore(into, snapshot) }
	}
}

// Kind is a kind of fault.
type Kind string

// The kinds of fault.
const (
	RunToRun Kind = "run-to-run" // repeats differ
	Workers  Kind = "workers"    // worker counts differ
	Restore  Kind = "restore"    // a restored world goes on differently
	Platform Kind = "platform"   // the golden file differs; the cause was not shown
)

// Fault is a difference that [Run] found.
type Fault struct {
	Kind Kind
	// Tick is the first that differs. Against a golden file it is the last tick
	// of the first line that does.
	Tick     int
	Evidence string
}

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s", f.Kind, f.Evidence) }

// Check fails the test unless [Run] passes.
func Check[W any](t testing.TB, s Sim[W]) {
	t.Helper()
	if err := Run(s); err != nil {
		t.Error(err)
	}
}

// procs is held while GOMAXPROCS is ours.
var procs sync.Mutex

// Run returns the first [*Fault] that it finds, since one fault would make the
// later checks blame the wrong thing. Any other error means that too little
// could be compared.
func Run[W any](s Sim[W]) error {
	s.Ticks, s.Repeats = cmp.Or(s.Ticks, 600), cmp.Or(s.Repeats, 3)
	if len(s.Workers) == 0 {
		s.Workers = []int{1, 2, 3, 7, max(2*runtime.NumCPU()+1, 8)}
	}
	switch {
	case s.New == nil || s.Step == nil || s.Hash == nil:
		return errors.New("simtest needs New, Step and Hash")
	case s.Ticks < 1 || s.Repeats < 2 || slices.Min(s.Workers) < 1:
		return errors.New("simtest needs at least 1 tick, 2 repeats and 1 worker")
	}
	procs.Lock()
	defer procs.Unlock()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))

	want, err := s.repeat(s.Workers[0], s.Repeats)
	if err != nil {
		return err
	}
	if err := s.checkWorkers(want); err != nil {
		return err
	}
	if !slices.ContainsFunc(want, func(h uint64) bool { return h != want[0] }) {
		return errors.New("inconclusive: the hash never changes from tick to tick, so its agreement shows nothing")
	}
	if s.Save != nil {
		if err := cmp.Or(s.checkRollbacks(want), s.checkResumes(want)); err != nil {
			return err
		}
	}
	return checkGolden(s.Golden, want)
}

// with lends use a new world.
func (s *Sim[W]) with(workers int, use func(W)) {
	runtime.GOMAXPROCS(workers)
	w := s.New(workers)
	if s.Close != nil {
		defer s.Close(w)
	}
	use(w)
}

// repeat returns the hash of each tick, if all runs give the same.
func (s *Sim[W]) repeat(workers, times int) (first []uint64, err error) {
	for range times {
		var hashes []uint64
		s.with(workers, func(w W) {
			for hashes = append(hashes, s.Hash(w)); len(hashes) <= s.Ticks; {
				s.Step(w)
				hashes = append(hashes, s.Hash(w))
			}
		})
		if first == nil {
			first = hashes
		} else if tick := split(first, hashes); tick >= 0 {
			return nil, &Fault{RunToRun, tick, fmt.Sprintf("two runs with workers=%d differ from tick %d", workers, tick)}
		}
	}
	return first, nil
}

// split returns the first tick that differs, or -1.
func split(a, b []uint64) int {
	for tick := range a {
		if a[tick] != b[tick] {
			return tick
		}
	}
	return -1
}

func (s *Sim[W]) checkWorkers(want []uint64) (fault error) {
	nextSecond := wait.NextSecond()
	for _, workers := range s.Workers[1:] {
		got, err := s.repeat(workers, s.Repeats)
		if err != nil {
			return err
		}
		if tick := split(want, got); tick >= 0 && fault == nil {
			fault = &Fault{Workers, tick, fmt.Sprintf("workers=%d differs from workers=%d from tick %d, though each repeats itself; if the hash covers the worker count itself, leave that out", workers, s.Workers[0], tick)}
		}
	}
	// What drifts with the clock, or from one world to the next, is not the workers' fault.
	time.Sleep(time.Until(nextSecond))
	again, _ := s.repeat(s.Workers[0], 1)
	if tick := split(want, again); tick >= 0 {
		return &Fault{RunToRun, tick, fmt.Sprintf("two runs with workers=%d differ from tick %d", s.Workers[0], tick)}
	}
	return fault
}
