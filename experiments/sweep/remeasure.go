package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
)

// remeasurer is a job that can take its result from the traces of one that differs only in how its runs are compared.
type remeasurer interface {
	// Remeasure returns nil if the job has to run after all.
	Remeasure(ctx context.Context, traces string, earlier *experiments.Result) (*experiments.Result, error)
}

// measuredByParams is a remeasurer some of whose parameters decide only the comparison.
type measuredByParams interface{ MeasuringParams() []string }

// basis returns a job's identity without what decides only the comparison, or "" if it cannot be measured again.
func (s *Sweep) basis(j job) string {
	work := s.experiment.New()
	if _, can := work.(remeasurer); !can {
		return ""
	}
	code, params := s.plan.Code, j.own(s.plan)
	if p := s.plan.Program; p != nil {
		runs := p.Program
		runs.Diff.Threshold, runs.Diff.Tolerance, runs.Diff.Until, runs.Diff.Fields, runs.Diff.Periodic = 0, 0, nil, nil, nil
		code = programVersion(runs)
	}
	if measured, has := work.(measuredByParams); has {
		params = slices.DeleteFunc(params, func(p data.Param) bool { return slices.Contains(measured.MeasuringParams(), p.Name) })
	}
	return digest(fmt.Appendf(nil, "%q %q", code, params))
}

// sourceOfTraces returns the latest other job whose whole traces would do for this one, or "".
func (s *Sweep) sourceOfTraces(j job) string {
	if s.byBasis == nil {
		s.byBasis = map[string]*record{}
		for _, records := range s.ledger.records {
			for _, r := range records {
				if known := s.byBasis[r.Basis]; r.Basis != "" && r.Traces == All && r.HasTraces && (known == nil || known.Time < r.Time) {
					s.byBasis[r.Basis] = r
				}
			}
		}
	}
	if len(s.byBasis) == 0 || len(s.ledger.successes(j.id)) > 0 {
		return ""
	}
	if source := s.byBasis[s.basis(j)]; source != nil {
		return source.ID
	}
	return ""
}

// remeasurable returns the earlier run from whose traces a job can be measured, or nil.
func (s *Sweep) remeasurable(j job) *record {
	source := s.ledger.best(s.sourceOfTraces(j))
	if source == nil || source.Error != "" || source.Traces != All || !s.ledger.ownsTraces(source) {
		return nil
	}
	return source
}

// remeasure does those of some jobs that need no run, and returns how many they are.
func (s *Sweep) remeasure(ctx context.Context, jobs []int) (done int, err error) {
	sources := map[int]*record{}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(i int) bool {
		sources[i] = s.remeasurable(s.plan.job(i))
		return sources[i] == nil
	})
	var count atomic.Int64
	err = s.doHere(ctx, jobs, func(ctx context.Context, i int) *record {
		r := s.remeasureJob(ctx, s.plan.job(i), sources[i])
		if r != nil {
			count.Add(1)
		}
		return r
	})
	return int(count.Load()), cmp.Or(err, s.ledger.refresh())
}

// remeasureJob returns nil if the job has to run, as it does if the traces are damaged.
func (s *Sweep) remeasureJob(ctx context.Context, j job, source *record) *record {
	work, err := j.configure(s.plan, s.experiment)
	if err != nil {
		return nil
	}
	from, to := filepath.Join(s.options.Out, traceDir, source.ID), filepath.Join(s.options.Out, traceDir, j.id)
	result, err := work.(remeasurer).Remeasure(ctx, from, &experiments.Result{Warnings: source.Warnings, Notes: source.Notes})
	if err != nil || result == nil || linkTree(from, to) != nil {
		return nil
	}
	r := &record{ID: j.id, Traces: All, HasTraces: true, Used: source.Used, Basis: source.Basis, Private: source.Private, Refused: source.Refused, Allowed: source.Allowed}
	r.take(result)
	r.Checksum, r.Host = source.Checksum, source.Host
	return r
}

// linkTree gives each file a second name, or else a copy.
func linkTree(from, to string) error {
	files, err := outdir.Files(from)
	for _, name := range files {
		target := filepath.Join(to, name)
		if os.MkdirAll(filepath.Dir(target), 0o777) != nil || os.Link(filepath.Join(from, name), target) != nil {
			err = cmp.Or(err, copyFile(filepath.Join(from, name), target))
		}
	}
	return err
}
