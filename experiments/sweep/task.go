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
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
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

// Task is the share of a sweep that one task of a Slurm array does.
type Task struct {
	// Experiment is the name of the sweep's experiment. With About and Axes, it is enough to make that again.
	Experiment string
	About      experiments.About
	Axes       []Axis

	submission *submission
	plan       *store.Plan
	jobs       []int
}

// OpenTask reads a task from the folder of its submission.
func OpenTask(dir string, index int) (*Task, error) {
	u, err := readSubmission(dir)
	if err != nil {
		return nil, err
	}
	p, err := store.ReadPlan(dir)
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(u.Tasks) {
		return nil, fmt.Errorf("%s has no task %d", dir, index)
	}
	t := &Task{Experiment: p.Experiment, About: p.About, submission: u, plan: p, jobs: u.Tasks[index]}
	for _, c := range p.Axes {
		t.Axes = append(t.Axes, Axis{Name: c.Name, Values: c.Values})
	}
	return t, nil
}

// Run does the task's jobs.
func (t *Task) Run(ctx context.Context, e experiments.Experiment) error {
	if e.Version != "" && !strings.HasSuffix(t.plan.Code, " "+e.Version) {
		return fmt.Errorf("%s has changed since it was submitted", e.Name)
	}
	u := t.submission
	cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")) // the node may have more, which are not ours
	s := &Sweep{experiment: e, plan: t.plan, options: Options{Out: filepath.Dir(filepath.Dir(u.Dir)), FailFast: u.FailFast, Parallel: max(cores, 1)}}
	s.used.Dir, s.environment = s.options.Out, u.Environment
	return cmp.Or(s.runHere(ctx, t.jobs), ctx.Err())
}
