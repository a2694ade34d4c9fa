package probe_test

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/probe"
	"github.com/ulplab/ulplab/sim"
)

type details struct {
	Growth map[string]struct {
		Outcome    string
		Tick       analysis.Tick
		AnyVisible analysis.Tick `json:"first_visible_tick"`
		Final      analysis.TickStats
		Doubling   *analysis.Doubling
	}
	Sums map[string]struct {
		Distinct   int   `json:"distinct_checksums"`
		OutOfOrder int64 `json:"out_of_order_ticks"`
	}
}

func run(t *testing.T, out string, settings ...string) (*experiments.Result, details) {
	t.Helper()
	r, err := probe.Experiment().Run(t.Context(), experiments.Options{Out: out}, settings...)
	if err != nil {
		t.Fatal(err)
	}
	var d details
	if err := json.Unmarshal(r.Details, &d); err != nil {
		t.Fatal(err)
	}
	return r, d
}

// The figures are those of docs/models.md, which come from C and NumPy. Thinning
// the traces must not move them.
func TestTheGrowthTable(t *testing.T) {
	r, d := run(t, "", "state-every=100", "workers=1")
	bounce, pull, collide := d.Growth["bounce"], d.Growth["pull"], d.Growth["collide"]
	if bounce.Outcome != "absorbed" || bounce.Tick != analysis.At(555) || bounce.AnyVisible.OK || bounce.Doubling != nil {
		t.Errorf("bounce: %+v", bounce)
	}
	if f := pull.Final; pull.Outcome != "not-visible" || pull.Tick.OK || pull.Doubling != nil ||
		f.Differing != 83 || f.ULPs.Max != 168 || math.Abs(f.MaxAbs-3.8e-6) > 0.05e-6 {
		t.Errorf("pull: %+v", pull)
	}
	if collide.Outcome != "visible" || collide.Tick != analysis.At(154) || collide.AnyVisible != analysis.At(123) || collide.Doubling == nil {
		t.Errorf("collide: %+v", collide)
	}
	// One worker cannot overlap with itself, so this is false determinism for certain.
	for name, want := range map[string]string{
		"checksum_stable_runs": "1", "divergent_run_count": "1", "first_divergent_tick": "none",
		"control_first_divergent_tick": "none", "ulp_growth_ticks": "154",
	} {
		if got := r.Metric(name).String(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if d.Sums["shuffled"].Distinct != 5 || d.Sums["tree"].Distinct != 1 {
		t.Errorf("sums: %+v", d.Sums)
	}
	if w := strings.Join(r.Warnings, "\n"); strings.Count(w, "False determinism") != 2 || !strings.Contains(w, "Part 1 never ran on two") {
		t.Errorf("warnings: %s", w)
	}
}

func TestPullShowsAtLast(t *testing.T) {
	s := experiments.DefaultSimulation(sim.Pull)
	s.Ticks = 30283
	injected := s
	injected.Inject = sim.OneULP()
	c, err := experiments.Compare(t.Context(), analysis.Options{}, s, injected)
	if err != nil || c.FirstVisibleTick != analysis.At(13659) || c.Origin.VisibleTick != analysis.At(30283) {
		t.Errorf("any body is visible at %v and body 0's x at %v (%v)", c.FirstVisibleTick, c.Origin.VisibleTick, err)
	}
}

// Whatever the scheduler does, the metrics, warnings and traces tell one story.
func TestRealThreadsAreReportedAsTheyRan(t *testing.T) {
	out := t.TempDir()
	r, d := run(t, out, "bodies=1000", "ticks=60", "workers=3")
	arrival := d.Sums["arrival"]
	warned := slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "the 5 arrival runs") })
	if arrival.Distinct == 1 && !warned || arrival.Distinct > 1 && (arrival.OutOfOrder == 0 || !r.Metric("first_divergent_tick").OK()) {
		t.Errorf("%+v, with the warnings %q", arrival, r.Warnings)
	}
	all, _ := filepath.Glob(filepath.Join(out, "traces", "*", "state.arrow"))
	arrivals, _ := filepath.Glob(filepath.Join(out, "traces", "arrival-*"))
	if len(all) != 11 || len(arrivals) != 5 {
		t.Fatalf("state was kept for %v", all)
	}
	c, err := experiments.Diff(t.Context(), analysis.Options{}, arrivals...)
	if want := r.Metric("first_divergent_tick").String(); err != nil || c.FirstDivergentTick.String() != want {
		t.Errorf("the kept runs split at %v, but the metric is %s (%v)", c.FirstDivergentTick, want, err)
	}
}

type drifting struct{ X []float64 }

// driftingModel doubles each value, so one ULP of x[0] = 1 is 2^(t-52) at tick t, and first
// passes 0.01 at tick 46. With sums, it also takes a sum, whose bits it keeps in x[1].
func driftingModel(sums bool) sim.Definition {
	return sim.ModelOf[drifting, float64]{
		Name: "drifting", Entities: 1000, Ticks: 50,
		Init: func(s *drifting, _ *sim.Env[float64]) {
			for i := range s.X {
				s.X[i] = 1 / float64(i+1)
			}
		},
		Step: func(s *drifting, env *sim.Env[float64]) {
			env.For(len(s.X), func(c sim.Chunk) {
				for i := c.Lo; i < c.Hi; i++ {
					s.X[i] *= 2
				}
			})
			if sums {
				s.X[1] = env.Sum(s.X[2:])
			}
		},
	}
}

func TestTheProbeOfAnotherModel(t *testing.T) {
	for sums, want := range map[bool]string{true: "with 1 worker, no chunk", false: "Parts 2 and 3 show nothing about drifting"} {
		r, err := probe.Of(driftingModel(sums)).Run(t.Context(), experiments.Options{}, "workers=1")
		if err != nil {
			t.Fatal(err)
		}
		var d details
		err = json.Unmarshal(r.Details, &d)
		if err != nil || sums != (d.Sums["shuffled"].Distinct > 1) || d.Sums["tree"].Distinct != 1 {
			t.Errorf("with sums %t: %+v (%v)", sums, d.Sums, err)
		}
		// On one worker, neither part 1 nor part 2 has been put to the test.
		got := fmt.Sprint(r.Metric("checksum_stable_runs"), r.Metric("divergent_run_count"), r.Metric("ulp_growth_ticks"))
		warnings := strings.Join(r.Warnings, "\n")
		if got != "none none 46" || !strings.Contains(warnings, want) || len(r.Sections) != 4 {
			t.Errorf("with sums %t: the metrics are %s, and the warnings %s", sums, got, warnings)
		}
	}
}
