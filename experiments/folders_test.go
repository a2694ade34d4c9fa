package experiments_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data/logs"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/models"
)

func expect(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), piece) {
			t.Errorf("no %q in\n%s", piece, text)
		}
	}
}

// The checksum of pull at these settings is the C baseline's.
var pull = []string{"model=pull", "seed=7", "bodies=37", "ticks=2"}

const pullChecksum = "62B9E28F28535883"

func TestAResultKeepsTheTracesThatAreAskedFor(t *testing.T) {
	for want, o := range map[string]experiments.Options{
		"checksums.arrow run.json state.arrow": {}, "checksums.arrow run.json": {NoState: true}, "": {NoTraces: true},
	} {
		o.Out = t.TempDir()
		r, err := experiments.OneRun().Run(t.Context(), o, pull...)
		if err != nil {
			t.Fatal(err)
		}
		kept, _ := filepath.Glob(filepath.Join(o.Out, "traces", "*", "*"))
		for i, path := range kept {
			kept[i] = filepath.Base(path)
		}
		if strings.Join(kept, " ") != want || r.Checksum.String() != pullChecksum {
			t.Errorf("%+v keeps %v, with the checksum %v", o, kept, r.Checksum)
		}
		again, err := experiments.Recorded(t.Context(), o.Out)
		if err != nil || again.Text() != r.Report().Text() {
			t.Errorf("the report does not come back: %v", err)
		}
	}
}

func TestAFolderOfTracesIsDescribedOrCompared(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, tick := range map[string]string{"runs/a": "", "runs/b": "1", "runs/c": "2"} {
		settings := pull[1:]
		if tick != "" {
			settings = slices.Concat(settings, []string{"inject-ulps=1", "inject-tick=" + tick})
		}
		live, err := experiments.Record(t.Context(), sim.Pull, name, settings...)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, string(live.MIME()["text/plain"]), "37 bodies, 2 ticks", live.StateHash().String())
	}
	for dir, want := range map[string]string{"runs/a": pullChecksum, "runs": "Diverged at tick 1"} {
		r, err := experiments.Recorded(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, r.Text(), want)
	}
	_, err := experiments.Recorded(t.Context(), t.TempDir())
	if err == nil {
		t.Error("an empty folder has a report")
	}
}

func TestAnInspectionShowsWhatWasTakenAndSkipped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.log")
	os.WriteFile(path, []byte("Welcome\ntick 4 unit 1 hp=30 x=0.25\nAutosave done\ntick 6 unit 1 hp=20 x=0.75\n"), 0o666)
	found, err := logs.Inspect(t.Context(), logs.Options{}, path)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, experiments.InspectionReport(found).Text(), "console log", "2 of 4 lines", "hp 2 int64", "No values in 2 lines", "3 Autosave done")
}

func TestAModelBringsItsOwnParametersInAnyOrder(t *testing.T) {
	a := experiments.ChooseModel(models.All()...)
	b := a.Variant("b.")
	err := append(a.Bind(), b.Bind()...).Set("b.rho=30", "points=5", "ticks=9", "model=lorenz")
	setupA, errA := a.Simulation()
	setupB, errB := b.Simulation()
	if errors.Join(err, errA, errB) != nil {
		t.Fatal(err, errA, errB)
	}
	expect(t, setupA.Bind().Values().String(), "points=5 ticks=9", "rho=28")
	expect(t, setupB.Bind().Values().String(), "points=5 ticks=9", "rho=30")
	ticks, points := b.Needs().Ticks, b.Needs().Rows
	a.Bind().Set("model=logistic", "rho=1")
	if ticks != 9 || points != 5 || a.Validate() == nil {
		t.Errorf("B has %d ticks and %d points; logistic with rho gives %v", ticks, points, a.Validate())
	}
}

func TestACurveComesBackFromJSON(t *testing.T) {
	var curve, back experiments.Curve
	curve.Add(analysis.TickStats{Tick: 3, Differing: 2, MaxAbs: 0.5, MeanAbs: 0.25})
	text, err := json.Marshal(curve)
	err = errors.Join(err, json.Unmarshal(text, &back))
	if err != nil || !reflect.DeepEqual(back, curve) || !slices.Equal(back.Values, []float32{0.5}) {
		t.Errorf("%s gives %+v, %v", text, back, err)
	}
	expect(t, string(back.MIME()["text/plain"]), "mean distance max distance 3 2", "0.25 0.5")
}
