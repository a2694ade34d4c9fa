package twin_test

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/models"
)

type env = *sim.Env[float64]

type line struct {
	X      []float64
	Factor float64
}

// scaling multiplies X, which starts at 1, by Factor. With 2 that is exact, so an error of
// one ULP is 2^(t-52) at tick t.
func scaling() sim.ModelOf[line, float64] {
	return sim.ModelOf[line, float64]{
		Name: "scaling", Defaults: line{Factor: 2}, Entities: 1, Ticks: 60, Dt: 0.25,
		Init: func(s *line, _ env) { s.X[0] = 1 },
		Step: func(s *line, _ env) { s.X[0] *= s.Factor },
	}
}

func run(t *testing.T, model sim.Definition, settings ...string) *twin.Result {
	t.Helper()
	r, err := twin.Run(t.Context(), model, experiments.Options{}, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheMetricsOfAKnownGrowth(t *testing.T) {
	// 2^(46-52) is the first past 0.01, and 2^(53-52) the first past 1.
	for threshold, visible := range map[string]int64{"0.01": 46, "1": 53} {
		r := run(t, scaling(), "b.inject-ulps=1", "threshold="+threshold)
		if r.Outcome != twin.Visible || r.FirstDivergentTick != analysis.At(0) || r.FirstVisibleTick != analysis.At(visible) {
			t.Errorf("threshold %s: %s, from tick %v and visible at %v", threshold, r.Outcome, r.FirstDivergentTick, r.FirstVisibleTick)
		}
		if r.DoublingTicks != 1 || math.Abs(r.GrowthRate-math.Ln2/0.25) > 1e-4 || r.Metric(twin.GrowthRate).Value != r.GrowthRate {
			t.Errorf("it doubles every %v ticks, at a rate of %v", r.DoublingTicks, r.GrowthRate)
		}
		if len(r.Curve.Values) != 61 || r.Curve.Values[52] != 1 || len(r.Warnings) > 0 {
			t.Errorf("the curve is %v, and the warnings are %q", r.Curve.Values, r.Warnings)
		}
	}
}

// The figures for the float32 models are those of docs/models.md.
func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		model          sim.Definition
		settings, want string
	}{
		{scaling(), "", "same none none"},
		{scaling(), "b.factor=2", "same none none"},
		{scaling(), "b.factor=3", "visible 1 1"},
		{scaling(), "ticks=20 b.inject-ulps=1 b.inject-tick=5", "not-visible 5 none"},
		{scaling(), "inject-ulps=1", "same none none"},
		{sim.Bounce, "b.inject-ulps=1", "absorbed 0 none"},
		{sim.Collide, "b.inject-ulps=1 ticks=130", "visible 0 123"},
		{sim.Pull, "b.arith=wide-dot ticks=20", "not-visible 1 none"},
		{sim.Pull, "b.arith=ftz ticks=20", "same none none"},
		{sim.Bounce, "b.sum=tree ticks=20", "inconclusive none none"},
		{sim.Pull, "b.portable=true ticks=20", "same none none"},
	} {
		r := run(t, c.model, strings.Fields(c.settings)...)
		if got := fmt.Sprint(r.Outcome, " ", r.FirstDivergentTick, r.FirstVisibleTick); got != c.want {
			t.Errorf("%s: got %s, want %s; %q", c.settings, got, c.want, r.Warnings)
		}
	}
}

func TestAgreementIsInconclusiveWhereASettingHadNothingToActOn(t *testing.T) {
	for settings, want := range map[string]string{
		"b.sum=tree":        "no step took a sum",
		"sum=exact":         "no step took a sum",
		"b.arith=fma":       "no step used Env.MulAdd",
		"b.workers=4":       "more than one chunk",
		"b.seed=5":          "b.seed=5 had no effect",
		"b.schedule-seed=5": "draw an order",
		"b.inject-tick=5":   "nothing is injected",
		"b.portable=true":   "one code path",
		"factor=1e30":       "NaN or infinity",
		"ticks=0":           "One tick alone shows nothing",
		"factor=1":          "never changes",
	} {
		r := run(t, scaling(), settings)
		warnings := strings.Join(r.Warnings, "\n")
		if r.Outcome != twin.Inconclusive || r.Comparison.Verdict != analysis.Inconclusive || strings.Count(warnings, want) != 1 {
			t.Errorf("%s: %s, with the warnings %q", settings, r.Outcome, warnings)
		}
	}
}

