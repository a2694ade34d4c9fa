package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
)

// submission is what the tasks of one sbatch round read.
type submission struct {
	Dir      string   `json:"-"`
	Tasks    [][]int  `json:"tasks"` // the jobs of each
	FailFast bool     `json:"fail_fast"`
	Arrays   []string `json:"arrays"` // Slurm's job IDs
	PerArray int      `json:"per_array"`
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
func RunTask(ctx context.Context, submissionDir string, task int, find func(name string, axes []Axis) (experiments.Experiment, error)) error {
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
	e, err := find(p.Experiment, p.grid())
	if err != nil {
		return err
	}
	if !strings.HasSuffix(p.Code, " "+e.Version) {
		return fmt.Errorf("%s has changed since it was submitted", e.Name)
	}
	cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")) // the node may have more, which are not ours
	s := &Sweep{experiment: e, plan: p, options: Options{Out: filepath.Dir(filepath.Dir(submissionDir)), FailFast: u.FailFast, Parallel: max(cores, 1)}}
	return cmp.Or(s.runHere(ctx, u.Tasks[task]), ctx.Err())
}

func (p *plan) grid() (axes []Axis) {
	for _, c := range p.Axes {
		axes = append(axes, c.Axis)
	}
	return axes
}
