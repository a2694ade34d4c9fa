package sim_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/sim"
)

func params(model sim.Model, sum sim.Sum, bodies int) sim.Params {
	p := sim.DefaultParams()
	p.Model, p.Sum, p.Bodies = model, sum, bodies
	return p
}

func everyKind(bodies int) []sim.Params {
	kinds := []sim.Params{params(sim.Bounce, sim.Ordered, bodies), params(sim.Collide, sim.Ordered, bodies)}
	for _, s := range sim.Sums() {
		kinds = append(kinds, params(sim.Pull, s, bodies))
	}
	return kinds
}

func TestATickAllocatesNothing(t *testing.T) {
	for _, p := range everyKind(4096) {
		for _, p.Workers = range []int{1, 3} {
			p.Inject = sim.Injection{ULPs: 1, Field: sim.VZ, Tick: 5}
			w := start(t, p)
			if n := testing.AllocsPerRun(20, func() { w.Step(); w.Frame() }); n != 0 {
				t.Errorf("%s, %s, %d workers: %v allocations a tick", p.Model, p.Sum, p.Workers, n)
			}
		}
	}
}

// With one worker nothing can arrive out of order, so both must give pull's
// row of answers.csv, and say why.
func TestScheduledSumsOnOneWorkerAreOrdered(t *testing.T) {
	for _, s := range []sim.Sum{sim.Arrival, sim.Race} {
		p := params(sim.Pull, s, 4096)
		p.Workers = 1
		w := stepTo(start(t, p), 20)
		if checksum(w) != 0x6165567ADED396B2 || w.Stats() != (sim.Stats{Workers: 1, Ticks: 20}) {
			t.Errorf("%s: checksum %016X, stats %+v", s, checksum(w), w.Stats())
		}
	}
}

// Whatever the scheduler does, a step that is not counted as out of order must
// be the ordered step.
func TestAStepInOrderIsTheOrderedStep(t *testing.T) {
	for _, s := range []sim.Sum{sim.Arrival, sim.Race} {
		p := params(sim.Pull, s, 400)
		p.Workers = 3
		w, ordered := start(t, p), start(t, params(sim.Pull, sim.Ordered, 400))
		for range 300 {
			for _, f := range sim.Fields() {
				copy(ordered.Column(f), w.Column(f))
			}
			before := w.Stats().OutOfOrder
			w.Step()
			ordered.Step()
			if w.Stats().OutOfOrder == before && !slices.Equal(w.Column(sim.VX), ordered.Column(sim.VX)) {
				t.Fatalf("%s: tick %d differs from the ordered sum but was not counted", s, w.Tick())
			}
		}
	}
}

func TestDefaultWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	asked := params(sim.Bounce, sim.Ordered, 10)
	asked.Workers = 7
	for _, c := range []struct {
		params sim.Params
		want   int
	}{
		{params(sim.Bounce, sim.Ordered, 4096), 1},
		{params(sim.Bounce, sim.Arrival, 4096), 1},
		{params(sim.Collide, sim.Ordered, 4096), 1},
		{params(sim.Collide, sim.Ordered, 65536), 4},
		{params(sim.Pull, sim.Arrival, 4096), 4},
		{asked, 7},
	} {
		if got := start(t, c.params).Stats().Workers; got != c.want {
			t.Errorf("%+v: %d workers, want %d", c.params, got, c.want)
		}
	}
}

func TestInjectionChangesOneValueAtItsTick(t *testing.T) {
	p := params(sim.Collide, sim.Ordered, 200)
	clean := start(t, p)
	p.Inject = sim.Injection{ULPs: -3, Body: 199, Field: sim.VY, Tick: 9}
	faulty := start(t, p)
	if !slices.Equal(stepTo(clean, 8).Save(nil), stepTo(faulty, 8).Save(nil)) {
		t.Fatal("the worlds differ before the injection")
	}
	vy := stepTo(clean, 9).Column(sim.VY)
	vy[199] = math.Float32frombits(math.Float32bits(vy[199]) - 3)
	if !slices.Equal(stepTo(clean, 12).Save(nil), stepTo(faulty, 12).Save(nil)) {
		t.Fatal("the injection is not 3 off the bits of body 199's vy at tick 9")
	}
}

