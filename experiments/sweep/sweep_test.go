package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim/models"
)

// lab counts the runs of an experiment that squares n. It fails for 13, panics
// for 14, has no value for 0, and needs the cores above 100.
type lab struct {
	runs, running, crowded atomic.Int32
	salt                   uint64
}

type square struct {
	*lab
	n    int
	text string
}

func (s *square) Needs() experiments.Needs { return experiments.Needs{Exclusive: s.n > 100} }

func (s *square) Bind() experiments.Params {
	return experiments.Params{experiments.Int(&s.n, "n", "", 0, 1e6), experiments.Text(&s.text, "text", "")}
}

func (s *square) Run(context.Context, *experiments.Lab) (*experiments.Result, error) {
	s.runs.Add(1)
	if s.running.Add(1) > 1 && s.Needs().Exclusive {
		s.crowded.Add(1)
	}
	defer s.running.Add(-1)
	value := map[bool]float64{false: float64(s.n * s.n), true: math.NaN()}[s.n == 0]
	switch s.n {
	case 13:
		return nil, errors.New("unlucky")
	case 14:
		panic("worse")
	}
	return &experiments.Result{Metrics: []experiments.Metric{{Name: "square", Value: value}}, Checksum: data.NewDigest(uint64(s.n) | s.salt)}, nil
}

func (l *lab) experiment(version string) experiments.Experiment {
	return experiments.Experiment{Name: "square", Version: version, New: func() experiments.Job { return &square{lab: l} }}
}

