//go:build unix

package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
)

func TestAGoldenFileHoldsValuesAndText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sim.golden")
	const start = "tick 0 hash=0xAB12 mode: Walk\ntick 1 hash=0xAB13 mode: Idle\n"
	for _, step := range []struct {
		output  string
		update  bool
		verdict analysis.Verdict
		status  string
		tick    analysis.Tick
	}{
		{start + "tick 2 hash=0xAB14 mode: Run\n", true, analysis.Same, "updated", analysis.Tick{}},
		{start + "tick 2 hash=0xAB1{workers} mode: Run\n", true, analysis.Diverged, "not-updated", analysis.At(2)},
		{start + "tick 2 hash=0xAB14 mode: Run\n", false, analysis.Same, "matches", analysis.Tick{}},
		{start + "tick 2 hash=0xAB15 mode: Run\n", false, analysis.Diverged, "differs", analysis.At(2)},
		{start + "tick 2 hash=0xAB14 mode: Hide\n", false, analysis.Diverged, "differs", analysis.At(2)},
		{start, false, analysis.Inconclusive, "incomplete", analysis.Tick{}},
		{"", false, analysis.Inconclusive, "not-compared", analysis.Tick{}},
	} {
		r := run(t, Options{Command: []string{"printf", step.output}, Workers: []int{1, 2}, Repeats: 2, Golden: path, Update: step.update})
		if r.Verdict != step.verdict || r.Golden.Status != step.status || r.FirstDivergentTick != step.tick {
			t.Errorf("%+v gives\n%s", step, r.MIME()["text/plain"])
		}
	}
}

func TestOptionsThatCannotWorkAreRefusedBeforeAnythingRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	touch := []string{"touch", "ran"}
	for want, o := range map[string]Options{
		"nothing to check":          {},
		"--build needs the program": {Build: "touch ran"},
		"a Go package or --build":   {Command: touch, Platforms: []string{"wasm"}},
		"they go into --build":      {Command: touch, BuildFlags: []string{"-race"}},
		"--update needs":            {Command: touch, Update: true},
		"whose source they change":  {Command: touch, Fix: true},
		"2 or more":                 {Command: touch, Repeats: 1},
		"counts from 1":             {Command: touch, Workers: []int{0}},
		"NAME=value":                {Command: touch, Legs: []Variant{{Name: "mine", Env: []string{"=1"}}}},
		"no golden file":            {Command: touch, Golden: "missing"},
	} {
		_, err := Run(t.Context(), o)
		_, notRun := os.Stat("ran")
		if err == nil || !strings.Contains(err.Error(), want) || notRun == nil {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
