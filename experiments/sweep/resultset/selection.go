package resultset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
)

// mostTableRows is the longest table that is shown.
const mostTableRows = 200

// Selection is some of a sweep's jobs. Its statistics are over those that are done.
type Selection struct {
	Params data.Params // what its jobs were grouped by, with their values
	Rows   []Row

	sweep *Results
}

// All returns every job.
func (r *Results) All() Selection { return Selection{Rows: r.Rows, sweep: r} }

// Where is [Selection.Where] on all jobs.
func (r *Results) Where(conditions ...string) (Selection, error) { return r.All().Where(conditions...) }

// Filter is [Selection.Filter] on all jobs.
func (r *Results) Filter(keep func(Row) bool) Selection { return r.All().Filter(keep) }

// GroupBy is [Selection.GroupBy] on all jobs.
func (r *Results) GroupBy(names ...string) (Groups, error) { return r.All().GroupBy(names...) }

// Summary returns every metric of every group of the report. It is what summary.csv holds.
func (r *Results) Summary() Summary { return r.groups().summary(r.metrics) }

// Filter returns the jobs that keep accepts.
func (s Selection) Filter(keep func(Row) bool) Selection {
	s.Rows = slices.DeleteFunc(slices.Clone(s.Rows), func(row Row) bool { return !keep(row) })
	return s
}

// GroupBy splits the jobs by some parameters, "outcome" or "status". With no names it
// splits as the report does, by all swept parameters but seeds and repeats.
func (s Selection) GroupBy(names ...string) (Groups, error) {
	if len(names) == 0 {
		return s.split(s.sweep.conditions()), nil
	}
	keys := make([]string, len(names))
	for i, name := range names {
		var err error
		keys[i], err = s.sweep.key(name)
		if err != nil {
			return nil, err
		}
	}
	return s.split(keys), nil
}

func (s Selection) split(names []string) (groups Groups) {
	index := map[string]int{}
	for _, row := range s.Rows {
		params := slices.Clip(s.Params)
		for _, name := range names {
			params = append(params, data.Param{Name: name, Value: row.key(name)})
		}
		key := fmt.Sprintf("%q", []data.Param(params))
		at, known := index[key]
		if !known {
			at, index[key] = len(groups), len(groups)
			groups = append(groups, Selection{Params: params, sweep: s.sweep})
		}
		groups[at].Rows = append(groups[at].Rows, row)
	}
	return groups
}

// isSample reports whether a parameter only draws another sample of the same thing.
func isSample(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), subject.Prefix)
	return name == "seed" || name == store.ReplicateKey || name == store.RepeatKey || name == "schedule-seed"
}

// conditions returns the swept parameters that are not samples.
func (r *Results) conditions() (names []string) {
	for _, c := range r.plan.Axes {
		if len(c.Values) > 1 && !isSample(c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// groups splits the jobs that count by their conditions.
func (r *Results) groups() Groups { return r.All().Filter(Row.counts).split(r.conditions()) }

// counts reports whether a job is in the statistics. A repeat of one that cannot vary
// would only make the intervals look tight.
func (r Row) counts() bool {
	repeat := cmp.Or(r.job.Params.Get(store.RepeatKey), "1")
	return r.Status() == "done" && (!r.record.Repeatable || repeat == "1")
}

func (s Selection) counted() []Row { return s.Filter(Row.counts).Rows }

func labelOf(params data.Params) string { return cmp.Or(params.String(), "all jobs") }

func (s Selection) label() string { return labelOf(s.Params) }

// Median returns the median of a metric with its interval, or a count if the metric is 0 or 1.
func (s Selection) Median(name string) (Estimate, error) {
	m, err := s.sweep.metric(name)
	if err != nil {
		return Estimate{}, err
	}
	return estimateOf(s.Params, s.counted(), m), nil
}

// Outcomes counts the jobs that ended in each way.
func (s Selection) Outcomes() map[string]int { return countOutcomes(s.counted()) }

func countOutcomes(rows []Row) map[string]int {
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.Outcome()]++
	}
	delete(counts, "")
	return counts
}

// listOutcomes returns a text such as "1 absorbed, 9 visible".
func listOutcomes(counts map[string]int) string {
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
	}
	return strings.Join(parts, ", ")
}

// Table returns a row for each job, with its swept parameters, its metrics and its outcome.
func (s Selection) Table() table.Table {
	if s.sweep == nil {
		return table.Table{}
	}
	t := table.New("job")
	for _, m := range s.sweep.metrics {
		t.Columns = append(t.Columns, m.Name)
	}
	t.Columns = append(t.Columns, "outcome")
	for _, row := range s.Rows {
		cells := []string{row.job.Label(s.sweep.plan)}
		for _, m := range s.sweep.metrics {
			cells = append(cells, row.shown(m))
		}
		t.Add(append(cells, row.ending())...)
	}
	return t
}

// MIME renders the first jobs as a table, for a notebook cell.
func (s Selection) MIME() map[string][]byte { return shortened(s.Table()).MIME() }

// shortened says in a last row how many it has left out.
func shortened(t table.Table) table.Table {
	more := len(t.Rows) - mostTableRows
	if more > 0 {
		t.Rows = append(t.Rows[:mostTableRows:mostTableRows], make([]string, len(t.Columns)))
		t.Rows[mostTableRows][0] = fmt.Sprintf("and %d more", more)
	}
	return t
}
