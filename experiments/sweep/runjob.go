package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/usage"
)

// runJob runs a job in this process. Its traces take the place of an earlier run's only once it has succeeded.
func (s *Sweep) runJob(ctx context.Context, j store.Job) (r *store.Record) {
	r = &store.Record{ID: j.ID, Traces: s.plan.Traces}
	traces := filepath.Join(s.options.Out, store.TraceDir, j.ID)
	o := experiments.Options{NoState: s.plan.Traces != All}
	if s.plan.Traces != None {
		o.Traces = traces + outdir.Staging
		os.RemoveAll(o.Traces) // of a run that was killed
		defer os.RemoveAll(o.Traces)
	}
	err := s.measure(ctx, j, o, r)
	hasTraces := o.Traces != "" && outdir.Exists(o.Traces) && ctx.Err() == nil
	switch {
	case hasTraces && err == nil:
		r.HasTraces, err = true, errors.Join(os.RemoveAll(traces), os.Rename(o.Traces, traces))
	case hasTraces && !outdir.Exists(traces): // a notebook shows there how far it came
		os.Rename(o.Traces, traces)
	}
	if err != nil {
		return &store.Record{ID: j.ID, Traces: s.plan.Traces, Error: cmp.Or(err.Error(), "failed")}
	}
	return r
}

func (s *Sweep) measure(ctx context.Context, j store.Job, o experiments.Options, r *store.Record) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	work, err := configure(s.experiment, s.plan, j)
	if err != nil {
		return err
	}
	result, err := s.experiment.RunJob(ctx, o, work)
	if err != nil {
		return err
	}
	take(r, result)
	r.Exclusive = s.needs(j).Exclusive
	if r.Traces == All {
		r.Basis = s.basis(j)
	}
	if result.Launched != nil {
		return s.account(r, result.Launched)
	}
	return nil
}

// take fills in a record from a result.
func take(r *store.Record, result *experiments.Result) {
	r.Outcome, r.Warnings, r.Notes, r.Curve = result.Outcome, result.Warnings, result.Notes, storedCurve(result.Curve)
	r.Repeatable, r.LastTick, r.Clock, r.Private = result.Repeatable, result.LastTick, result.Clock, result.Private
	if result.Checksum.IsSet() {
		r.Checksum = result.Checksum.String()
	}
	for _, m := range result.Metrics {
		r.Metrics = append(r.Metrics, store.Metric{Name: m.Name, Help: m.Help, Tick: m.Tick, Time: m.Time, Gap: m.Gap, Quantity: m.Quantity, Unknown: m.Unknown})
		if m.OK() {
			r.Metrics[len(r.Metrics)-1].Value = &m.Value
		}
	}
}

// account stores what a job's runs have used.
func (s *Sweep) account(r *store.Record, a *launch.Account) error {
	if len(a.Refused) > 0 {
		r.Refused, r.Allowed = launch.Explain(a.Refused), s.plan.AllowWrite
	}
	inside, outside := a.Records(&s.hashes)
	for _, part := range []usage.Record{inside, outside, s.environment} {
		name, err := s.used.Save(part)
		if err != nil {
			return err
		}
		r.Used = append(r.Used, name)
	}
	return nil
}

// storedCurve leaves out what a reader can work out again.
func storedCurve(c *experiments.Curve) *experiments.Curve {
	if c == nil || len(c.Points) == 0 {
		return c
	}
	return &experiments.Curve{Label: c.Label, Points: c.Points}
}