func TestRestoreContinuesTheRun(t *testing.T) {
	for _, p := range everyKind(300) {
		if p.Sum.Scheduled() {
			continue
		}
		p.Inject = sim.Injection{ULPs: 5000, Field: sim.X, Tick: 15}
		w := start(t, p)
		snapshot := stepTo(w, 10).Save([]byte("before"))[len("before"):]
		want := stepTo(w, 30).Save(nil)
		p.Workers = 2
		for _, other := range []*sim.Runner{w, start(t, p)} {
			if err := other.Restore(snapshot); err != nil {
				t.Fatal(err)
			}
			if other.Tick() != 10 || !slices.Equal(stepTo(other, 30).Save(nil), want) {
				t.Errorf("%s, %s: the restored run went another way", p.Model, p.Sum)
			}
		}
	}
}

func TestRestoreRefusesBadSnapshots(t *testing.T) {
	w := start(t, params(sim.Bounce, sim.Ordered, 3))
	good := w.Save(nil)
	want := stepTo(w, 2).Save(nil)
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 4
		if w.Restore(flipped) == nil || w.Restore(good[:i]) == nil {
			t.Fatalf("damage at byte %d was accepted", i)
		}
	}
	err := w.Restore(start(t, params(sim.Pull, sim.Ordered, 3)).Save(nil))
	if err == nil || !strings.Contains(err.Error(), `model \"pull\"`) {
		t.Errorf("another model's snapshot: %v", err)
	}
	if !slices.Equal(w.Save(nil), want) {
		t.Error("a refused snapshot changed the world")
	}
}

func TestBadParamsAreNamed(t *testing.T) {
	for name, spoil := range map[string]func(*sim.Params){
		"model":        func(p *sim.Params) { p.Model = sim.Model("orbit") },
		"bodies":       func(p *sim.Params) { p.Bodies = sim.MaxBodies + 1 },
		"workers":      func(p *sim.Params) { p.Workers = -1 },
		"sum":          func(p *sim.Params) { p.Sum = "any" },
		"inject-ulps":  func(p *sim.Params) { p.Inject.ULPs = math.MinInt32 },
		"inject-body":  func(p *sim.Params) { p.Inject.Body = 4096 },
		"inject-field": func(p *sim.Params) { p.Inject.Field = "w" },
		"inject-tick":  func(p *sim.Params) { p.Inject.Tick = -1 },
	} {
		p := sim.DefaultParams()
		p.Inject = sim.OneULP()
		spoil(&p)
		_, err := sim.Start(p.Model, p.Settings)
		if bad, ok := errors.AsType[*sim.ParamError](err); !ok || bad.Name != name {
			t.Errorf("a bad %s gave %v", name, err)
		}
	}
}

// The first release wrote the snapshot, at tick 10 of pull, and gave the checksum at tick 20.
func TestASnapshotOfFormat1Opens(t *testing.T) {
	snapshot, err := os.ReadFile("testdata/format1.snapshot")
	if err != nil {
		t.Fatal(err)
	}
	p := params(sim.Pull, sim.Ordered, 5)
	p.Seed = 99 // format 1 does not have it
	r := start(t, p)
	if err := r.Restore(snapshot); err != nil || r.Tick() != 10 || checksum(stepTo(r, 20)) != 899864864374852877 {
		t.Errorf("%v, with the checksum %d at tick %d", err, checksum(r), r.Tick())
	}
	for _, other := range []sim.Params{params(sim.Pull, sim.Tree, 5), params(sim.Pull, sim.Ordered, 6), params(sim.Bounce, sim.Ordered, 5)} {
		wantError(t, start(t, other).Restore(snapshot), "the snapshot is of")
	}
}

func ExampleStart() {
	r, err := sim.Start(sim.Collide, sim.Settings{})
	if err != nil {
		panic(err)
	}
	defer r.Close()
	for range 60 {
		r.Step()
	}
	fmt.Println(r.Frame().Checksum)
	// Output: DDABFBBF45E3B770
}