func TestASeedThatTheModelNeverUsesGetsAWarning(t *testing.T) {
	for setting, want := range map[string]bool{"seed=5": true, "ticks=60": false} {
		r := run(t, scaling(), "b.inject-ulps=1", setting)
		if strings.Contains(strings.Join(r.Warnings, "\n"), "the same sample") != want || r.Outcome != twin.Visible {
			t.Errorf("%s: %s, with the warnings %q", setting, r.Outcome, r.Warnings)
		}
	}
}

func TestAModelThatTheRegisterDoesNotReachIsInconclusive(t *testing.T) {
	_, err := fp.ReadControl()
	if err != nil {
		return // such runs are refused
	}
	elsewhere := scaling()
	elsewhere.Step = func(s *line, _ env) {
		var done sync.WaitGroup
		done.Go(func() { s.X[0] *= s.Factor })
		done.Wait()
	}
	for arith, reached := range map[string]string{"round-up": twin.NotVisible, "ftz": twin.Same} {
		settings := []string{"factor=1.1", "b.arith=" + arith}
		inStep, outside := run(t, scaling(), settings...), run(t, elsewhere, settings...)
		if inStep.Outcome != reached || outside.Outcome != twin.Inconclusive {
			t.Errorf("%s: %s in the step, and %s on the model's own goroutine", arith, inStep.Outcome, outside.Outcome)
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	shared, start := scaling(), []float64{1}
	shared.Init = func(s *line, _ env) { s.X = start }
	crashing := scaling()
	crashing.Step = func(s *line, e env) { s.X[e.Tick()/9]++ }
	for _, c := range []struct {
		model         sim.Definition
		setting, want string
	}{
		{scaling(), "b.factr=1", `no parameter "b.factr"; there are model, seed, entities`},
		{scaling(), "b.ticks=5", `no parameter "b.ticks"`},
		{scaling(), "b.factor=big", `b.factor takes a finite number, not "big"`},
		{scaling(), "b.inject-field=y", `b.inject-field takes one of x, not "y"`},
		{scaling(), "fields=y", `fields takes some of x, not "y"`},
		{scaling(), "threshold=0", "threshold takes a positive number"},
		{shared, "b.inject-ulps=1", "share the memory of the column x"},
		{crashing, "ticks=20", "scaling panicked in the step to tick 9"},
		{sim.ModelOf[line, float64]{Name: "empty"}, "factor=1", "needs both Init and Step"},
		{nil, "ticks=1", "no model"},
	} {
		_, err := twin.Run(t.Context(), c.model, experiments.Options{}, c.setting)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.setting, err, c.want)
		}
	}
	misspelt := run(t, scaling()).Metric("growth")
	if misspelt.OK() || misspelt.Err == nil || !strings.Contains(misspelt.String(), "doubling_ticks, growth_rate") {
		t.Errorf("a misspelt metric is %v", misspelt)
	}
}

