package resultset

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/experiments/sweep/internal/store"
	"github.com/ulplab/ulplab/internal/words"
)

// differences lists what two sweeps differ in, other than the parameters by which their jobs are paired.
func differences(first, second *Results, keys []string) []string {
	list, before, after := []string{}, first.plan, second.plan
	switch {
	case before.Experiment != after.Experiment:
		list = append(list, fmt.Sprintf("the experiment (%s, then %s)", filepath.Base(before.Experiment), filepath.Base(after.Experiment)))
	case !slices.Equal(before.About.Command, after.About.Command):
		list = append(list, "the command")
	case before.Code != after.Code && len(before.About.Command) == 0:
		list = append(list, "the code")
	}
	list = append(list, store.Unlike(first.ledger.Contents(before), second.ledger.Contents(after))...)
	was, is := settingsByName(before), settingsByName(after)
	for _, name := range store.Unlike(was, is) {
		if !slices.Contains(keys, pairingName(name)) {
			list = append(list, fmt.Sprintf("%s (%s, then %s)", name, cmp.Or(was[name], "not set"), cmp.Or(is[name], "not set")))
		}
	}
	return list
}

// settingsByName returns the flags, and the parameters that are not swept. Inputs go by their contents.
func settingsByName(p *store.Plan) map[string]string {
	values := map[string]string{}
	for _, flag := range p.About.Flags {
		name := "--" + flag.Name
		values[name] = strings.TrimPrefix(values[name]+","+flag.Value, ",")
	}
	delete(values, "--input")
	for _, param := range p.Fixed() {
		values[param.Name] = param.Value
	}
	return values
}

// Report returns the comparison as a document.
func (c *Comparison) Report() *report.Report {
	doc := &report.Report{Title: fmt.Sprintf("%s against %s: %s", filepath.Base(c.After), filepath.Base(c.Before), c.headline()), Warnings: c.Warnings}
	contrast := "have the same code and settings"
	if len(c.Differences) > 0 {
		contrast = "differ in " + words.Some(c.Differences)
	}
	doc.Summary.Say("The sweeps %s. %s were matched by their parameters.", contrast, words.Count(c.Pairs, "pair")+" of jobs")
	doc.PageTitle, doc.Finding = "What did the change do?", c.finding(contrast)
	t := table.New("parameters", "pairs", "outcomes before", "outcomes after")
	for _, g := range c.Groups {
		t.Add(labelOf(g.Params), fmt.Sprint(g.Pairs), listOutcomes(g.OutcomesBefore), listOutcomes(g.OutcomesAfter))
	}
	doc.Summary.Tables = []table.Table{shortened(withoutColumnOf(withoutColumnOf(t, "outcomes before", ""), "outcomes after", ""))}
	for i, m := range c.metrics {
		doc.Sections = append(doc.Sections, c.section(i, m))
	}
	c.leadWithAChart(doc)
	method := report.Section{Title: "Method", Appendix: true, Commands: []string{words.Command("ulplab", "sweep", "compare", c.Before, c.After)}}
	method.Say("The change is the median of after less before, over the pairs, with its 95%% interval from order statistics. " +
		"An event that never happened counts as later than any tick. The finding is that of the two-sided sign test at 5%%, " +
		"for each group and metric alone: of twenty that did not change, about one will seem to.")
	doc.Sections = append(doc.Sections, method)
	return doc
}

// leadWithAChart moves to the top the chart of the first metric that changed, or else that of when the runs come visibly apart, or else the first.
func (c *Comparison) leadWithAChart(doc *report.Report) {
	lead := slices.IndexFunc(doc.Sections, func(s report.Section) bool { return len(s.Charts) > 0 })
	if i := slices.IndexFunc(c.metrics, metric.isVisibility); i >= 0 && len(doc.Sections[i].Charts) > 0 {
		lead = i
	}
	for i := range slices.Backward(c.metrics) {
		if c.change(i) != "" {
			lead = i
		}
	}
	if lead >= 0 {
		doc.Summary.Charts, doc.Sections[lead].Charts = doc.Sections[lead].Charts, nil
	}
}

// MIME renders the report's text for a notebook cell.
func (c *Comparison) MIME() map[string][]byte { return c.Report().MIME() }

// MIMEParts renders the report for a notebook cell, with its charts.
func (c *Comparison) MIMEParts() []map[string][]byte { return c.Report().MIMEParts() }

// section sets out metric i.
func (c *Comparison) section(i int, m metric) report.Section {
	s := report.Section{Title: m.Name, Appendix: true}
	up, down := "higher", "lower"
	if m.Tick {
		up, down = "later", "earlier"
	}
	t := table.New("parameters", "before", "after", "change", "95% interval", up, down, "finding")
	for _, g := range c.Groups {
		change := g.Changes[i]
		finding := cmp.Or(map[Finding]string{Higher: up, Lower: down}[change.Finding], string(change.Finding))
		t.Add(labelOf(g.Params), sideCell(change.Before, m), sideCell(change.After, m), stepText(change.Change, m), change.interval(m),
			fmt.Sprint(change.Higher), fmt.Sprint(change.Lower), finding)
		s.Appendix = s.Appendix && change.Finding == NotMeasured
	}
	s.Tables = []table.Table{shortened(t)}
	if m.Help != "" {
		s.Say("Meaning: %s.%s", m.Help, m.caveat())
	}
	if !s.Appendix && m.valued {
		s.Charts, s.Lead = []chart.Chart{c.chart(i)}, []string{m.Name}
	}
	return s
}

// sideCell gives a median, and the jobs in which the event never happened.
func sideCell(e Estimate, m metric) string {
	switch {
	case !m.Tick || e.NoValue == 0:
		return medianCell(e, m)
	case e.NoValue == e.Jobs:
		return fmt.Sprintf("never, in all %d", e.Jobs)
	}
	return fmt.Sprintf("%s; never in %d", medianCell(e, m), e.NoValue)
}

func stepText(step Number, m metric) string {
	x := float64(step)
	switch {
	case math.IsNaN(x):
		return "none"
	case math.IsInf(x, 1):
		return "now never"
	case math.IsInf(x, -1):
		return "was never"
	case m.isFlag():
		return fmt.Sprintf("%+.0f points", 100*x)
	case x == 0:
		return "0"
	case m.Tick:
		return fmt.Sprintf("%+.7g", x)
	}
	return fmt.Sprintf("%+.4g", x)
}

func (c Change) interval(m metric) string {
	switch {
	case math.IsNaN(float64(c.Low)):
		return "too few"
	case c.Low == c.High:
		return stepText(c.Low, m)
	}
	return stepText(c.Low, m) + " to " + stepText(c.High, m)
}
