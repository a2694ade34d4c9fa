package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/filehash"
	"github.com/ulplab/ulplab/internal/slurm"
	"github.com/ulplab/ulplab/internal/words"
)

// Options says how a sweep is run. Only Out is required.
type Options struct {
	Out      string
	Traces   Traces // the default is None
	Parallel int    // the cores to fill, with a job on each unless it uses several; 0 is all
	FailFast bool   // start no more jobs once one has failed
	Shard    Shard
	Slurm    *Slurm // nil runs the jobs here
	// Source is ulplab's source, for the hash of its code. Nil finds it.
	Source   fs.FS
	Progress func(stage string, done float64)
}

// Shard is one of several equal shares of a grid. The zero value is all of it.
type Shard struct{ Index, Of int } // Index counts from 1

// Sweep is a grid that has been checked, and compared with what its folder holds.
type Sweep struct {
	experiment experiments.Experiment
	options    Options
	plan       *plan
	ledger     *ledger
	hashes     filehash.Cache // of a program's files
	scheduler  slurm.Client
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
	s := &Sweep{experiment: e, options: o}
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
	if err == nil && isProgram {
		err = s.plan.addProgram(s.experiment, &s.hashes)
	}
	return err
}

// missing lists the jobs of this shard that are still to do.
func (s *Sweep) missing() (jobs []int) {
	shard := cmp.Or(s.options.Shard, Shard{1, 1})
	for i := shard.Index - 1; i < s.plan.size(); i += shard.Of {
		if !s.ledger.done(s.plan.job(i).id, s.plan.Traces) {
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
	bytes := 0.0
	for _, i := range s.missing() {
		j := s.plan.job(i)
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
	if err := s.ledger.refresh(); err != nil {
		return nil, err
	}
	jobs := s.missing()
	var notes []string
	if s.options.Slurm != nil {
		notes, err = s.runOnSlurm(ctx, key)
	} else {
		err = s.runHere(ctx, jobs)
	}
	if err := cmp.Or(err, ctx.Err(), s.ledger.refresh()); err != nil {
		return nil, err
	}
	r := newResults(s.plan, s.ledger)
	r.Warnings = slices.Insert(r.Warnings, 0, notes...)
	for _, i := range jobs {
		r.Ran++
		if s.unfinished(i) {
			r.Ran, r.Unfinished = r.Ran-1, r.Unfinished+1
		}
	}
	err = r.write()
	others := len(s.ledger.records) - r.Done - r.Failed
	if others > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The results cover this grid only. The folder keeps %s of other grids or code, for a sweep that includes them.", words.Count(others, "job")))
	}
	return r, err
}
