package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/sim/models"
)

func readText(t *testing.T, text string) (File, error) {
	path := filepath.Join(t.TempDir(), "sweep.toml")
	os.WriteFile(path, []byte(text), 0o666)
	return ReadFile(path)
}

func TestAFileDescribesAProgramItsGridAndItsCluster(t *testing.T) {
	f, err := readText(t, `Command = ["./sim", "{seed}", "{threads}"]
input = ["level.json"]
dt = 0.016
timeout = "5m"
cores = "{threads}"
traces = "Checksums"
repeats = 2

[params]
seed = "1..3"
threads = 1
b.threads = [2, 8]

[diff]
ignore = ["fps"]
threshold = 0.5

[slurm]
partition = "short"
jobs-per-task = 4
options = ["--mem=1G"]
`)
	if err != nil {
		t.Fatal(err)
	}
	grid, _ := Grid("replicate=5")
	f.Override(grid)
	var axes []string
	for _, a := range f.Axes {
		axes = append(axes, a.Name+"="+strings.Join(a.Values, ","))
	}
	slices.Sort(axes)
	p := f.Program
	got := fmt.Sprintln(p.Command, p.Inputs, p.Dt, p.Timeout, p.Cores, p.Diff.Ignore, p.Diff.Threshold, f.Traces, axes, f.Slurm.Options, f.Slurm.JobsPerTask)
	const want = "[./sim {seed} {threads}] [level.json] 0.016 5m0s {threads} [fps] 0.5 checksums " +
		"[b.threads=2,8 repeats=2 replicate=5 threads=1] [--mem=1G --partition=short] 4\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestAMistakeInAFileIsNamedWithItsLine(t *testing.T) {
	for second, want := range map[string]string{
		"trace = 'all'": "traces", "traces = 'some'": "checksums", "slurm.jobs-per-task = 'x'": "jobs-per-task", "= 1": "",
	} {
		_, err := readText(t, "experiment = 'twin'\n"+second)
		if err == nil || !strings.Contains(err.Error(), "sweep.toml:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", second, err)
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
		c.Report().Text():                          {"a clear change in 2 of 2 groups", "higher", "b.inject-ulps"},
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
