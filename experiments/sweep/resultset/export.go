package resultset

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/sweep/resultset/internal/arrowtable"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// sheet is a table for other programs to read. An empty cell has no value.
type sheet struct {
	columns []arrowtable.Column
	rows    [][]string
}

// addColumn appends _ to a name that is taken.
func (g *sheet) addColumn(name, kind string) {
	for slices.ContainsFunc(g.columns, func(c arrowtable.Column) bool { return c.Name == name }) {
		name += "_"
	}
	g.columns = append(g.columns, arrowtable.Column{Name: name, Type: kind})
}

func (g *sheet) writeArrow(w io.Writer) error {
	return arrowtable.Write(w, g.columns, slices.Values(g.rows))
}

func (g *sheet) writeCSV(w io.Writer) error {
	lines := csv.NewWriter(w)
	var header []string
	for _, c := range g.columns {
		header = append(header, c.Name)
	}
	for _, row := range append([][]string{header}, g.rows...) {
		safe := make([]string, len(row))
		for i, cell := range row {
			safe[i] = textfile.SafeCell(cell)
		}
		lines.Write(safe) // an error stays until the end
	}
	lines.Flush()
	return lines.Error()
}

// jobSheet has a row a job: its parameters, its metrics, and how it ended.
func (r *Results) jobSheet() *sheet {
	g := new(sheet)
	var cells []func(Row) string
	add := func(name, kind string, cell func(Row) string) {
		g.addColumn(name, kind)
		cells = append(cells, cell)
	}
	for k, c := range r.plan.Axes {
		add(c.Name, c.Type, func(row Row) string { return row.job.Params[k].Value })
		if c.Name == store.ReplicateKey {
			add("seed", "int", func(row Row) string { return row.job.Seed() })
		}
	}
	for _, m := range r.metrics {
		kind := "float"
		if m.Tick && !m.Time && !m.fractional {
			kind = "int"
		}
		add(m.Name, kind, func(row Row) string {
			value := row.value(m.Name)
			if !value.OK() {
				return ""
			}
			return value.String()
		})
	}
	add("outcome", "", Row.Outcome)
	add("checksum", "", Row.Checksum)
	add("status", "", Row.Status)
	add("error", "", func(row Row) string { return row.result().Error })
	add("host", "", func(row Row) string { return row.result().Host })
	add("job", "", Row.ID)
	for _, row := range r.Rows {
		line := make([]string, len(cells))
		for i, cell := range cells {
			line[i] = cell(row)
		}
		g.rows = append(g.rows, line)
	}
	return g
}

// summarySheet has a row for each group and metric.
func (r *Results) summarySheet() *sheet {
	g := new(sheet)
	for _, name := range r.conditions() {
		g.addColumn(name, "")
	}
	for _, name := range []string{"metric", "count", "no_value", "unknown", "median", "low", "high", "ones", "share"} {
		g.addColumn(name, "")
	}
	for _, e := range r.Summary() {
		var line []string
		for _, p := range e.Params {
			line = append(line, p.Value)
		}
		median, ones, share := e.Median, "", Number(math.NaN())
		if e.Ones != nil {
			ones, share = fmt.Sprint(*e.Ones), e.share()
		}
		line = append(line, e.Metric, fmt.Sprint(e.Jobs), fmt.Sprint(e.NoValue), fmt.Sprint(e.Unknown))
		g.rows = append(g.rows, append(line, median.cell(), e.Low.cell(), e.High.cell(), ones, share.cell()))
	}
	return g
}

// cell writes a number in full, and infinity as pandas and R read it.
func (n Number) cell() string {
	x := float64(n)
	switch {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "Inf"
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Write writes the tables and the report into the sweep's folder.
func (r *Results) Write() error {
	err := r.Report().WriteDir(r.Dir)
	jobs := r.jobSheet()
	for _, file := range []struct {
		name  string
		write func(io.Writer) error
	}{{"curves.arrow", r.writeCurves}, {"summary.csv", r.summarySheet().writeCSV}, {"results.arrow", jobs.writeArrow}, {"results.csv", jobs.writeCSV}} {
		if err == nil {
			err = outdir.Write(filepath.Join(r.Dir, file.name), file.write)
		}
	}
	return err
}
