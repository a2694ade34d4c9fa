package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/usage"
)

// runJob runs a job in this process. Its traces take the place of an earlier run's only once it has succeeded.
func (s *Sweep) runJob(ctx context.Context, j job) (r *record) {
	r = &record{ID: j.id, Traces: s.plan.Traces}
	traces := filepath.Join(s.options.Out, traceDir, j.id)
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
		return &record{ID: j.id, Traces: s.plan.Traces, Error: cmp.Or(err.Error(), "failed")}
	}
	return r
}

func (s *Sweep) measure(ctx context.Context, j job, o experiments.Options, r *record) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	work, err := j.configure(s.plan, s.experiment)
	if err != nil {
		return err
	}
	result, err := s.experiment.RunJob(ctx, o, work)
	if err != nil {
		return err
	}
	r.take(result)
	measuring, mayMeasure := work.(experiments.Exclusive)
	r.Exclusive = mayMeasure && measuring.NeedsCores()
	if r.Traces == All {
		r.Basis = s.basis(j)
	}
	if launched, launches := work.(launch.Job); launches {
		return s.account(r, launched.Account())
	}
	return nil
}

func (r *record) take(result *experiments.Result) {
	r.Outcome, r.Warnings, r.Notes, r.Curve = result.Outcome, result.Warnings, result.Notes, storedCurve(result.Curve)
	r.Repeatable, r.LastTick, r.Clock = result.Repeatable, result.LastTick, result.Clock
	if result.Checksum.IsSet() {
		r.Checksum = result.Checksum.String()
	}
	for _, m := range result.Metrics {
		r.Metrics = append(r.Metrics, metric{Name: m.Name, Help: m.Help, Tick: m.Tick, Time: m.Time, Quantity: m.Quantity, Unknown: m.Unknown})
		if m.OK() {
			r.Metrics[len(r.Metrics)-1].Value = &m.Value
		}
	}
}

// account stores what a job's runs have used.
func (s *Sweep) account(r *record, a launch.Account) error {
	r.Private = a.Private
	if len(a.Refused) > 0 {
		r.Refused, r.Allowed = launch.Explain(a.Refused), s.plan.AllowWrite
	}
	inside, outside := a.Records(&s.hashes)
	for _, part := range []usage.Record{inside, outside, s.environment} {
		name, err := s.used.save(part)
		if err != nil {
			return err
		}
		r.Used = append(r.Used, name)
	}
	return nil
}
