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
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/outdir"
)

// basis returns a job's identity without what decides only the comparison, or "" if it cannot be measured again.
func (s *Sweep) basis(j store.Job) string {
	work := s.experiment.New()
	if _, can := work.(experiments.Remeasurer); !can {
		return ""
	}
	params := j.Own(s.plan)
	for _, p := range work.Bind() {
		if p.OnlyMeasures {
			params = slices.DeleteFunc(params, func(own data.Param) bool { return own.Name == p.Name })
		}
	}
	return store.Digest(fmt.Appendf(nil, "%q %q", s.plan.Code, params))
}

// sourceOfTraces returns the latest other job whose whole traces would do for this one, or "".
func (s *Sweep) sourceOfTraces(j store.Job) string {
	if s.byBasis == nil {
		s.byBasis = map[string]*store.Record{}
		for _, records := range s.ledger.Records {
			for _, r := range records {
				if known := s.byBasis[r.Basis]; r.Basis != "" && r.Traces == All && r.HasTraces && (known == nil || known.Time < r.Time) {
					s.byBasis[r.Basis] = r
				}
			}
		}
	}
	if len(s.byBasis) == 0 || len(s.ledger.Successes(j.ID)) > 0 {
		return ""
	}
	if source := s.byBasis[s.basis(j)]; source != nil {
		return source.ID
	}
	return ""
}

// remeasurable returns the earlier run from whose traces a job can be measured, or nil.
func (s *Sweep) remeasurable(j store.Job) *store.Record {
	source := s.ledger.Best(s.sourceOfTraces(j))
	if source == nil || source.Error != "" || source.Traces != All || !s.ledger.OwnsTraces(source) {
		return nil
	}
	return source
}

// remeasure does those of some jobs that need no run, and returns how many they are.
func (s *Sweep) remeasure(ctx context.Context, jobs []int) (done int, err error) {
	sources := map[int]*store.Record{}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(i int) bool {
		sources[i] = s.remeasurable(s.plan.Job(i))
		return sources[i] == nil
	})
	var count atomic.Int64
	err = s.doHere(ctx, jobs, func(ctx context.Context, i int) *store.Record {
		r := s.remeasureJob(ctx, s.plan.Job(i), sources[i])
		if r != nil {
			count.Add(1)
		}
		return r
	})
	return int(count.Load()), cmp.Or(err, s.ledger.Refresh())
}

// remeasureJob returns nil if the job has to run, as it does if the traces are damaged.
func (s *Sweep) remeasureJob(ctx context.Context, j store.Job, source *store.Record) *store.Record {
	work, err := configure(s.experiment, s.plan, j)
	if err != nil {
		return nil
	}
	from, to := filepath.Join(s.options.Out, store.TraceDir, source.ID), filepath.Join(s.options.Out, store.TraceDir, j.ID)
	result, err := work.(experiments.Remeasurer).Remeasure(ctx, from)
	if err != nil || result == nil || linkTree(from, to) != nil {
		return nil
	}
	r := &store.Record{ID: j.ID, Traces: All, HasTraces: true, Used: source.Used, Basis: source.Basis, Refused: source.Refused, Allowed: source.Allowed}
	take(r, result)
	r.Checksum, r.Host, r.Private = source.Checksum, source.Host, source.Private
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
