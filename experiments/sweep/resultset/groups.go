package resultset

import (
	"fmt"

	"github.com/ulplab/ulplab/analysis/table"
)

// Groups is a selection, split by the values of some parameters.
type Groups []Selection

// Summary returns an estimate for each group and each of some metrics, by default all.
func (groups Groups) Summary(metrics ...string) (Summary, error) {
	if len(groups) == 0 {
		return nil, nil
	}
	r := groups[0].sweep
	if len(metrics) == 0 {
		return groups.summary(r.metrics), nil
	}
	chosen := make([]metric, len(metrics))
	for i, name := range metrics {
		var err error
		chosen[i], err = r.metric(name)
		if err != nil {
			return nil, err
		}
	}
	return groups.summary(chosen), nil
}

func (groups Groups) summary(metrics []metric) (s Summary) {
	for _, g := range groups {
		rows := g.counted()
		for _, m := range metrics {
			s = append(s, estimateOf(g.Params, rows, m))
		}
	}
	return s
}

// Table returns a row for each group, with its outcomes and its medians. A count in
// brackets says how many jobs a median is over, where that is not all.
func (groups Groups) Table() table.Table {
	t := table.New("parameters", "outcomes")
	if len(groups) == 0 {
		return t
	}
	metrics := groups[0].sweep.reported()
	for _, m := range metrics {
		t.Columns = append(t.Columns, m.Name)
	}
	for _, g := range groups {
		cells, rows := []string{g.label(), listOutcomes(g.Outcomes())}, g.counted()
		for _, m := range metrics {
			cells = append(cells, medianCell(estimateOf(g.Params, rows, m), m))
		}
		t.Add(cells...)
	}
	return withoutColumnOf(t, "outcomes", "")
}

func medianCell(e Estimate, m metric) string {
	text, over := m.middle(e), e.valued()
	if m.Tick {
		over += e.NoValue
	}
	if over == 0 || over == e.Jobs || e.Ones != nil {
		return text
	}
	return fmt.Sprintf("%s (%d of %d)", text, over, e.Jobs)
}

// MIME renders the groups as a table, for a notebook cell.
func (groups Groups) MIME() map[string][]byte { return shortened(groups.Table()).MIME() }
