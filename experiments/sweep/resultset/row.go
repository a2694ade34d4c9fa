package resultset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
)

// Row is one job.
type Row struct {
	job    store.Job
	record *store.Record // nil if it is pending
	sweep  *Results
}

// Param returns the value of one of the job's parameters.
func (r Row) Param(name string) string {
	if name == "seed" {
		return cmp.Or(r.job.Params.Get(name), r.job.Seed())
	}
	return r.job.Params.Get(name)
}

// Status returns "done", "failed" or "pending".
func (r Row) Status() string {
	switch {
	case r.record == nil:
		return "pending"
	case r.record.Error != "":
		return "failed"
	}
	return "done"
}

// Metric returns one of the job's metrics, which may have no value. For a name that no
// job of the sweep has, it returns an [experiments.UnknownMetric].
func (r Row) Metric(name string) experiments.Metric {
	m := r.value(name)
	if !m.OK() && r.Status() == "done" {
		_, m.Err = r.sweep.metric(name)
	}
	return m
}

// value is Metric for a name that is known.
func (r Row) value(name string) experiments.Metric {
	found := experiments.Metric{Name: name, Value: math.NaN()}
	for _, m := range r.result().Metrics {
		if m.Name != name || found.OK() {
			continue
		}
		found.Help, found.Tick, found.Time, found.Quantity, found.Unknown = m.Help, m.Tick, m.Time, m.Quantity, m.Unknown
		if m.Value != nil {
			found.Value, found.Gap = *m.Value, m.Gap
		}
	}
	return found
}

// ID returns the job's identity, which is the column job of the results.
func (r Row) ID() string { return r.job.ID }

// Params returns all of the job's parameters.
func (r Row) Params() data.Params { return r.job.Own(r.sweep.plan) }

// result is empty for a job that is pending.
func (r Row) result() *store.Record { return cmp.Or(r.record, &store.Record{}) }

// Outcome returns the word for how the job ended, such as "visible", or "" if it has none.
func (r Row) Outcome() string { return r.result().Outcome }

// Checksum returns that of the results which every host should reproduce, or "" if the job has none.
func (r Row) Checksum() string { return r.result().Checksum }

// Err returns why the job failed, or nil.
func (r Row) Err() error {
	if r.Status() != "failed" {
		return nil
	}
	return errors.New(r.record.Error)
}

// Curve returns how the distance between the job's runs grew. It is empty if the job has none.
func (r Row) Curve() *experiments.Curve {
	stored := cmp.Or(r.result().Curve, &experiments.Curve{})
	c := &experiments.Curve{Label: stored.Label, Clock: r.result().Clock, Ticks: slices.Clone(stored.Ticks), Values: slices.Clone(stored.Values)}
	for _, p := range stored.Points {
		c.Add(analysis.TickStats{
			Tick: p.Tick, Differing: p.Differing, Visible: p.Visible, NonFinite: p.NonFinite, MeanAbs: p.MeanAbs, MaxAbs: p.MaxAbs,
			ULPs: &analysis.ULPStats{Median: p.MedianULPs, P99: p.P99ULPs, Max: p.MaxULPs},
		})
	}
	return c
}

// end returns how far the job compared its runs, on the scale of a metric, or NaN if that is unknown.
func (r Row) end(m metric) float64 {
	curve := r.distances(false)
	switch last := r.result().LastTick; {
	case last.OK && m.Time:
		return r.record.Clock.Value(last.N)
	case last.OK:
		return float64(last.N)
	case len(curve) > 0:
		return curve[len(curve)-1].tick
	}
	return math.NaN()
}

// TraceDirs lists the folders of traces.
type TraceDirs []string

// MIME renders the list for a notebook cell.
func (dirs TraceDirs) MIME() map[string][]byte {
	t := table.New("trace", "folder")
	for _, dir := range dirs {
		t.Add(filepath.Base(dir), dir)
	}
	return t.MIME()
}

// Traces returns the folders of the job's traces, in the order of their names: for twins, A's and then B's.
func (r Row) Traces() (TraceDirs, error) {
	var dirs TraceDirs
	top := filepath.Join(r.sweep.Dir, store.TraceDir, r.job.ID)
	filepath.WalkDir(top, func(path string, e fs.DirEntry, err error) error { // a missing folder has none
		if err == nil && e.IsDir() && trace.IsTrace(path) {
			dirs = append(dirs, path)
			return fs.SkipDir
		}
		return nil
	})
	if len(dirs) == 0 || r.record == nil || !r.sweep.ledger.OwnsTraces(r.record) {
		return nil, fmt.Errorf("the job %s has no traces; a sweep keeps them with --traces all, or Traces: sweep.All", r.job.Label(r.sweep.plan))
	}
	return dirs, nil
}

// MIME renders the job as a table, for a notebook cell.
func (r Row) MIME() map[string][]byte {
	var t table.Table
	t.Add("job", r.job.ID)
	t.Add("parameters", r.Params().String())
	t.Add("outcome", r.ending())
	for _, m := range r.sweep.reported() {
		t.Add(m.Name, r.shown(m))
	}
	for _, text := range r.result().Warnings {
		t.Add("warning", text)
	}
	for _, text := range slices.Concat(r.result().Notes, r.result().Private) {
		t.Add("note", text)
	}
	return t.MIME()
}

// ending returns the outcome, or else how far the job has come.
func (r Row) ending() string {
	if r.Err() != nil {
		return "failed: " + r.record.Error
	}
	return cmp.Or(r.Outcome(), r.Status())
}

// shown returns a metric's value for a table.
func (r Row) shown(m metric) string {
	v := r.value(m.Name)
	switch {
	case r.Status() != "done":
		return ""
	case m.Tick && !v.OK() && !v.Unknown:
		return "never"
	}
	return v.String()
}
