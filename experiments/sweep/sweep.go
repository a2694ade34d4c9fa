package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/slurm"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/sweep/resultset"
	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/usage"
	"github.com/ulplab/ulplab/internal/words"
)

// Options says how a sweep is run. Only Out is required.
type Options struct {
	Out      string
	Traces   Traces // the default is None
	Parallel int    // the cores to fill, with a job on each unless it uses several; 0 is all
	FailFast bool   // start no more jobs once one has failed
	// AllowWrite lists files and folders that the runs of a program or a notebook may write, beside their copy of the folder.
	AllowWrite []string
	Shard      Shard
	Slurm      *Slurm // nil runs the jobs here
	// Source is ulplab's source, for the hash of its code. Nil finds it.
	Source   fs.FS
	Progress func(stage string, done float64)
}

// Shard is one of several equal shares of a grid. The zero value is all of it.
type Shard struct{ Index, Of int } // Index counts from 1

func (s Shard) has(job int) bool { return s.Of == 0 || job%s.Of == s.Index-1 }

// Sweep is a grid that has been checked, and compared with what its folder holds.
type Sweep struct {
	experiment experiments.Experiment
	options    Options
	plan       *store.Plan
	ledger     *store.Ledger
	scheduler  slurm.Client
	reporting  sync.Mutex // of progress

	hashes      filehash.Cache // of the files that runs use
	used        store.Used
	environment usage.Record             // of whoever began the sweep, which a scheduler passes on to its tasks
	byBasis     map[string]*store.Record // the latest job with whole traces; nil until it is needed
}

// Run runs an experiment over axes that are each key=values, as [Grid] reads them.
func Run(ctx context.Context, e experiments.Experiment, o Options, axes ...string) (*Results, error) {
	grid, err := Grid(axes...)
	if err != nil {
		return nil, err
	}
	s, err := New(e, grid, o)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx)
}

// New checks every job of a grid. It runs and writes nothing.
func New(e experiments.Experiment, grid []Axis, o Options) (*Sweep, error) {
	o.Traces = cmp.Or(o.Traces, None)
	switch {
	case e.New == nil:
		return nil, errors.New("there is no experiment to sweep")
	case o.Traces.Rank() < 0:
		return nil, fmt.Errorf("traces takes none, checksums or all, not %q", o.Traces)
	case o.Shard != Shard{} && (o.Shard.Index < 1 || o.Shard.Index > o.Shard.Of || o.Shard.Of > MaxJobs):
		return nil, fmt.Errorf("there is no shard %d of %d; they count from 1, to at most %d", o.Shard.Index, o.Shard.Of, MaxJobs)
	}
	s := &Sweep{experiment: e, options: o, used: store.Used{Dir: o.Out}, environment: usage.Environment()}
	err := s.makePlan(grid)
	if err == nil {
		err = store.CheckFolder(o.Out, e.Name)
	}
	if err != nil {
		return nil, err
	}
	s.ledger, err = store.ReadLedger(o.Out)
	return s, err
}

func (s *Sweep) makePlan(grid []Axis) error {
	code, err := codeOf(s.experiment, s.options.Source)
	if err != nil {
		return err
	}
	s.plan, err = newPlan(s.experiment, grid, s.options.Traces, code)
	if err != nil {
		return err
	}
	release, err := s.experiment.Hold(s.options.AllowWrite, nil) // it starts nothing
	if err != nil {
		return err
	}
	release()
	s.plan.AllowWrite, err = launch.ResolveAllowed(s.options.AllowWrite)
	return err
}

// missing lists the jobs of this shard that are still to do.
func (s *Sweep) missing() (jobs []int) {
	for i := range s.plan.Size() {
		if s.options.Shard.has(i) && !s.ledger.Done(s.plan.Job(i).ID, s.plan.Traces) {
			jobs = append(jobs, i)
		}
	}
	return jobs
}

// unfinished reports whether a job is neither done nor known to fail.
func (s *Sweep) unfinished(i int) bool {
	id := s.plan.Job(i).ID
	r := s.ledger.Best(id)
	return r == nil || r.Error == "" && !s.ledger.Done(id, s.plan.Traces)
}

// Run does the jobs that are missing or that failed, and writes the results and
// the report. A job that fails is in the results, and is not an error.
func (s *Sweep) Run(ctx context.Context) (*Results, error) {
	key, err := s.takeKey()
	if err != nil {
		return nil, err
	}
	if os.Getenv(taskVariable) != "" {
		return s.runInTask(ctx, key)
	}
	release, err := store.Claim(s.options.Out, s.plan, s.options.Shard.Index, s.options.Shard.Of)
	if err != nil {
		return nil, err
	}
	defer release()
	s.ledger, err = store.ReadLedger(s.options.Out)
	if err != nil {
		return nil, err
	}
	w, err := s.bringUpToDate(ctx, key)
	if err != nil {
		return nil, err
	}
	r := resultset.Of(s.plan, s.ledger)
	r.Warnings = slices.Insert(r.Warnings, 0, w.notes...)
	r.Rechecked, r.Remeasured, r.Changed = len(w.rechecked), w.remeasured, append([]string{}, w.changed...)
	for i := range w.jobs {
		if s.unfinished(i) {
			r.Unfinished++
		} else if !w.rechecked[s.plan.Job(i).ID] {
			r.Ran++
		}
	}
	err = r.Write()
	others := len(s.ledger.Records) - r.Done - r.Failed
	if others > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The results cover this grid only. The folder keeps %s of other grids or code, for a sweep that includes them.", words.Count(others, "job")))
	}
	return r, err
}
