// Package experiments says what an experiment and its result are, and runs
// them. Package catalog lists the built-in ones.
//
// Start with [Record], which runs a model into a trace, and [Diff], which compares traces and logs.
// For an experiment of your own, write a [Job] and put it in an [Experiment].
package experiments

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Experiment is a named way from parameters to a result. Only Name and New are required.
type Experiment struct {
	Name, Summary string
	// New returns a job with the default parameters.
	New func() Job
	// Version is for sweeps, which run a job again only if it has changed. Without one, a
	// sweep goes by the code of the cell, or by the running program.
	Version string
	// Runs is how many traces a job records, for estimates of disk and time.
	Runs int
	Traits
}

// BuiltIn is the Version of ulplab's own experiments. A sweep adds a hash of their code.
const BuiltIn = "built-in"

// Job is an experiment's parameters, usually a pointer to a plain struct.
type Job interface {
	// Bind ties names to the job's own fields.
	Bind() Params
	// Run measures. It should stop soon after ctx is done.
	Run(ctx context.Context, lab *Lab) (*Result, error)
}

// A Job may also have these methods.
type (
	// Validator checks parameters against each other, before anything runs.
	Validator interface{ Validate() error }
	// Planner says what a job needs, so that a sweep can plan for it.
	Planner interface{ Needs() Needs }
	// Remeasurer takes its result from the traces of a job that differs only in how its runs
	// are compared. It returns nil if the job has to run after all.
	Remeasurer interface {
		Remeasure(ctx context.Context, traces string) (*Result, error)
	}
)

// Needs is what a job asks of a machine. A zero is unknown.
type Needs struct {
	// Ticks and Rows are the size of each run, for estimates of disk and time.
	Ticks int64
	Rows  int
	// Cores is how many the job keeps busy, and Ranks the number of processes that share those.
	Cores, Ranks int
	// Exclusive means that the job measures real scheduling or time. A sweep runs it alone.
	Exclusive bool
}

// Options says where a job's output goes. The zero value keeps nothing on disk.
type Options struct {
	// Out is the folder for the result, its report and its traces. It must be
	// new, empty or an earlier result, which stays whole until this one is.
	Out string
	// Traces, where there is no Out, is a folder in which to keep the traces alone.
	Traces string
	// NoState keeps only the hashes of each trace, which takes far less room.
	NoState bool
	// SampleState keeps the state of an experiment with many runs, such as the probe, only at some ticks: about 30 MB in all.
	SampleState bool
	// NoTraces keeps no traces in Out.
	NoTraces bool
	// AllowWrite lists files and folders that the runs of a program or a notebook may write, beside their copy of the folder.
	AllowWrite []string
	// Progress, if set, is told what is being done and how far along it all is,
	// from 0 to 1.
	Progress func(stage string, done float64)
	// Amend, if set, may add to the result before it is written.
	Amend func(*Result)
}

// Run runs the experiment with settings of the form name=value over its defaults.
func (e Experiment) Run(ctx context.Context, o Options, settings ...string) (*Result, error) {
	job, err := e.newJob(settings...)
	if err != nil {
		return nil, err
	}
	return e.RunJob(ctx, o, job)
}

// RunAs is [Experiment.Run] that returns the job, which must be a J. It is for a job that keeps more than its [Result].
func RunAs[J Job](ctx context.Context, e Experiment, o Options, settings ...string) (job J, err error) {
	made, err := e.newJob(settings...)
	if err == nil {
		_, err = e.RunJob(ctx, o, made)
	}
	if err != nil {
		return job, err
	}
	return made.(J), nil
}

// newJob returns a job with settings of the form name=value over its defaults.
func (e Experiment) newJob(settings ...string) (Job, error) {
	job := e.New()
	params := job.Bind()
	for _, setting := range settings {
		name, _, hasValue := strings.Cut(setting, "=")
		if hasValue && e.Unused != nil && params.index(name) < 0 {
			return nil, e.Unused(name)
		}
	}
	return job, params.Set(settings...)
}

// Validate checks a job's parameters, each alone and together.
func Validate(job Job) error {
	err := job.Bind().validate()
	if v, ok := job.(Validator); ok && err == nil {
		return v.Validate()
	}
	return err
}

// RunJob runs a job that came from e.New.
func (e Experiment) RunJob(ctx context.Context, o Options, job Job) (*Result, error) {
	if err := Validate(job); err != nil {
		return nil, err
	}
	release, err := e.Hold(o.AllowWrite, o.Progress)
	if err != nil {
		return nil, err
	}
	defer release()
	if o.Out == "" {
		return e.measure(ctx, o, job)
	}
	dir, err := outdir.Claim(o.Out, resultFolder)
	if err != nil {
		return nil, err
	}
	o.Traces = filepath.Join(dir.Work(), "traces")
	if o.NoTraces {
		o.Traces = ""
	}
	r, err := e.measure(ctx, o, job)
	if err == nil {
		r.Dir = o.Out
		err = cmp.Or(r.write(dir.Work()), ctx.Err())
	}
	if err != nil {
		dir.Abandon()
		return nil, err
	}
	return r, dir.Commit()
}

func (e Experiment) measure(ctx context.Context, o Options, job Job) (*Result, error) {
	lab := &Lab{options: o}
	defer func() { os.RemoveAll(lab.scratch) }()
	r, err := job.Run(ctx, lab)
	if err == nil && o.NoState && lab.Keeps() {
		err = dropState(ctx, o.Traces)
	}
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, fmt.Errorf("the experiment %s returned no result", e.Name)
	}
	r.Experiment, r.Params = e.Name, job.Bind().Values()
	if r.Provenance.Go == "" {
		r.Provenance = data.Host()
	}
	if o.Amend != nil {
		o.Amend(r)
	}
	return r, nil
}

// dropState leaves only the hashes of the traces in a folder. A job records state that it reads back itself, even when asked not to.
func dropState(ctx context.Context, dir string) error {
	return filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Name() == "state.arrow" {
			return trace.DropState(ctx, filepath.Dir(path))
		}
		return nil // a job may have recorded nothing
	})
}
