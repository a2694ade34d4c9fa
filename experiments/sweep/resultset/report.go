package resultset

import (
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/experiments/twin"
	"github.com/ulplab/ulplab/internal/words"
)

// Report returns the sweep's report. Its terminal text is the first metric alone, or for
// twin the medians of all.
func (r *Results) Report() *report.Report {
	doc := &report.Report{Title: fmt.Sprintf("Sweep of %s: %d of %s done", r.plan.Title(), r.Done, words.Count(r.Jobs, "job")), Warnings: r.publicWarnings}
	doc.PageTitle, doc.Finding, doc.Formats = r.pageTitle(), r.finding(), []chart.Format{chart.SVG, chart.PDF}
	about := r.plan.About
	isTwin := about.Twins && about.Question == ""
	if about.Question != "" {
		doc.Summary.Say("Each job: %s", about.Question)
	}
	if r.Failed+r.Pending > 0 {
		doc.Summary.Say("%d failed and %d are pending. They are in results.csv, but in none of the statistics.", r.Failed, r.Pending)
	}
	if r.Conflicts > 0 {
		doc.Summary.Say("Runs of the same job gave different checksums, in %s.", words.Count(r.Conflicts, "job"))
	}
	groups, counted := r.groups(), len(r.All().counted())
	if counted < r.Done {
		doc.Summary.Say("The experiment gives the same result each time, so the statistics leave out its %s.", words.Count(r.Done-counted, "repeat"))
	}
	if len(groups) > reportPanels/2 {
		doc.Summary.Say("There are %d combinations of parameters. Histograms show the first %d, and tables the first %d.", len(groups), reportPanels/2, mostTableRows)
	}
	if isTwin {
		r.introduceTwin(&doc.Summary, groups)
	}
	if about.Caveat != "" {
		doc.Summary.Say("%s", about.Caveat)
	}
	doc.Summary.Charts = r.leadCharts()
	if len(r.metrics) == 0 && r.Done > 0 {
		doc.Summary.Say("The jobs have no metrics. results.csv has a row for each.")
	}
	if len(about.Command) > 0 {
		doc.Summary.Public = new(doc.Summary)
		doc.Summary.Text = append(slices.Clip(doc.Summary.Text), "The command is "+words.Command(about.Command...))
	}
	if private := slices.DeleteFunc(slices.Clone(r.Warnings), func(w string) bool { return slices.Contains(r.publicWarnings, w) }); len(private) > 0 {
		doc.Sections = append(doc.Sections, report.Section{Title: "Failures and other warnings", Notes: private, Appendix: true, Public: &report.Section{}})
	}
	for i, m := range r.reported() {
		s := r.section(m, groups)
		s.Appendix = i > 0 || isTwin
		s.Charts = slices.DeleteFunc(s.Charts, func(c chart.Chart) bool {
			return slices.ContainsFunc(doc.Summary.Charts, func(lead chart.Chart) bool { return lead.Name == c.Name })
		})
		doc.Sections = append(doc.Sections, s)
	}
	doc.Sections = append(slices.Concat(doc.Sections, r.notes()), r.provenance())
	return doc
}

// leadCharts returns those of the three charts that matter most which have something to show.
func (r *Results) leadCharts() (charts []chart.Chart) {
	all, lead := r.All(), metric{}
	if r.Done > 0 {
		lead, _ = r.chosenMetric("") // only a name can be wrong
	}
	add := func(c chart.Chart, unfit error) {
		if unfit == nil && slices.ContainsFunc(c.Panels, func(p chart.Panel) bool { return p.Message == "" }) {
			charts = append(charts, c)
		}
	}
	add(all.GrowthChart(Plot{inReport: true}))
	if !lead.varies {
		return charts
	}
	if len(all.counted()) > len(r.groups()) { // or each line would be one step
		add(all.SurvivalChart(Plot{inReport: true}))
	}
	if len(r.conditions()) > 1 {
		add(all.HeatMap(Plot{inReport: true}))
	} else if mediansDiffer(lead, r.groups()) {
		add(all.MetricChart(Plot{inReport: true}))
	}
	return charts
}

func mediansDiffer(m metric, groups Groups) bool {
	median := func(g Selection) string { return estimateOf(g.Params, g.Rows, m).middle() }
	return slices.ContainsFunc(groups, func(g Selection) bool { return median(g) != median(groups[0]) })
}

// MIME renders the report's text for a notebook cell.
func (r *Results) MIME() map[string][]byte { return r.Report().MIME() }

// MIMEParts renders the report for a notebook cell, with its charts.
func (r *Results) MIMEParts() []map[string][]byte { return r.Report().MIMEParts() }

func (r *Results) section(m metric, groups Groups) report.Section {
	s := report.Section{Title: m.Name}
	text, middle := "The median is over the jobs that have a value.", "median"
	switch {
	case m.Tick:
		text = "A job in which that did not happen counts for as long as it ran, so a median can be \"not reached\"."
	case m.isFlag():
		text, middle = "It is 0 or 1 in every job, so the table counts the jobs in which it is 1.", "count"
	}
	if m.Help != "" {
		text = "Meaning: " + m.Help + ". " + text
	}
	s.Text = []string{text + m.caveat() + " The data files call it " + m.Name + "."}
	t := table.New("parameters", "jobs", "no value", "unknown", middle, "95% interval", "outcomes")
	for _, g := range groups[:min(len(groups), mostTableRows)] {
		e := estimateOf(g.Params, g.Rows, m)
		t.Add(g.label(), fmt.Sprint(e.Jobs), fmt.Sprint(e.NoValue), fmt.Sprint(e.Unknown), m.middle(e), e.interval(m.text), listOutcomes(g.Outcomes()))
	}
	s.Tables = []table.Table{withoutColumnOf(withoutColumnOf(t, "outcomes", ""), "unknown", "0")}
	if !m.varies { // the table says it all
		return s
	}
	if m.Tick {
		s.Charts = append(s.Charts, r.histograms(m, groups))
	}
	for _, name := range r.conditions() {
		c, err := r.All().MetricChart(Plot{Metric: m.Name, X: name, inReport: true})
		if err == nil {
			s.Charts = append(s.Charts, c)
		}
	}
	return s
}

// notes lists what the jobs say of how they were measured, the commonest first. An answer
// of "same" rests on them, so the terminal then shows them too.
func (r *Results) notes() []report.Section {
	s := r.noteSection(func(one *store.Record) []string { return slices.Concat(one.Notes, one.Private) })
	if len(s.Notes) == 0 {
		return nil
	}
	s.Public = new(r.noteSection(func(one *store.Record) []string { return one.Notes }))
	return []report.Section{s}
}

func (r *Results) noteSection(notesOf func(*store.Record) []string) report.Section {
	var notes tally
	for _, row := range r.Rows {
		for _, text := range notesOf(row.result()) {
			notes.add(row, text)
		}
	}
	slices.SortStableFunc(notes.texts, func(a, b string) int { return len(notes.rows[b]) - len(notes.rows[a]) })
	s := report.Section{Title: "How the runs were compared", Appendix: r.All().Outcomes()[twin.Same] == 0}
	for _, text := range notes.texts[:min(len(notes.texts), mostListed)] {
		s.Notes = append(s.Notes, fmt.Sprintf("In %s: %s", words.Count(len(notes.rows[text]), "job"), text))
	}
	if len(notes.texts) > mostListed {
		s.Notes = append(s.Notes, words.Count(len(notes.texts)-mostListed, "rarer note")+" are in the journals.")
	}
	return s
}
