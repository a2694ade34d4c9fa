package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/slurm"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/usage"
)

const submissionFile = "submission.json"

// submission is what the tasks of one round of sbatch read.
type submission struct {
	Dir         string       `json:"-"`
	Tasks       [][]int      `json:"tasks"` // the jobs of each
	FailFast    bool         `json:"fail_fast"`
	Arrays      []slurm.ID   `json:"arrays"`
	Key         string       `json:"key"`         // of the sweep within its program
	Environment usage.Record `json:"environment"` // of whoever submitted it

	firsts []int // the first task of each array
	queued int   // tasks so far
}

func (u *submission) program() string { return filepath.Join(u.Dir, "ulplab") }

// taskName returns a task as Slurm names it.
func (u *submission) taskName(task int) string {
	array := sort.SearchInts(u.firsts, task+1) - 1
	return fmt.Sprintf("%s_%d", u.Arrays[array].Number(), task-u.firsts[array])
}

func (u *submission) write() error {
	text, _ := json.Marshal(u) // numbers and strings always marshal
	return outdir.WriteFile(filepath.Join(u.Dir, submissionFile), text)
}

func readSubmission(dir string) (*submission, error) {
	u := &submission{Dir: dir}
	text, err := os.ReadFile(filepath.Join(dir, submissionFile))
	if err != nil {
		return nil, err
	}
	return u, json.Unmarshal(text, u)
}

// RunTask runs one array task. find turns the experiment's name and the names of
// its parameters back into the experiment.
//
// Deprecated: It serves the ulplab command. Leave [Slurm.Task] empty, and your program runs its own tasks.
func RunTask(ctx context.Context, submissionDir string, task int, find func(name string, axes []Axis) (experiments.Experiment, error)) error {
	return runTask(ctx, submissionDir, task, func(p *plan) (experiments.Experiment, error) {
		if p.Program != nil {
			return p.Program.Experiment()
		}
		e, err := find(p.Experiment, p.grid())
		if err == nil && !strings.HasSuffix(p.Code, " "+e.Version) {
			err = fmt.Errorf("%s has changed since it was submitted", e.Name)
		}
		return e, err
	})
}

func runTask(ctx context.Context, submissionDir string, task int, find func(*plan) (experiments.Experiment, error)) error {
	u, err := readSubmission(submissionDir)
	if err != nil {
		return err
	}
	p, err := readPlan(filepath.Join(submissionDir, planFile))
	if err != nil {
		return err
	}
	if task < 0 || task >= len(u.Tasks) {
		return fmt.Errorf("%s has no task %d", submissionDir, task)
	}
	e, err := find(p)
	if err != nil {
		return err
	}
	cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")) // the node may have more, which are not ours
	s := &Sweep{experiment: e, plan: p, options: Options{Out: filepath.Dir(filepath.Dir(submissionDir)), FailFast: u.FailFast, Parallel: max(cores, 1)}}
	s.used.dir, s.environment = s.options.Out, u.Environment
	return cmp.Or(s.runHere(ctx, u.Tasks[task]), ctx.Err())
}

func (p *plan) grid() (axes []Axis) {
	for _, c := range p.Axes {
		axes = append(axes, c.Axis)
	}
	return axes
}
