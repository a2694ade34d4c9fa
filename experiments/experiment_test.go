package experiments_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/sim"
)

// square records one short trace, and squares a number.
type square struct {
	n    int
	name string
}

var errUnlucky = errors.New("unlucky")

func (s *square) Bind() experiments.Params {
	return experiments.Params{
		experiments.Int(&s.n, "n", "the number", -20, 20),
		experiments.Choice(&s.name, "trace", "its name", "one", "two"),
	}
}

func (s *square) Run(ctx context.Context, lab *experiments.Lab) (*experiments.Result, error) {
	run := experiments.DefaultSimulation(sim.Bounce)
	run.Ticks = 1
	if _, err := run.Record(ctx, experiments.Keep{Dir: lab.TraceDir(s.name), NoState: true}); err != nil || s.n == 13 {
		return nil, errors.Join(err, errUnlucky)
	}
	return &experiments.Result{Metrics: []experiments.Metric{
		{Name: "square", Value: float64(s.n * s.n)}, experiments.TickMetric("never", "", analysis.Tick{}),
	}}, nil
}

var squaring = experiments.Experiment{Name: "square", New: func() experiments.Job { return &square{3, "one"} }}

func TestSettings(t *testing.T) {
	for setting, want := range map[string]string{
		"n=010":     `{"square":100,"never":null,"warnings":[],"experiment":"square","params":{"n":10,"trace":"one"}`,
		"n=-0x10":   `"square":256`,
		"trace=TWO": `"trace":"two"`,
		"n=21":      `n takes a whole number from -20 to 20, not "21"`,
		"n=1.5":     `not "1.5"`,
		"m=1":       `no parameter "m"; there are n, trace`,
		"n":         "not name=value",
	} {
		r, err := squaring.Run(t.Context(), experiments.Options{}, setting)
		text, _ := json.Marshal(r)
		if got := fmt.Sprint(string(text), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", setting, got, want)
		}
	}
}

func TestAResultReplacesOnlyItsOwnFilesAndOnlyWhenWhole(t *testing.T) {
	o := experiments.Options{Out: filepath.Join(t.TempDir(), "out")}
	if _, err := squaring.Run(t.Context(), o, "n=13"); !errors.Is(err, errUnlucky) || outdir.Exists(o.Out) {
		t.Fatalf("a failed first run left its folder, or gave %v", err)
	}
	for _, step := range []struct{ setting, trace string }{{"n=1", "one"}, {"trace=two", "two"}, {"n=13", "two"}} {
		squaring.Run(t.Context(), o, step.setting)
		if step.setting == "n=1" {
			os.WriteFile(filepath.Join(o.Out, "traces", "z.txt"), nil, 0o666)
		}
		want := strings.Fields(fmt.Sprintf("report.html report.json report.md result.json traces/%s/checksums.arrow traces/%[1]s/run.json traces/z.txt", step.trace))
		if got, _ := outdir.Files(o.Out); !slices.Equal(got, want) {
			t.Fatalf("after %s: got %v, want %v", step.setting, got, want)
		}
	}
}

func TestACancelledRunLeavesAnIncompleteTrace(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, cut, whole := experiments.DefaultSimulation(sim.Pull), t.TempDir(), t.TempDir()
	s.Ticks = 9
	live, err := s.Start(ctx, experiments.Keep{Dir: cut})
	for tick := 0; err == nil; tick++ {
		_, err = live.Next()
		if tick == 4 {
			cancel()
		}
	}
	live.Close()
	if _, err := s.Record(t.Context(), experiments.Keep{Dir: whole}); err != nil {
		t.Fatal(err)
	}
	c, err := experiments.Diff(t.Context(), analysis.Options{}, cut, whole)
	if err != nil || c.Verdict != analysis.Inconclusive || c.TicksCompared != 5 {
		t.Errorf("got %+v, %v", c, err)
	}
}
