package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments/catalog"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

const mostTableRows = 200

// group is the finished jobs that differ only in their sample axes.
type group struct {
	label string
	rows  []Row
}

// isSample reports whether a parameter only draws another sample of the same thing.
func isSample(name string) bool {
	name = strings.TrimPrefix(name, twin.Prefix)
	return name == "seed" || name == replicateKey || name == repeatKey || name == "schedule-seed"
}

// groups splits the finished jobs by the swept parameters that keep accepts.
func (r *Results) groups(keep func(name string) bool) (groups []group) {
	index := map[string]int{}
	for _, row := range r.Rows {
		// A repeat of a job that cannot vary would only make the intervals look tight.
		if repeat := row.params.Get(repeatKey); row.Status() != "done" || row.record.Repeatable && repeat != "" && repeat != "1" {
			continue
		}
		var key data.Params
		for k, c := range r.plan.Axes {
			if len(c.Values) > 1 && keep(c.Name) {
				key = append(key, row.params[k])
			}
		}
		label := cmp.Or(key.String(), "all jobs")
		if _, ok := index[label]; !ok {
			index[label], groups = len(groups), append(groups, group{label: label})
		}
		groups[index[label]].rows = append(groups[index[label]].rows, row)
	}
	return groups
}

// outcomes counts the ways in which a group's jobs ended: "9 visible, 1 absorbed".
func (g group) outcomes() string {
	counts := map[string]int{}
	for _, row := range g.rows {
		counts[row.record.Outcome]++
	}
	delete(counts, "")
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
	}
	return strings.Join(parts, ", ")
}

// Report returns the sweep's report. Its terminal text is the first metric alone, or for
// twin the medians of all.
func (r *Results) Report() *report.Report {
	doc := &report.Report{Title: fmt.Sprintf("Sweep of %s: %d of %s done", filepath.Base(r.plan.Experiment), r.Done, words.Count(r.Jobs, "job")), Warnings: r.Warnings}
	e, err := catalog.Find(r.plan.Experiment)
	isTwin := r.plan.Experiment == twinName
	if err == nil && !isTwin && strings.HasSuffix(r.plan.Code, " "+catalog.BuiltIn) {
		doc.Summary.Say("Each job: %s", e.Summary)
	}
	if r.Failed+r.Pending > 0 {
		doc.Summary.Say("%d failed and %d are pending. They are in results.csv, but in none of the statistics.", r.Failed, r.Pending)
	}
	groups := r.groups(func(name string) bool { return !isSample(name) })
	counted := 0
	for _, g := range groups {
		counted += len(g.rows)
	}
	if counted < r.Done {
		doc.Summary.Say("The experiment gives the same result each time, so the statistics leave out its %s.", words.Count(r.Done-counted, "repeat"))
	}
	if len(groups) > mostPanels {
		doc.Summary.Say("There are %d combinations of parameters. Charts with a panel for each show the first %d, and tables the first %d.", len(groups), mostPanels, mostTableRows)
	}
	if isTwin {
		r.introduceTwin(&doc.Summary, groups)
	}
	if c, ok := growthChart(groups); ok {
		doc.Summary.Charts = append(doc.Summary.Charts, c)
	}
	if len(r.metrics) == 0 && r.Done > 0 {
		doc.Summary.Say("The jobs have no metrics. results.csv has a row for each.")
	}
	for i, m := range r.metrics {
		s := r.section(m, groups)
		s.Appendix = i > 0 || isTwin
		doc.Sections = append(doc.Sections, s)
	}
	doc.Sections = append(doc.Sections, r.provenance())
	return doc
}

// MIME renders the report's text for a notebook cell.
func (r *Results) MIME() map[string][]byte { return r.Report().MIME() }

// MIMEParts renders the report for a notebook cell, with its charts.
func (r *Results) MIMEParts() []map[string][]byte { return r.Report().MIMEParts() }

func (r *Results) section(m metric, groups []group) report.Section {
	s := report.Section{Title: m.Name}
	text := "The median is over the jobs that have a value."
	if m.Tick {
		text = "A job in which that never happened ranks after all others, so a median can be \"not reached\"."
	}
	if m.Help != "" {
		text = "Meaning: " + m.Help + ". " + text
	}
	s.Text = []string{text}
	t := table.New("parameters", "jobs", "no value", "median", "95% interval", "outcomes")
	valued, outcomes := false, false
	for _, g := range groups {
		v, interval := sampleOf(g.rows, m), "too few"
		if lo, hi, ok := v.interval(); ok {
			interval = strings.Join(slices.Compact([]string{show(lo), show(hi)}), " to ")
		}
		valued = valued || v.with > 0
		if len(t.Rows) < mostTableRows {
			t.Add(g.label, fmt.Sprint(len(g.rows)), fmt.Sprint(v.without), show(v.median()), interval, g.outcomes())
			outcomes = outcomes || g.outcomes() != ""
		}
	}
	if !outcomes {
		t.Columns = t.Columns[:5]
		for i := range t.Rows {
			t.Rows[i] = t.Rows[i][:5]
		}
	}
	s.Tables = []table.Table{t}
	if valued && m.Tick {
		s.Charts = append(s.Charts, histograms(m, groups))
	}
	for k, axis := range r.plan.Axes {
		if valued && len(axis.Values) > 1 {
			s.Charts = append(s.Charts, r.againstParam(m, k))
		}
	}
	return s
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

func (r *Results) provenance() report.Section {
	hosts := map[string]bool{}
	for _, row := range r.Rows {
		if row.record != nil {
			hosts[row.record.Host] = true
		}
	}
	var t table.Table
	t.Add("Code", r.plan.Code)
	t.Add("Hosts", strings.Join(slices.Sorted(maps.Keys(hosts)), ", "))
	t.Add("In every job", r.plan.fixed().String())
	command := "ulplab sweep " + words.ShellPath(r.plan.Experiment)
	for _, c := range r.plan.Axes {
		if c.Name == repeatKey {
			command += fmt.Sprint(" repeats=", len(c.Values))
		} else if c.Follows == "" {
			command += " " + words.Shell(c.Name+"="+compact(c.Values))
		}
	}
	s := report.Section{Title: "Provenance", Tables: []table.Table{t}, Appendix: true}
	s.Say("Intervals are for the median, from order statistics, and assume no distribution.")
	if strings.HasSuffix(r.plan.Code, " "+catalog.BuiltIn) || strings.HasSuffix(r.plan.Experiment, ".ipynb") {
		s.Commands = []string{command + " --traces " + string(r.plan.Traces) + " --out DIR"}
	}
	return s
}

// compact writes values as [Grid] reads them, with runs of whole numbers as ranges.
func compact(values []string) string {
	var items []string
	for i := 0; i < len(values); i++ {
		from, err := strconv.Atoi(values[i])
		n := 1
		for err == nil && i+n < len(values) && values[i+n] == strconv.Itoa(from+n) {
			n++
		}
		if n > 2 {
			items, i = append(items, values[i]+".."+values[i+n-1]), i+n-1
		} else {
			items = append(items, strings.ReplaceAll(values[i], ",", `\,`))
		}
	}
	return strings.Join(items, ",")
}
