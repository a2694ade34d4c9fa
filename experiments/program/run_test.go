//go:build unix

package program_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ulplab/ulplab/experiments/program"
	"github.com/ulplab/ulplab/experiments/sweep"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/testenv"
)

// project makes a folder the current one, in which run.sh calls step.sh to print the lines of a level.
func project(t *testing.T) program.Program {
	t.Chdir(t.TempDir())
	os.Mkdir("levels", 0o777)
	for name, text := range map[string]string{
		"run.sh":       "#!/bin/sh\n./step.sh \"$1\" >\"$2\"\n",
		"step.sh":      "#!/bin/sh\ncat \"levels/$1\" && rm -r levels\n",
		"levels/a b":   "tick,hash\n0,0xAB12\n1,0xAB13\n2,0xAB14\n",
		"levels/other": "tick,hash\n0,0xAB12\n1,0xAB13\n2,0xFFFF\n",
		"levels/empty": "",
	} {
		os.WriteFile(name, []byte(text), 0o777)
	}
	return program.Program{Command: []string{"./run.sh", "{level}", "{out}.csv"}, Inputs: []string{"levels", "step.sh"}}
}

func sweepOf(t *testing.T, p program.Program, axes ...string) *sweep.Results {
	t.Helper()
	e, err := p.Experiment()
	if err != nil {
		t.Fatal(err)
	}
	r, err := sweep.Run(t.Context(), e, sweep.Options{Out: "out", Traces: sweep.All}, axes...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEachRunGetsItsOwnInputsAndOnlyAgreementIsTheSame(t *testing.T) {
	r := sweepOf(t, project(t), "level=a b", "b.level=a b,other,empty,missing")
	for _, row := range r.Rows {
		want := map[string]string{"a b": "same none <nil>", "other": "diverged 2 <nil>", "empty": "B wrote nothing", "missing": "No such file"}[row.Param("b.level")]
		got := fmt.Sprintln(row.Outcome(), row.Metric(twin.FirstDivergentTick), row.Err())
		traces, _ := row.Traces()
		if !strings.Contains(got, want) || row.Err() == nil && len(traces) != 2 {
			t.Errorf("want %q, got %s with the traces %v", want, got, traces)
		}
	}
	if r.Done != 2 || r.Failed != 2 {
		t.Errorf("%d are done, and %d failed", r.Done, r.Failed)
	}
}

func TestAJobRunsAgainOnlyWhenWhatDecidesItChanges(t *testing.T) {
	p := project(t)
	inner, _ := filepath.Abs("run.sh")
	os.WriteFile("wrap.sh", []byte("#!/bin/sh\n"+inner+` "$@"`+"\n"), 0o777)
	p.Command = []string{"env", "A=1", "sh", "wrap.sh", "{level}", "{out}.csv"}
	sweepOf(t, p, "level=other")
	for file, want := range map[string]int{"notes.txt": 0, "levels/empty": 1, "wrap.sh": 1, "run.sh": 1} {
		text, _ := os.ReadFile(file)
		os.WriteFile(file, append(text, "# more\n"...), 0o777)
		r := sweepOf(t, p, "level=other")
		if r.Ran != want || r.Done != 1 {
			t.Errorf("after a change to %s, %d ran and %d are done: %v", file, r.Ran, r.Done, r.Rows[0].Err())
		}
	}
}

func TestAModuleBesideAScriptIsPartOfTheJob(t *testing.T) {
	t.Chdir(t.TempDir())
	p := program.Program{Command: []string{testenv.Python(t), "-B", "main.py"}}
	os.WriteFile("main.py", []byte("import physics\nfor t in range(3): print('tick', t, 'hp =', physics.HP - t)\n"), 0o666)
	for i, step := range []struct {
		module string
		ran    int
	}{{"HP = 10", 1}, {"HP = 10", 0}, {"HP = 20", 1}} {
		os.WriteFile("physics.py", []byte(step.module), 0o666)
		r := sweepOf(t, p)
		if r.Ran != step.ran || r.Done != 1 {
			t.Errorf("in step %d, %d ran and %d are done: %v", i, r.Ran, r.Done, r.Rows[0].Err())
		}
	}
}

func TestARunThatNeverEndsOrIsKilledIsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	const prints = "echo tick 0 hash 0xAB12; echo tick 1 hash 0xAB13; "
	for want, p := range map[string]program.Program{
		"timed out": {Command: []string{"sh", "-c", prints + "sleep 1000"}, Timeout: 100 * time.Millisecond},
		"killed":    {Command: []string{"sh", "-c", prints + "kill -9 $$"}},
		"{out}":     {Command: []string{"sh", "-c", prints, "{out}"}},
	} {
		err := sweepOf(t, p).Rows[0].Err()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
