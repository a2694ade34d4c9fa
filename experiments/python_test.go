package experiments_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/sim"
)

func TestPythonReadsATraceAndRecomputesIt(t *testing.T) {
	python := testenv.Python(t, "pyarrow", "pandas", "polars", "xxhash")
	clean, injected, perTick := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "ticks.csv")
	s := experiments.DefaultSimulation(sim.Collide)
	s.Bodies, s.Ticks = 1001, 300
	for _, dir := range []string{clean, injected} {
		if _, err := s.Record(t.Context(), experiments.Keep{Dir: dir}); err != nil {
			t.Fatal(err)
		}
		s.Inject = sim.Injection{ULPs: 50, Field: sim.Y, Tick: 3}
	}
	var rows bytes.Buffer
	each, _ := report.TickCSV(&rows)
	if _, err := experiments.Diff(t.Context(), analysis.Options{EachTick: each}, clean, injected); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(perTick, rows.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(python, "testdata/read_trace.py", clean, injected, perTick).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "checked 301 ticks") {
		t.Fatalf("%v\n%s", err, out)
	}
}
