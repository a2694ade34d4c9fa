package resultset_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/testenv"
)

// doubling is a job whose distance is seed × 2^tick, over 4 × seed ticks. The event "shown"
// comes at tick 100 × seed + shift, but never for a seed above last.
type doubling struct{ seed, last, shift, kind, ticks int }

func (d *doubling) Bind() experiments.Params {
	return experiments.Params{
		experiments.Int(&d.ticks, "ticks", "", 0, 9999), experiments.Int(&d.kind, "kind", "", 0, 99), experiments.Int(&d.shift, "shift", "", 0, 99),
		experiments.Int(&d.last, "last", "", 0, 99), experiments.Int(&d.seed, "seed", "", 1, 99),
	}
}

func (d *doubling) Run(context.Context, *experiments.Lab) (*experiments.Result, error) {
	shown := analysis.Tick{N: int64(100*d.seed + d.shift), OK: d.seed <= d.last}
	r := &experiments.Result{Outcome: "hidden", Curve: &experiments.Curve{Label: "distance"}, LastTick: analysis.At(int64(d.ticks))}
	if shown.OK {
		r.Outcome = "shown"
	}
	r.Metrics = []experiments.Metric{experiments.TickMetric("shown", "", shown), {Name: "odd", Value: float64(d.seed % 2)}}
	for tick := range 4*d.seed + 1 {
		r.Curve.Add(analysis.TickStats{Tick: int64(tick), MaxAbs: float64(d.seed << tick), ULPs: &analysis.ULPStats{Max: 1 << 63}})
	}
	return r, nil
}

func sweepDoubling(t *testing.T, axes ...string) *resultset.Results {
	e := experiments.Experiment{Name: "doubling", Version: "1", New: func() experiments.Job { return &doubling{seed: 1, last: 99, ticks: 9999} }}
	r, err := sweep.Run(t.Context(), e, sweep.Options{Out: t.TempDir()}, axes...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(dir, name string) string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return string(text)
}

// The interval for five of ten is that of R's binom.test(5, 10).
func TestTheSummary(t *testing.T) {
	r := sweepDoubling(t, "seed=1..10", "last=3,10")
	for _, want := range []string{
		"last,metric,count,no_value,unknown,median,low,high,ones,share\n",
		"\n3,shown,10,7,0,Inf,200,Inf,,\n", "\n10,shown,10,0,0,550,200,900,,\n", "\n10,odd,10,0,0,,0.187086", ",0.812913", ",5,0.5\n",
	} {
		if !strings.Contains(read(r.Dir, "summary.csv"), want) {
			t.Errorf("no %q in\n%s", want, read(r.Dir, "summary.csv"))
		}
	}
	if !strings.Contains(read(r.Dir, "report.md"), "5 of 10") {
		t.Errorf("the report does not count the ones:\n%s", read(r.Dir, "report.md"))
	}
}

func TestALeadChartIsNotShownAgain(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(sweepDoubling(t, "seed=1..10", "last=10", "shift=0,5").Dir, "figures", "shown-by-shift*.svg"))
	if len(files) != 1 {
		t.Errorf("got %v", files)
	}
}

func TestPandasReadsTheCurves(t *testing.T) {
	const script = `import pandas as pd
c = pd.read_feather("curves.arrow").merge(pd.read_feather("results.arrow"), on="job")
print(len(c), (c.max_abs == c.seed * 2 ** c.tick).all(), c.max_ulp.max(), pd.read_csv("summary.csv")["median"][0])`
	python := exec.Command(testenv.Python(t, "pandas", "pyarrow"), "-c", script)
	python.Dir = sweepDoubling(t, "seed=1..3", "last=1").Dir
	out, err := python.CombinedOutput()
	if err != nil || string(out) != "27 True 9223372036854775808 inf\n" {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestEachTickOfTheGrowthCurveCoversAllJobs(t *testing.T) {
	c := sweepDoubling(t, "seed=1..3").Report().Summary.Charts[0]
	median := c.Panels[0].Series[1]
	if !slices.Equal(median.Y, []float64{2, 4, 8, 16, 32}) || !strings.Contains(c.Subtitle, "as far as all of them go") {
		t.Errorf("the medians are %v at %v, under %q", median.Y, median.X, c.Subtitle)
	}
}

func TestUnlikeGroupsAreNeverPooled(t *testing.T) {
	r := sweepDoubling(t, "seed=1..3", "kind=1..9", "shift=0,50")
	c, err := r.All().MetricChart(resultset.Plot{Metric: "shown", X: "shift"})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range c.Panels {
		if !slices.Equal(p.Series[1].Y, []float64{200, 250}) {
			t.Errorf("%s has the medians %v", p.Title, p.Series[1].Y)
		}
	}
	if len(c.Panels) != 9 {
		t.Errorf("nine kinds got %d panels, under %q", len(c.Panels), c.Title)
	}
}

func TestQuestions(t *testing.T) {
	r := sweepDoubling(t, "seed=1..10", "last=3,10", "shift=0,5")
	shown, err := r.Where("last=3.0", "outcome=shown")
	if err != nil || len(shown.Rows) != 6 {
		t.Fatalf("got %d jobs, %v", len(shown.Rows), err)
	}
	groups, _ := shown.GroupBy("shift")
	summary, _ := groups.Summary("shown")
	if len(summary) != 2 || summary[0].Median != 200 || summary[1].Median != 205 || summary[1].Params.String() != "shift=5" {
		t.Errorf("got\n%v", summary.Table())
	}
	row := r.Filter(func(row resultset.Row) bool { return row.Param("seed") == "2" }).Rows[0]
	if row.Outcome() != "shown" || row.Curve().Values[8] != 512 {
		t.Errorf("got %s and %v", row.Outcome(), row.Curve())
	}
	_, noValue := r.Where("last=4")
	_, noOutcome := r.Where("outcome=shwon")
	_, noName := r.GroupBy("lost")
	_, noMetric := shown.Median("shows")
	_, noTraces := row.Traces()
	for want, err := range map[string]error{"3 and 10": noValue, "hidden and shown": noOutcome, `no parameter "lost"`: noName, "shown": noMetric, "--traces all": noTraces} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// By the sign test's tables, 6 to 0 is significant at 5% and 5 to 0 is not.
func TestCompare(t *testing.T) {
	before := sweepDoubling(t, "seed=1..10")
	for axes, want := range map[string]string{
		"seed=1..10 shift=7":         "higher 7 7 7 true",
		"seed=1..10":                 "unchanged 0 0 0 true",
		"seed=1..10 last=4":          "higher not reached 0 not reached true",
		"seed=1..10 last=5":          "no clear change not reached 0 not reached true",
		"seed=1..10 last=0 ticks=50": "no values none none none false",
		"seed=6..20 shift=7":         "too few jobs 7 none none false",
	} {
		c, err := resultset.Compare(before, sweepDoubling(t, strings.Fields(axes)...))
		if err != nil {
			t.Fatal(err)
		}
		change := c.Groups[0].Changes[0]
		got := fmt.Sprintf("%s %v %v %v %v", change.Finding, change.Change, change.Low, change.High, c.Conclusive)
		if got != want {
			t.Errorf("%s: got %s, want %s", axes, got, want)
		}
	}
}