func TestTracesHoldTheParametersTheTimeStepAndTheDoubts(t *testing.T) {
	out := t.TempDir()
	_, err := twin.Run(t.Context(), models.Lorenz(), experiments.Options{Out: out}, "ticks=10", "dt=0.005", "rho=20", "b.sum=tree")
	if err != nil {
		t.Fatal(err)
	}
	a, b := filepath.Join(out, "traces", "a"), filepath.Join(out, "traces", "b")
	r, err := trace.Open(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	info := r.Info()
	r.Close()
	got := fmt.Sprintln(info.Params.Get("model"), info.Params.Get("rho"), info.Params.Get("sum"), info.TickSeconds, info.TimeUnit, info.Noun, info.Fields)
	if got != "lorenz 20 tree 0.005 units point [{x float64} {y float64} {z float64}]\n" {
		t.Errorf("got %s", got)
	}
	err = trace.DropState(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	c, err := experiments.Diff(t.Context(), analysis.Options{}, a, b)
	if err != nil || c.Verdict != analysis.Inconclusive || c.TicksCompared != 11 {
		t.Errorf("the traces compare as %+v (%v)", c, err)
	}
}

// 0.9056 is the published exponent of the Lorenz system at 10, 28 and 8/3.
func TestTheMedianGrowthRateIsTheLyapunovExponent(t *testing.T) {
	for _, c := range []struct {
		model            sim.Definition
		exponent, within float64
	}{{models.Lorenz(), 0.9056, 0.04}, {models.Logistic(), math.Ln2, 0.02}} {
		results, err := sweep.Run(t.Context(), twin.Experiment(c.model), sweep.Options{Out: t.TempDir()}, "b.inject-ulps=1", "replicate=1..40")
		if err != nil {
			t.Fatal(err)
		}
		rate, err := results.Median(twin.GrowthRate)
		visible, _ := results.Median(twin.FirstVisibleTick)
		if err != nil || !(math.Abs(rate/c.exponent-1) < c.within) || math.IsInf(visible, 0) {
			t.Errorf("the median rate is %v against %v, and the median run shows at tick %v (%v)", rate, c.exponent, visible, err)
		}
		_, err = results.Median("growht_rate")
		if err == nil || results.Rows[0].Metric("growht_rate").Err == nil {
			t.Error("a misspelt metric is no error")
		}
	}
}

func TestASweepRunsAgainWhenOneProgramMakesAnotherModel(t *testing.T) {
	o := sweep.Options{Out: t.TempDir()}
	for i, c := range []struct {
		add float64
		ran int
	}{{1, 2}, {1, 0}, {2, 2}} {
		model := scaling()
		model.Step = func(s *line, e env) { s.X[0] += c.add * float64(e.Tick()/50) }
		results, err := sweep.Run(t.Context(), twin.Experiment(model), o, "b.inject-ulps=1,2")
		if err != nil || results.Ran != c.ran {
			t.Fatalf("sweep %d: %+v (%v)", i, results, err)
		}
	}
}

func ExampleRun() {
	r, err := twin.Run(context.Background(), sim.Collide, experiments.Options{}, "b.inject-ulps=1", "ticks=130")
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Outcome, r.FirstVisibleTick)
	// Output: visible 123
}

// The standard map's momentum is unbounded, so the distance goes on growing, slowly, long
// after the exponential stretch. For a large K the exponent is near ln(K/2) (Chirikov, 1979).
func TestTheRateDoesNotDependOnWhatFollowsSaturation(t *testing.T) {
	type rotor struct{ Angle, Momentum []float64 }
	standardMap := sim.ModelOf[rotor, float64]{
		Name: "standard map", Entities: 1,
		Init: func(s *rotor, e env) { s.Angle[0], s.Momentum[0] = 1+e.Rand().Float64(), e.Rand().Float64() },
		Step: func(s *rotor, e env) {
			s.Momentum[0] = e.MulAdd(10, math.Sin(s.Angle[0]), s.Momentum[0])
			s.Angle[0] += s.Momentum[0]
		},
	}
	for _, ticks := range []string{"ticks=40", "ticks=600", "ticks=10000"} {
		results, err := sweep.Run(t.Context(), twin.Experiment(standardMap), sweep.Options{Out: t.TempDir()}, "b.inject-ulps=64", "replicate=1..20", ticks)
		if err != nil {
			t.Fatal(err)
		}
		rate, err := results.Median(twin.GrowthRate)
		if err != nil || !(math.Abs(rate/math.Log(5)-1) < 0.1) {
			t.Errorf("%s: the median rate is %v (%v)", ticks, rate, err)
		}
	}
}

func TestAColumnThatIsNotMeasuredButEndsApartIsNamed(t *testing.T) {
	type pair struct{ X, Heat []float64 }
	model := sim.ModelOf[pair, float64]{
		Name: "pair", Entities: 1, Ticks: 60,
		Init: func(s *pair, _ env) { s.Heat[0] = 1 },
		Step: func(s *pair, _ env) { s.Heat[0] *= 2 },
	}
	r := run(t, model, "b.inject-ulps=1", "b.inject-field=heat")
	if r.Outcome != twin.Visible || r.FirstVisibleTick.N != 46 { // 2^46 ULPs of 1 are 1/64, and x stands still
		t.Errorf("by default: %s at %v", r.Outcome, r.FirstVisibleTick)
	}
	r = run(t, model, "b.inject-ulps=1", "b.inject-field=heat", "fields=x")
	if r.Outcome != twin.NotVisible || !strings.Contains(strings.Join(r.Warnings, " "), "fields=heat") {
		t.Errorf("%s, with the warnings %q", r.Outcome, r.Warnings)
	}
}
