// Package resultset reads a sweep's folder: its jobs as rows, their statistics, charts and report, and
// what changed from one sweep to another. It runs nothing.
//
// Start with [Results], which sweep.Run and [Open] return.
package resultset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

// Results is the state of a sweep's folder.
type Results struct {
	Dir     string `json:"dir"`
	Jobs    int    `json:"jobs"`
	Done    int    `json:"done"`
	Failed  int    `json:"failed"`
	Pending int    `json:"pending"`
	// Of the jobs that this call had to do, Ran have a result and Unfinished none.
	Ran        int `json:"ran"`
	Unfinished int `json:"unfinished"`
	// Rechecked counts the finished jobs that ran again to vouch for others, and gave the same. Remeasured
	// counts those that were measured from the traces of others. Neither is in Ran.
	Rechecked  int `json:"rechecked"`
	Remeasured int `json:"remeasured"`
	// Changed lists the files, and the variables after a $, that put finished jobs out of date.
	Changed []string `json:"changed"`
	// Conflicts counts the jobs that were run more than once, and gave different checksums.
	Conflicts int `json:"conflicts"`
	// Inconclusive counts the jobs whose runs agreed, but too little was compared to call them the same.
	Inconclusive int      `json:"inconclusive"`
	Warnings     []string `json:"warnings"`
	Rows         []Row    `json:"-"` // one a job, in the order of the grid

	plan           *store.Plan
	ledger         *store.Ledger
	publicWarnings []string   // those of Warnings that a report may have
	metrics        []metric   // each one that any job has
	clock          data.Clock // of the ticks of all rows
}

// metric returns the description of a metric that some job has.
func (r *Results) metric(name string) (metric, error) {
	var known []string
	for _, m := range r.metrics {
		if m.Name == name {
			return m, nil
		}
		known = append(known, m.Name)
	}
	return metric{}, experiments.UnknownMetric(name, known).Err
}

// Median returns the median of a metric over all finished jobs, as the report takes it.
// For a count of ticks it is +Inf if the event did not happen in at least half of them. Otherwise
// it is over the jobs that have a value, and NaN if none has.
func (r *Results) Median(name string) (float64, error) {
	if r.Done == 0 {
		return math.NaN(), fmt.Errorf("no job is done, so %s has no median. %s", name, strings.Join(r.Warnings[:min(len(r.Warnings), 1)], ""))
	}
	m, err := r.metric(name)
	if err != nil {
		return math.NaN(), err
	}
	return sampleOf(r.All().counted(), m).median(), nil
}

// Open reads a sweep's folder. It runs and writes nothing.
func Open(dir string) (*Results, error) {
	p, l, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	return Of(p, l), nil
}

// IsSweep reports whether dir looks like a sweep's folder.
func IsSweep(dir string) bool { return store.IsSweep(dir) }

// Of is [Open] for a folder that has been read.
func Of(p *store.Plan, l *store.Ledger) *Results {
	r := &Results{Dir: l.Dir, Jobs: p.Size(), Warnings: []string{}, Changed: []string{}, plan: p, ledger: l}
	var failures, warnings, refusals, conflicts tally
	for i := range r.Jobs {
		row := Row{job: p.Job(i), sweep: r}
		row.record = l.Best(row.ID())
		r.Rows = append(r.Rows, row)
	}
	r.shareClock()
	for _, row := range r.Rows {
		switch row.Status() {
		case "pending":
			r.Pending++
			continue
		case "failed":
			r.Failed++
			failures.add(row, row.record.Error)
			continue
		}
		r.addDone(row)
		if len(row.record.Warnings) > 0 {
			warnings.add(row, strings.Join(row.record.Warnings, " "))
		}
		if row.record.Refused != "" {
			refusals.add(row, row.record.Refused)
		}
		conflict := row.conflict(l.Standing(row.job.ID))
		if conflict != "" {
			r.Conflicts++
			conflicts.add(row, conflict)
		}
	}
	r.publicWarnings = warnings.sentences("warns:", "warn:")
	r.Warnings = append(r.Warnings, slices.Concat(failures.sentences("failed:", "failed:"), r.publicWarnings)...)
	if refusals.jobs > 0 {
		r.publicWarnings = append(r.publicWarnings, fmt.Sprintf("In %s, a run was refused a write outside its copy of the folder.", words.Count(refusals.jobs, "job")))
	}
	r.Warnings = append(r.Warnings, slices.Concat(refusals.sentences("warns:", "warn:"), conflicts.sentences("has", "have"))...)
	if max(len(failures.texts), len(warnings.texts), len(conflicts.texts)) > mostListed {
		r.Warnings = append(r.Warnings, fmt.Sprintf("In all, %s failed, %d warned and %d have conflicting checksums.", words.Count(r.Failed, "job"), warnings.jobs, r.Conflicts))
	}
	return r
}

func (r *Results) addDone(row Row) {
	r.Done++
	if row.Outcome() == twin.Inconclusive {
		r.Inconclusive++
	}
	for _, m := range row.record.Metrics {
		at := slices.IndexFunc(r.metrics, func(known metric) bool { return known.Name == m.Name })
		if at < 0 {
			at, r.metrics = len(r.metrics), append(r.metrics, metric{Metric: m})
		}
		r.metrics[at].see(m)
	}
}

// conflict says how another run of the job has another checksum, or returns "".
func (r Row) conflict(runs []*store.Record) string {
	for _, other := range runs {
		if other.Checksum != r.record.Checksum {
			return fmt.Sprintf("the checksum %s on %s, but %s on %s.", r.record.Checksum, r.record.Host, other.Checksum, other.Host)
		}
	}
	return ""
}
