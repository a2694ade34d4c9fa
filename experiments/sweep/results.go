package sweep

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data/trace"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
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
	// Conflicts counts the jobs that were run more than once, and gave different checksums.
	Conflicts int      `json:"conflicts"`
	Warnings  []string `json:"warnings"`
	Rows      []Row    `json:"-"` // one a job, in the order of the grid

	plan    *plan
	metrics []metric // each one that any job has
}

// Row is one job.
type Row struct {
	job
	record *record // nil if it is pending
	sweep  *Results
}

// Param returns the value of one of the job's parameters.
func (r Row) Param(name string) string {
	return cmp.Or(r.params.Get(name), map[string]string{"seed": r.seed()}[name])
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
	for _, m := range cmp.Or(r.record, &record{}).Metrics {
		if m.Name == name && m.Value != nil {
			return experiments.Metric{Name: name, Help: m.Help, Value: *m.Value, Tick: m.Tick}
		}
	}
	return experiments.Metric{Name: name, Value: math.NaN()}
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
// For a count of ticks it is +Inf if the event did not happen in half of them. Otherwise
// it is over the jobs that have a value, and NaN if none has.
func (r *Results) Median(name string) (float64, error) {
	if r.Done == 0 {
		return math.NaN(), fmt.Errorf("no job is done, so %s has no median. %s", name, strings.Join(r.Warnings[:min(len(r.Warnings), 1)], ""))
	}
	m, err := r.metric(name)
	if err != nil {
		return math.NaN(), err
	}
	all := r.groups(func(string) bool { return false })
	if len(all) == 0 {
		return math.NaN(), nil
	}
	return sampleOf(all[0].rows, m).median(), nil
}

// Open reads a sweep's folder. It runs and writes nothing.
func Open(dir string) (*Results, error) {
	p, err := readPlan(filepath.Join(dir, planFile))
	if err != nil {
		return nil, err
	}
	l, err := readLedger(dir)
	if err != nil {
		return nil, err
	}
	return newResults(p, l), nil
}

// Rebuild writes the results and the report of a sweep's folder again.
func Rebuild(dir string) (*Results, error) {
	r, err := Open(dir)
	if err != nil {
		return nil, err
	}
	return r, r.write()
}

func newResults(p *plan, l *ledger) *Results {
	const mostListed = 10
	r := &Results{Dir: l.dir, Jobs: p.size(), Warnings: []string{}, plan: p}
	warned := 0
	warn := func(n int, row Row, text string) {
		if n <= mostListed {
			r.Warnings = append(r.Warnings, fmt.Sprintf("The job %s %s", row.label(p), text))
		}
	}
	for i := range r.Jobs {
		row := Row{job: p.job(i), sweep: r}
		row.record = l.best(row.id)
		r.Rows = append(r.Rows, row)
		switch row.Status() {
		case "pending":
			r.Pending++
			continue
		case "failed":
			r.Failed++
			warn(r.Failed, row, "failed: "+row.record.Error)
			continue
		}
		r.Done++
		for _, m := range row.record.Metrics {
			if !slices.ContainsFunc(r.metrics, func(known metric) bool { return known.Name == m.Name }) {
				r.metrics = append(r.metrics, m)
			}
		}
		if len(row.record.Warnings) > 0 {
			warned++
			warn(warned, row, "warns: "+strings.Join(row.record.Warnings, " "))
		}
		if i := slices.IndexFunc(l.records[row.id], func(o *record) bool { return o.Error == "" && o.Checksum != row.record.Checksum }); i >= 0 {
			r.Conflicts++
			other := l.records[row.id][i]
			warn(r.Conflicts, row, fmt.Sprintf("has the checksum %s on %s, but %s on %s.", row.record.Checksum, row.record.Host, other.Checksum, other.Host))
		}
	}
	if max(r.Failed, warned, r.Conflicts) > mostListed {
		r.Warnings = append(r.Warnings, fmt.Sprintf("In all, %s failed, %d warned and %d have conflicting checksums.", words.Count(r.Failed, "job"), warned, r.Conflicts))
	}
	return r
}

// table returns a row a job: its parameters, its metrics, and how it ended.
func (r *Results) table() (columns []trace.TableColumn, rows [][]string) {
	var cells []func(Row, *record) string
	add := func(name, kind string, cell func(Row, *record) string) {
		for slices.ContainsFunc(columns, func(c trace.TableColumn) bool { return c.Name == name }) {
			name += "_"
		}
		columns, cells = append(columns, trace.TableColumn{Name: name, Type: kind}), append(cells, cell)
	}
	for k, c := range r.plan.Axes {
		add(c.Name, c.Type, func(row Row, _ *record) string { return row.params[k].Value })
		if c.Name == replicateKey {
			add("seed", "int", func(row Row, _ *record) string { return row.seed() })
		}
	}
	for _, m := range r.metrics {
		add(m.Name, map[bool]string{true: "int", false: "float"}[m.Tick], func(row Row, _ *record) string {
			if value := row.value(m.Name); value.OK() {
				return value.String()
			}
			return ""
		})
	}
	add("outcome", "", func(_ Row, rec *record) string { return rec.Outcome })
	add("checksum", "", func(_ Row, rec *record) string { return rec.Checksum })
	add("status", "", func(row Row, _ *record) string { return row.Status() })
	add("error", "", func(_ Row, rec *record) string { return rec.Error })
	add("host", "", func(_ Row, rec *record) string { return rec.Host })
	add("job", "", func(row Row, _ *record) string { return row.id })
	for _, row := range r.Rows {
		line := make([]string, len(cells))
		for i, cell := range cells {
			line[i] = cell(row, cmp.Or(row.record, &record{}))
		}
		rows = append(rows, line)
	}
	return columns, rows
}

func (r *Results) write() error {
	if err := r.Report().WriteDir(r.Dir); err != nil {
		return err
	}
	columns, rows := r.table()
	err := outdir.Write(filepath.Join(r.Dir, "results.arrow"), func(w io.Writer) error { return trace.WriteTable(w, columns, rows) })
	if err != nil {
		return err
	}
	return outdir.Write(filepath.Join(r.Dir, "results.csv"), func(w io.Writer) error {
		var header []string
		for _, c := range columns {
			header = append(header, c.Name)
		}
		rows = append([][]string{header}, rows...)
		for _, row := range rows {
			for i, cell := range row {
				row[i] = textfile.SafeCell(cell)
			}
		}
		return csv.NewWriter(w).WriteAll(rows)
	})
}
