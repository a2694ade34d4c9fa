package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/internal/words"
)

// MIME renders the result for a notebook cell.
func (r *Result) MIME() map[string][]byte {
	doc := r.Report()
	doc.Sections = slices.DeleteFunc(doc.Sections, func(s report.Section) bool { return s.Appendix })
	return doc.MIME()
}

// Report returns the result as a document.
func (r *Result) Report() *report.Report {
	doc := &report.Report{Title: r.headline(), Finding: r.finding(), Summary: report.Section{Tables: []report.Table{r.legTable()}, Notes: r.legNotes()}}
	if r.Golden != nil {
		doc.Summary.Text = []string{r.Golden.Text}
	}
	for i, l := range r.Legs {
		if len(l.LastOutput) > 0 && !slices.ContainsFunc(r.Legs[:i], func(other Leg) bool { return slices.Equal(other.LastOutput, l.LastOutput) }) {
			var lines report.Table
			for _, line := range l.LastOutput {
				lines.Add(strings.ReplaceAll(line, "\t", " "))
			}
			doc.Sections = append(doc.Sections, report.Section{Title: "The last output of " + l.Name, Tables: []report.Table{lines}})
		}
	}
	doc.Sections = append(doc.Sections, r.causeSections()...)
	if c := r.Comparison; c != nil {
		split := report.Section{Title: "Where they split", Text: []string{c.SplitText()}, Tables: c.DifferenceTables(), Charts: []chart.Chart{chart.Groups(c)}, Lead: []string{"groups", "abs-growth"}}
		if len(c.Growth) > 1 && len(c.MeasuredFields) > 0 {
			split.Charts = append(split.Charts, chart.AbsoluteGrowth(c))
		}
		doc.Sections = append(doc.Sections, split)
	}
	if len(r.Notes) > 0 {
		doc.Sections = append(doc.Sections, report.Section{Title: "Notes", Notes: r.Notes})
	}
	how := table.New("leg", "how")
	for _, l := range r.Legs {
		how.Add(l.Name, l.How)
	}
	doc.Sections = append(doc.Sections, report.Section{Title: "What was run", Tables: []report.Table{how, report.ProvenanceTable(r.Provenance)}, Appendix: true})
	return doc
}

func (r *Result) headline() string {
	count := map[Status]int{}
	for _, l := range r.Legs {
		count[l.Status]++
	}
	var kinds []string
	for _, c := range r.Causes {
		if kind := strings.Replace(string(c.Kind), string(Platform), "a cause that was not shown", 1); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	switch r.Verdict {
	case analysis.Diverged:
		return "Diverged: " + words.List(kinds)
	case analysis.Inconclusive:
		return "Inconclusive: no difference was found, but not all could be compared"
	}
	text := fmt.Sprintf("Same: %s agree over %s", words.Count(count[Native]+count[Emulated], "leg"), words.Count(r.Legs[0].Ticks, "tick"))
	for _, s := range []Status{Emulated, Skipped} {
		if count[s] > 0 {
			text += fmt.Sprintf("; %d %s", count[s], s)
		}
	}
	return text
}

func (r *Result) finding() string {
	ran := slices.DeleteFunc(slices.Clone(r.Legs), func(l Leg) bool { return l.Status == Skipped })
	text := fmt.Sprintf("A simulation was run in %s, called legs, and its output was compared at each step, or tick. ", words.Count(len(ran), "way"))
	switch r.Verdict {
	case analysis.Same:
		return text + "All of them gave the same bits. Machines and compilers that are not among the legs are unknown."
	case analysis.Inconclusive:
		return text + "No difference was found, but not all could be compared, so that does not show that it is deterministic."
	}
	text += "It did not give the same result in all of them"
	if r.FirstDivergentTick.OK {
		text += fmt.Sprint(": the first difference is at tick ", r.FirstDivergentTick)
	}
	var lines []string
	for _, c := range r.Causes {
		if c.Line > 0 {
			lines = append(lines, fmt.Sprintf("%s:%d", c.File, c.Line))
		}
	}
	if len(lines) == 0 {
		return text + "."
	}
	return text + ". Experiments traced that to " + words.Some(lines) + "."
}

func (r *Result) legTable() report.Table {
	t := table.New("leg", "status", "runs", "outcome", "group", "first divergent tick")
	for _, l := range r.Legs {
		group, tick := "-", "-"
		if i := slices.IndexFunc(r.Groups, func(g Group) bool { return slices.Contains(g.Legs, l.Name) }); i >= 0 {
			group = words.Letter(i)
		}
		if l.FirstDivergentTick.OK {
			tick = l.FirstDivergentTick.String()
		}
		t.Add(l.Name, string(l.Status), fmt.Sprint(l.Runs), cmp.Or(string(l.Outcome), "-"), group, tick)
	}
	return t
}

// legNotes gives each reason once, with the legs that it holds for.
func (r *Result) legNotes() (notes []string) {
	var reasons []string
	legs := map[string][]string{}
	for _, l := range r.Legs {
		if l.Reason == "" {
			continue
		}
		text := strings.TrimSuffix(l.Reason, ".") + "."
		if l.Remedy != "" {
			text += " Remedy: " + l.Remedy + "."
		}
		legs[text] = append(legs[text], l.Name)
		if len(legs[text]) == 1 {
			reasons = append(reasons, text)
		}
	}
	for _, text := range reasons {
		notes = append(notes, words.List(legs[text])+": "+text)
	}
	return notes
}

// causeSections puts the lines of one kind of cause in one section.
func (r *Result) causeSections() (sections []report.Section) {
	const mostCalls = 20
	for i, c := range r.Causes {
		s := report.Section{Title: "Cause: " + string(c.Kind), Text: []string{c.Evidence}}
		if c.Line > 0 && c.Kind != MathLibrary {
			s.Title += fmt.Sprintf(" at %s:%d", c.File, c.Line)
			var code report.Table
			for _, version := range [][2]string{{"now", c.Source}, {"mended", c.Fix}} {
				for line := range strings.Lines(version[1]) {
					code.Add(version[0], strings.TrimSpace(line))
					version[0] = ""
				}
			}
			s.Tables = append(s.Tables, code)
		}
		if len(c.Calls) > 0 {
			calls := table.New("call", "at")
			for _, call := range c.Calls[:min(len(c.Calls), mostCalls)] {
				calls.Add(call.Function, fmt.Sprintf("%s:%d", call.File, call.Line))
			}
			if more := len(c.Calls) - mostCalls; more > 0 {
				calls.Add(fmt.Sprint(more, " more"), "see --json")
			}
			s.Tables = append(s.Tables, calls)
		}
		if last := i+1 == len(r.Causes) || r.Causes[i+1].Advice != c.Advice; last && c.Advice != "" {
			s.Notes = []string{c.Advice}
		}
		sections = append(sections, s)
	}
	return sections
}