func run(t *testing.T, e experiments.Experiment, o Options, axes ...string) *Results {
	t.Helper()
	r, err := Run(t.Context(), e, o, axes...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(dir, name string) string {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return string(text)
}

// The figures come from the C baseline.
func TestCollideOverSixSeeds(t *testing.T) {
	e, _ := catalog.Find("ulp-growth")
	var got []string
	for _, row := range run(t, e, Options{Out: t.TempDir()}, "seed=6,1..5", "ticks=220").Rows {
		got = append(got, row.Metric("ulp_growth_ticks").String())
	}
	if want := "159 209 139 147 125 149"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestOnlyWhatIsMissingRuns(t *testing.T) {
	l, o := new(lab), Options{Out: t.TempDir(), Parallel: 8}
	for _, step := range []struct {
		version, axes  string
		ran, rechecked int
	}{{"1", "n=1..3", 3, 0}, {"1", "N=0x3,02,1", 0, 1}, {"1", "n=1..5", 2, 1}, {"1", "n=1..5 repeats=2", 5, 1}, {"1", "n=2", 0, 1}, {"2", "n=2", 1, 0}, {"2", "n=90..130", 41, 0}} {
		r := run(t, l.experiment(step.version), o, strings.Fields(step.axes)...)
		if got := l.runs.Swap(0); int(got) != step.ran+step.rechecked || r.Ran != step.ran || r.Rechecked != step.rechecked || r.Done != r.Jobs || l.crowded.Load() > 0 {
			t.Errorf("%+v: %d runs, %d crowded, and %+v", step, got, l.crowded.Load(), r)
		}
	}
}

// The salt stands for a file that the job reads in the sweep's own process.
func TestJobsThatCannotBeWatchedAreReusedOnlyIfOneOfThemRepeats(t *testing.T) {
	l, o := new(lab), Options{Out: t.TempDir()}
	for i, step := range []struct {
		salt uint64
		ran  int
	}{{0, 4}, {0, 0}, {1 << 20, 4}, {1 << 20, 0}, {0, 4}} {
		l.salt = step.salt
		r := run(t, l.experiment("1"), o, "n=1..4")
		reopened, err := Open(o.Out)
		if err != nil || r.Ran != step.ran || r.Conflicts > 0 {
			t.Fatalf("step %d: %v, %d ran, with the warnings %q", i, err, r.Ran, r.Warnings)
		}
		for n, row := range reopened.Rows {
			if want := data.NewDigest(uint64(n+1) | step.salt).String(); row.Checksum() != want {
				t.Errorf("step %d: the checksum is %s, not %s", i, row.Checksum(), want)
			}
		}
	}
}

// A kill can leave the journal ending at any byte.
func TestAJournalCutAnywhereResumes(t *testing.T) {
	l, o := new(lab), Options{Out: t.TempDir()}
	s, err := New(l.experiment("1"), []Axis{{Name: "n", Values: []string{"1", "2"}}}, o)
	if err == nil {
		_, err = s.Run(t.Context())
	}
	logs, _ := filepath.Glob(filepath.Join(o.Out, store.JournalDir, "*"))
	if err != nil || len(logs) != 1 {
		t.Fatal(err, logs)
	}
	whole := read(logs[0], "")
	for at := range whole {
		os.Remove(logs[0])
		os.WriteFile(logs[0], []byte(whole[:at]), 0o666)
		s.ledger, err = store.ReadLedger(o.Out)
		if err != nil || len(s.missing()) != 2-strings.Count(whole[:at], "\n") {
			t.Fatalf("cut at %d: the jobs %v are missing (%v)", at, s.missing(), err)
		}
	}
}

func TestFailuresAndTextInTheResults(t *testing.T) {
	l, o := new(lab), Options{Out: t.TempDir(), Parallel: 1}
	r := run(t, l.experiment("1"), o, "n=0,13..15", `text==<b>\,x`)
	for _, want := range []string{"n,text,square,", "\n0,\"'=<b>,x\",,,0000000000000000,done,", ",failed,unlucky,", ",failed,panic: worse,", `x",225,`} {
		if got := read(o.Out, "results.csv"); !strings.Contains(got, want) || r.Failed != 2 || strings.Contains(read(o.Out, "report.html"), "<b>") {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	o.Out, o.FailFast = t.TempDir(), true
	if r := run(t, l.experiment("1"), o, "n=12..16"); r.Done != 1 || r.Failed != 1 || r.Pending != 3 {
		t.Errorf("with fail-fast: %+v", r)
	}
}

func TestShardsMergeIntoTheWhole(t *testing.T) {
	e, whole, merged := new(lab).experiment("1"), t.TempDir(), t.TempDir()
	run(t, e, Options{Out: whole}, "n=1..10")
	var shards []string
	for i := 1; i <= 3; i++ {
		shards = append(shards, t.TempDir())
		if r := run(t, e, Options{Out: shards[i-1], Shard: Shard{i, 3}}, "n=1..10"); r.Done != (13-i)/3 || r.Unfinished != 0 {
			t.Errorf("shard %d: %+v", i, r)
		}
	}
	if r, err := Merge(merged, shards...); err != nil || r.Conflicts != 0 || read(merged, "results.csv") != read(whole, "results.csv") {
		t.Fatalf("got %+v, %v", r, err)
	}
	other := t.TempDir()
	run(t, (&lab{salt: 1}).experiment("1"), Options{Out: other}, "n=1..4")
	if r, err := Merge(merged, other); err != nil || r.Conflicts != 2 || !strings.Contains(r.Warnings[0], "n=2 has the checksum 0000000000000003") {
		t.Errorf("with another host's checksums: %+v, %v", r, err)
	}
	run(t, new(lab).experiment("2"), Options{Out: other}, "n=1")
	if _, err := Merge(merged, other); !strings.Contains(fmt.Sprint(err), "same code") {
		t.Errorf("with other code: %v", err)
	}
}

func TestASecondSweepIsKeptOut(t *testing.T) {
	e, o := new(lab).experiment("1"), Options{Out: t.TempDir()}
	var second error
	first := o
	first.Progress = func(string, float64) { _, second = Run(t.Context(), e, o, "n=2") }
	run(t, e, first, "n=1")
	if !errors.Is(second, outdir.ErrBusy) {
		t.Errorf("got %v", second)
	}
}

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"a=1..3,7": "[1 2 3 7]", "a=0.1..0.35:0.1": "[0.10 0.20 0.30]", "a=-2..0x2:2": "[-2 0 2]", "a=08..10": "[08 09 10]", "a=../x": "[../x]",
		"a=1e-3..5e-3:2e-3": "[1e-3 3e-3 5e-3]", "a=5e-4..1.5e-3:5e-4": "[5e-4 10e-4 15e-4]", "a=1e3..2E3:5e2": "[1000 1500 2000]",
		"a=-01..01": "[-01 00 01]", "a=0x0e..0x10": "[0x0e 0x0f 0x10]", "a=0..1e999": "limit of 200000",
		"a=3..1": "must ascend", "a=1..2:0": "must ascend", "a=1..9999999999999": "limit of 200000",
	} {
		grid, err := Grid(text)
		if got := fmt.Sprint(grid, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAPreviewListsOnlyWhatIsMissing(t *testing.T) {
	e, o := new(lab).experiment("1"), Options{Out: t.TempDir()}
	run(t, e, o, "n=2")
	grid, _ := Grid("n=1..3")
	s, err := New(e, grid, o)
	if err != nil {
		t.Fatal(err)
	}
	p := s.Preview()
	if p.Jobs != 3 || len(p.ToRun) != 2 || p.ToRun[0].Label != "n=1" || p.ToRun[1].Label != "n=3" {
		t.Errorf("%+v", p)
	}
}

// Seven pairs that all change one way have a two-sided sign test's p of 2/128.
func TestTheReportOfAComparisonSaysWhatChanged(t *testing.T) {
	sweep := func(ulps string) *Results {
		return run(t, twin.Experiment(models.All()...), Options{Out: t.TempDir()}, "model=logistic", "r=3.9,4", "b.inject-ulps="+ulps, "replicate=1..7")
	}
	after := sweep("1")
	c, err := Compare(sweep("1000000"), after)
	if err != nil {
		t.Fatal(err)
	}
	for text, pieces := range map[string][]string{
		c.Report().Text():                          {"the runs come visibly apart later in 2 of 2 groups", "higher", "b.inject-ulps"},
		string(after.Rows[0].MIME()["text/plain"]): {"r=3.9", "outcome visible"},
		after.All().Table().String():               {"first_visible_tick", "replicate=7 r=4 0"},
	} {
		for _, piece := range pieces {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), piece) {
				t.Errorf("no %q in\n%s", piece, text)
			}
		}
	}
}
