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

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/internal/outdir"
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

func (s *square) NeedsCores() bool { return s.n > 100 }

func (s *square) Bind() experiments.Params {
	return experiments.Params{experiments.Int(&s.n, "n", "", 0, 1e6), experiments.Text(&s.text, "text", "")}
}

func (s *square) Run(context.Context, *experiments.Lab) (*experiments.Result, error) {
	s.runs.Add(1)
	if s.running.Add(1) > 1 && s.NeedsCores() {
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
			if want := data.NewDigest(uint64(n+1) | step.salt).String(); row.result().Checksum != want {
				t.Errorf("step %d: the checksum is %s, not %s", i, row.result().Checksum, want)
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
	logs, _ := filepath.Glob(filepath.Join(o.Out, journalDir, "*"))
	if err != nil || len(logs) != 1 {
		t.Fatal(err, logs)
	}
	whole := read(logs[0], "")
	for at := range whole {
		os.Remove(logs[0])
		os.WriteFile(logs[0], []byte(whole[:at]), 0o666)
		s.ledger, err = readLedger(o.Out)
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

// The ranks are those of the published tables for the sign test.
func TestTheMedianAndItsInterval(t *testing.T) {
	for n, want := range map[int]string{5: "3 0 0 false", 6: "3.5 1 6 true", 10: "5.5 2 9 true", 20: "10.5 6 15 true", 100: "50.5 40 61 true"} {
		var s sample
		for i := range n {
			s.values = append(s.values, float64(i+1))
		}
		if lo, hi, ok := s.interval(); fmt.Sprint(s.median(), lo, hi, ok) != want {
			t.Errorf("%d values: got %v %v %v, want %s", n, s.median(), lo, hi, want)
		}
	}
	ten := 10.0
	reached, never := Row{record: &record{Metrics: []metric{{Name: "t", Value: &ten}}}}, Row{record: &record{}}
	if got := show(sampleOf([]Row{reached, never, never}, metric{Name: "t", Tick: true}).median()); got != "not reached" {
		t.Errorf("with two of three that never happened, the median is %s", got)
	}
}

// The data are the weeks to relapse under 6-MP (Freireich and others, 1963). Klein and Moeschberger's Survival
// Analysis gives these shares, and with the log(−log) interval a median of 23, from 13 with no upper end.
func TestRunsThatEndEarlyAreCensored(t *testing.T) {
	var rows []Row
	for _, week := range []float64{6, 6, 6, 7, 10, 13, 16, 22, 23} {
		rows = append(rows, Row{record: &record{Metrics: []metric{{Name: "t", Value: &week}}}})
	}
	for _, week := range []int64{6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35} {
		rows = append(rows, Row{record: &record{LastTick: analysis.At(week)}})
	}
	s, shares := sampleOf(rows, metric{Name: "t", Tick: true}), ""
	for _, step := range s.kaplanMeier() {
		shares += fmt.Sprintf("%.3f ", step.share)
	}
	lo, hi, _ := s.interval()
	if got := fmt.Sprintln(shares, s.median(), lo, hi); got != "0.857 0.807 0.753 0.690 0.627 0.538 0.448  23 13 +Inf\n" {
		t.Errorf("got %s", got)
	}
}
