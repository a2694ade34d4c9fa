package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/wait"
	"github.com/ulplab/ulplab/internal/words"
)

// numberColumns are the metrics that are charted: four results, then the times.
var numberColumns = []string{
	"checksum_stable_runs", "divergent_run_count", "first_divergent_tick", "ulp_growth_ticks",
	"bounce_tick_ns", "pull_tick_ns", "collide_tick_ns",
}

// Check returns an error if path holds something other than a history.
func Check(path string) error {
	_, err := read(path)
	return err
}

// Append adds a probe's result to the history at path, and returns a section
// that charts all its entries.
func Append(ctx context.Context, path string, r *experiments.Result, now time.Time) (report.Section, error) {
	release, err := lock(ctx, path)
	if err != nil {
		return report.Section{}, err
	}
	defer release()
	f, err := read(path)
	if err != nil {
		return report.Section{}, err
	}
	if err := f.append(row(r, now)); err != nil {
		return report.Section{}, err
	}
	return section(f.entries), nil
}

// lock waits for other probes that are appending to the same file.
func lock(ctx context.Context, path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	for {
		held, err := outdir.TryLock(path + ".ulplab-lock")
		if !errors.Is(err, outdir.ErrBusy) {
			return func() { outdir.Release(held) }, err
		}
		if !wait.For(ctx, 10*time.Millisecond) {
			return nil, ctx.Err()
		}
	}
}

func row(r *experiments.Result, now time.Time) (columns []string, cells map[string]string) {
	cells = map[string]string{}
	add := func(name, value string) { columns, cells[name] = append(columns, name), value }
	add("time", now.UTC().Format(time.RFC3339))
	for _, m := range r.Metrics {
		add(m.Name, "")
		if m.OK() {
			cells[m.Name] = m.String()
		}
	}
	add("warnings", fmt.Sprint(len(r.Warnings)))
	for _, name := range []string{"seed", "bodies", "ticks"} {
		add(name, r.Params.Get(name))
	}
	p := r.Provenance
	add("workers", fmt.Sprint(p.Workers))
	add("code_path", p.CodePath)
	add("cpu", p.CPU)
	add("cores", fmt.Sprint(p.Cores))
	add("gomaxprocs", fmt.Sprint(p.GOMAXPROCS))
	add("os", p.OS)
	add("arch", p.Arch)
	add("go", p.Go)
	add("version", p.Version)
	return columns, cells
}

func section(entries []entry) report.Section {
	const listed = 10
	table := report.Table{Columns: []string{"entry", "time", "seed", "bodies", "ticks", "workers", "warnings", "machine"}}
	setups := map[string]bool{}
	for i, e := range entries {
		c := e.cells
		machine := fmt.Sprintf("%s, %s/%s, %s", c["cpu"], c["os"], c["arch"], c["code_path"])
		setups[strings.Join([]string{c["seed"], c["bodies"], c["ticks"], c["workers"], machine}, "\n")] = true
		if i >= len(entries)-listed {
			table.Add(fmt.Sprint(i+1), c["time"], c["seed"], c["bodies"], c["ticks"], c["workers"], c["warnings"], machine)
		}
	}
	s := report.Section{Title: "History", Tables: []report.Table{table}, Charts: []chart.Chart{metricsChart(entries), timeChart(entries)}, Appendix: true}
	s.Say("The history has %s; this run is the last.", words.Count(len(entries), "entry"))
	if len(setups) > 1 {
		s.Text[0] += fmt.Sprintf(" They come from %d combinations of parameters and machine, so a change need not be a regression.", len(setups))
	}
	return s
}

// series returns a column as a line with a dot at each entry.
func series(entries []entry, column, name string, colour chart.Colour, unit float64) []chart.Series {
	line := chart.Series{Colour: colour}
	for i, e := range entries {
		line.Add(float64(i+1), e.numbers[column]/unit)
	}
	dots := line
	dots.Name, dots.Style = name, chart.Dots
	return []chart.Series{line, dots}
}

func entryAxis(entries []entry) chart.Axis {
	return chart.Axis{Label: "entry", Whole: true, Include: chart.Values{1, float64(max(len(entries), 2))}}
}

func metricsChart(entries []entry) chart.Chart {
	c := chart.Chart{Name: "history-metrics", Subtitle: "A gap is a metric with no value.", Across: true}
	var changed []string
	for i, unit := range []string{"1 if stable", "checksums", "tick", "ticks"} {
		name := numberColumns[i]
		p := chart.Panel{Title: words.Spaced(name), X: entryAxis(entries), Y: chart.Axis{Label: unit, Whole: true, Include: chart.Values{0}}, Series: series(entries, name, "", chart.Blue, 1)}
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.numbers[name] >= 0 }) {
			p.Message = "No entry has a value."
		}
		if slices.ContainsFunc(entries, func(e entry) bool { return cmp.Compare(e.numbers[name], entries[0].numbers[name]) != 0 }) {
			changed = append(changed, name)
		}
		c.Panels = append(c.Panels, p)
	}
	switch {
	case len(entries) == 1:
		c.Title = "This is the first entry, so there is no trend yet"
	case len(changed) == 0:
		c.Title = fmt.Sprintf("Over %d entries no metric changed", len(entries))
	default:
		c.Title = fmt.Sprintf("Over %d entries %s changed", len(entries), words.List(changed))
	}
	return c
}

func timeChart(entries []entry) chart.Chart {
	p := chart.Panel{X: entryAxis(entries), Y: chart.Axis{Label: "time a tick (µs)", Log: true}}
	var latest []string
	for i, column := range numberColumns[4:] {
		model := strings.TrimSuffix(column, "_tick_ns")
		p.Series = append(p.Series, series(entries, column, model, chart.Nth(i), 1000)...)
		latest = append(latest, fmt.Sprintf("%s µs in %s", words.Number(entries[len(entries)-1].numbers[column]/1000), model))
	}
	return chart.Chart{Name: "history-time", Title: "A tick now takes " + words.List(latest), Subtitle: "Step and checksum, on one worker", Panels: []chart.Panel{p}}
}
