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

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/slurm"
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
	plan       *plan
	ledger     *ledger
	scheduler  slurm.Client
	reporting  sync.Mutex // of progress

	hashes      filehash.Cache // of the files that runs use
	used        usedStore
	environment usage.Record       // of whoever began the sweep, which a scheduler passes on to its tasks
	byBasis     map[string]*record // the latest job with whole traces; nil until it is needed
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
	case o.Traces.rank() < 0:
		return nil, fmt.Errorf("traces takes none, checksums or all, not %q", o.Traces)
	case o.Shard != Shard{} && (o.Shard.Index < 1 || o.Shard.Index > o.Shard.Of || o.Shard.Of > MaxJobs):
		return nil, fmt.Errorf("there is no shard %d of %d; they count from 1, to at most %d", o.Shard.Index, o.Shard.Of, MaxJobs)
	}
	s := &Sweep{experiment: e, options: o, used: usedStore{dir: o.Out}, environment: usage.Environment()}
	err := s.makePlan(grid)
	if err == nil {
		err = checkFolder(o.Out, e.Name)
	}
	if err != nil {
		return nil, err
	}
	s.ledger, err = readLedger(o.Out)
	return s, err
}

func (s *Sweep) makePlan(grid []Axis) error {
	code, err := codeOf(s.experiment, s.options.Source)
	outside, isProgram := s.experiment.New().(programJob)
	if err == nil && isProgram {
		err = checkPlaceholders(outside.Definition(), grid)
	}
	if err != nil {
		return err
	}
	s.plan, err = newPlan(s.experiment, grid, s.options.Traces, code)
	if err != nil {
		return err
	}
	if isProgram {
		s.plan.addProgram(outside.Definition())
	}
	if len(s.options.AllowWrite) > 0 && s.pool() == nil {
		return errors.New("only the runs of a program or a notebook are confined, so only those can be allowed to write")
	}
	s.plan.AllowWrite, err = launch.ResolveAllowed(s.options.AllowWrite)
	return err
}

// missing lists the jobs of this shard that are still to do.
func (s *Sweep) missing() (jobs []int) {
	for i := range s.plan.size() {
		if s.options.Shard.has(i) && !s.ledger.done(s.plan.job(i).id, s.plan.Traces) {
			jobs = append(jobs, i)
		}
	}
	return jobs
}

// unfinished reports whether a job is neither done nor known to fail.
func (s *Sweep) unfinished(i int) bool {
	id := s.plan.job(i).id
	r := s.ledger.best(id)
	return r == nil || r.Error == "" && !s.ledger.done(id, s.plan.Traces)
}

// Preview is what a sweep would do.
type Preview struct {
	Jobs  int       `json:"jobs"`
	ToRun []Planned `json:"to_run"`
	Bytes int64     `json:"estimated_bytes"` // for those, roughly
	// Changed lists the files, and the variables after a $, that have put finished jobs out of date.
	Changed []string `json:"changed"`
}

// Planned is a job that would run.
type Planned struct {
	Job    string      `json:"job"`
	Params data.Params `json:"params"`
	Label  string      `json:"-"` // those of Params that are swept
}

// Preview lists the jobs that Run would run.
func (s *Sweep) Preview() Preview {
	const record, curve, traceFiles, hashRow, stateRow, mostWithState = 1500, 10_000, 12_000, 45, 32, 8
	p, runs := Preview{Jobs: s.plan.size(), ToRun: []Planned{}}, float64(max(s.experiment.Runs, 1))
	bytes, found := 0.0, s.audit()
	s.enter(found.reviews, false) // only writing can fail
	p.Changed = append([]string{}, found.changed...)
	for _, i := range s.missing() {
		j := s.plan.job(i)
		if s.remeasurable(j) != nil {
			continue
		}
		p.ToRun = append(p.ToRun, Planned{j.id, j.own(s.plan), j.label(s.plan)})
		ticks, rows := s.size(j)
		bytes += record
		if s.experiment.Runs == 2 {
			bytes += curve
		}
		if s.plan.Traces != None {
			bytes += runs * (traceFiles + hashRow*ticks)
		}
		if s.plan.Traces == All {
			bytes += min(runs, mostWithState) * stateRow * rows
		}
	}
	p.Bytes = int64(min(bytes, 1e18))
	return p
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
	release, err := claim(s.options.Out, s.plan, s.options.Shard)
	if err != nil {
		return nil, err
	}
	defer release()
	s.ledger, err = readLedger(s.options.Out)
	if err != nil {
		return nil, err
	}
	w, err := s.bringUpToDate(ctx, key)
	if err != nil {
		return nil, err
	}
	r := newResults(s.plan, s.ledger)
	r.Warnings = slices.Insert(r.Warnings, 0, w.notes...)
	r.Rechecked, r.Remeasured, r.Changed = len(w.rechecked), w.remeasured, append([]string{}, w.changed...)
	for i := range w.jobs {
		if s.unfinished(i) {
			r.Unfinished++
		} else if !w.rechecked[s.plan.job(i).id] {
			r.Ran++
		}
	}
	err = r.write()
	others := len(s.ledger.records) - r.Done - r.Failed
	if others > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The results cover this grid only. The folder keeps %s of other grids or code, for a sweep that includes them.", words.Count(others, "job")))
	}
	return r, err
}
