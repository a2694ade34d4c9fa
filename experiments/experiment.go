// Package experiments says what an experiment and its result are, and runs
// them. Package catalog lists the built-in ones.
package experiments

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/outdir"
)

// Experiment is a named way from parameters to a result.
type Experiment struct {
	Name, Summary string
	// New returns a job with the default parameters.
	New func() Job
}

// Job is an experiment's parameters, usually a pointer to a plain struct.
type Job interface {
	// Bind ties names to the job's own fields.
	Bind() Params
	// Run measures. It should stop soon after ctx is done.
	Run(ctx context.Context, lab *Lab) (*Result, error)
}

// Options says where a job's output goes. The zero value keeps nothing on disk.
type Options struct {
	// Out is the folder for the result, its report and its traces. It must be
	// new, empty or an earlier result, which stays whole until this one is.
	Out string
	// Progress, if set, is told what is being done and how far along it all is,
	// from 0 to 1.
	Progress func(stage string, done float64)
	// Amend, if set, may add to the result before it is written.
	Amend func(*Result)
}

// Lab is what a running job may use.
type Lab struct {
	dir      string
	keeps    bool
	progress func(string, float64)
}

// TraceDir returns the folder in which to record the trace with a given name.
func (l *Lab) TraceDir(name string) string { return filepath.Join(l.dir, "traces", name) }

// Keeps reports whether traces outlive the job. If not, a job need record only
// those that it reads back.
func (l *Lab) Keeps() bool { return l != nil && l.keeps }

// Progress reports the stage that the job is in, and how much of the job is done.
func (l *Lab) Progress(stage string, done float64) {
	if l.progress != nil {
		l.progress(stage, done)
	}
}

// Run runs the experiment with settings of the form name=value over its defaults.
func (e Experiment) Run(ctx context.Context, o Options, settings ...string) (*Result, error) {
	job := e.New()
	if err := job.Bind().Set(settings...); err != nil {
		return nil, err
	}
	return e.RunJob(ctx, o, job)
}

// RunJob runs a job that came from e.New.
func (e Experiment) RunJob(ctx context.Context, o Options, job Job) (*Result, error) {
	if err := job.Bind().validate(); err != nil {
		return nil, err
	}
	if o.Out == "" {
		scratch, err := os.MkdirTemp("", "ulplab-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		return e.measure(ctx, o, job, scratch)
	}
	dir, err := outdir.Claim(o.Out, resultFolder)
	if err != nil {
		return nil, err
	}
	r, err := e.measure(ctx, o, job, dir.Work())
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

func (e Experiment) measure(ctx context.Context, o Options, job Job, dir string) (*Result, error) {
	r, err := job.Run(ctx, &Lab{dir, o.Out != "", o.Progress})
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
