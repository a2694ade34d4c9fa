package resultset

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
)

// Number is a statistic. It is NaN if it does not exist, and +Inf for a tick that was not
// reached. In JSON those are null and "inf".
type Number float64

// String returns seven digits, "none" or "not reached".
func (n Number) String() string { return show(float64(n)) }

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	x := float64(n)
	switch {
	case math.IsNaN(x):
		return []byte("null"), nil
	case math.IsInf(x, 1):
		return []byte(`"inf"`), nil
	case math.IsInf(x, -1):
		return []byte(`"-inf"`), nil
	}
	return json.Marshal(x)
}

func show(x float64) string {
	switch {
	case math.IsNaN(x):
		return "none"
	case math.IsInf(x, 1):
		return "not reached"
	}
	return strconv.FormatFloat(x, 'g', 7, 64)
}

// Estimate is what some jobs show of one metric.
type Estimate struct {
	Params data.Params `json:"-"` // that the jobs have in common
	Metric string      `json:"-"`
	Jobs   int         `json:"jobs"`
	// NoValue counts the jobs that have none. For a count of ticks, the event did not
	// happen in them, and each counts for as long as it ran. Otherwise they are left out.
	NoValue int `json:"no_value"`
	// Unknown counts the jobs in which it could not be measured. They are left out.
	Unknown int    `json:"unknown"`
	Median  Number `json:"median"`
	// Ones is nil, unless the metric is 0 or 1 in every job of the sweep. It then counts
	// the jobs in which it is 1, and there is no median.
	Ones *int `json:"ones"`
	// Low and High are the 95% interval of the median, which needs six jobs, or of the share of ones.
	Low  Number `json:"low"`
	High Number `json:"high"`
}

func estimateOf(params data.Params, rows []Row, m metric) Estimate {
	s, none := sampleOf(rows, m), Number(math.NaN())
	e := Estimate{Params: params, Metric: m.Name, Jobs: len(rows), NoValue: s.without, Unknown: s.unknown, Median: none, Low: none, High: none}
	if m.isFlag() && s.with > 0 {
		lo, hi := shareInterval(s.ones(), s.with)
		e.Ones, e.Low, e.High = new(s.ones()), Number(lo), Number(hi)
		return e
	}
	e.Median = Number(s.median())
	lo, hi, ok := s.interval()
	if ok {
		e.Low, e.High = Number(lo), Number(hi)
	}
	return e
}

// valued counts the jobs that have a value.
func (e Estimate) valued() int { return e.Jobs - e.NoValue - e.Unknown }

func (e Estimate) share() Number { return Number(*e.Ones) / Number(e.valued()) }

// middle returns the median or the count, for a table.
func (e Estimate) middle() string {
	switch {
	case e.Ones != nil:
		return fmt.Sprintf("%d of %d", *e.Ones, e.valued())
	case e.Unknown > 0 && e.Unknown == e.Jobs:
		return "unknown"
	}
	return e.Median.String()
}

func (e Estimate) interval(text func(float64) string) string {
	switch {
	case math.IsNaN(float64(e.Low)):
		return "too few"
	case e.Ones != nil:
		return fmt.Sprintf("%.0f%% to %.0f%%", 100*e.Low, 100*e.High)
	case e.Low == e.High:
		return text(float64(e.Low))
	}
	return text(float64(e.Low)) + " to " + text(float64(e.High))
}

// String returns the median or the count, with its interval.
func (e Estimate) String() string {
	return fmt.Sprintf("%s (95%% interval: %s)", e.middle(), e.interval(show))
}

// MIME renders the estimate as a table, for a notebook cell.
func (e Estimate) MIME() map[string][]byte { return Summary{e}.MIME() }

// Summary is a list of estimates.
type Summary []Estimate

// Table returns a row for each estimate.
func (s Summary) Table() table.Table {
	t := table.New("parameters", "metric", "jobs", "no value", "unknown", "median or count", "95% interval")
	for _, e := range s {
		t.Add(labelOf(e.Params), e.Metric, fmt.Sprint(e.Jobs), fmt.Sprint(e.NoValue), fmt.Sprint(e.Unknown), e.middle(), e.interval(show))
	}
	return withoutColumnOf(t, "unknown", "0")
}

// MIME renders the summary as a table, for a notebook cell.
func (s Summary) MIME() map[string][]byte { return s.Table().MIME() }

// withoutColumnOf drops a column if all its cells are one idle text.
func withoutColumnOf(t table.Table, name, idle string) table.Table {
	at := slices.Index(t.Columns, name)
	if at < 0 || slices.ContainsFunc(t.Rows, func(row []string) bool { return row[at] != idle }) {
		return t
	}
	t.Columns = slices.Delete(t.Columns, at, at+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, at, at+1)
	}
	return t
}
