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
	doc := &report.Report{Title: r.headline(), Finding: r.finding(), Summary: r.summary(r.Legs)}
	doc.Summary.Public = new(r.summary(r.publicLegs()))
	if r.Refused != "" {
		public := report.Section{Title: "Refused", Text: []string{"The program tried to write outside its copy of the folder, which was refused."}}
		doc.Sections = append(doc.Sections, report.Section{Title: public.Title, Text: []string{r.Refused}, Public: &public})
	}
	if r.Verdict == analysis.Inconclusive && len(r.SuggestedIgnore) > 0 {
		doc.Sections = append(doc.Sections, report.Section{Title: "Next", Text: []string{analysis.IgnoreAdvice(r.SuggestedIgnore)}})
	}
	doc.Sections = append(doc.Sections, r.lastOutputs()...)
	if len(r.Fixed) > 0 {
		doc.Sections = append(doc.Sections, r.fixedSection())
	}
	doc.Sections = append(doc.Sections, r.causeSections()...)
	if c := r.Comparison; c != nil {
		split := report.Section{Title: "Where they split", Text: []string{c.SplitText()}, Tables: c.DifferenceTables(), Lead: []string{"abs-growth"}}
		split.Notes = r.Next
		if len(c.Growth) > 1 && len(c.MeasuredFields) > 0 {
			split.Charts = append(split.Charts, chart.AbsoluteGrowth(c))
		}
		doc.Sections = append(doc.Sections, split)
	}
	if len(r.Untried) > 0 {
		const text = "What these lines choose could not be forced, so only the repeats have tested them. Rewrite them, or add --no-forcing to rely on repeats alone."
		untried := placeTable("line", "why", r.Untried)
		doc.Sections = append(doc.Sections, report.Section{Title: "Untried", Text: []string{text}, Tables: []report.Table{untried}})
	}
	if len(r.Notes) > 0 {
		doc.Sections = append(doc.Sections, report.Section{Title: "Notes", Notes: r.Notes})
	}
	how := r.whatWasRun(r.Legs)
	how.Public = new(r.whatWasRun(r.publicLegs()))
	doc.Sections = append(doc.Sections, how)
	return doc
}

// publicLegs returns the legs without what the user's commands and their errors say.
func (r *Result) publicLegs() []Leg {
	legs := slices.Clone(r.Legs)
	for i, l := range legs {
		legs[i].How, legs[i].Reason = cmp.Or(l.publicHow, l.How), cmp.Or(l.publicReason, l.Reason)
	}
	return legs
}

func (r *Result) summary(legs []Leg) report.Section {
	s := report.Section{Tables: []report.Table{r.legTable()}, Notes: legNotes(legs)}
	if c := r.Comparison; c != nil {
		groups := chart.Groups(c)
		groups.Title = fmt.Sprint("The outputs first differ ", c.WhenSplit()) // a row may stand for several legs
		if len(r.Groups) > 1 {
			groups.Subtitle += " A number in brackets counts the other legs that gave the same."
		}
		s.Charts = []chart.Chart{groups}
	}
	if r.Input != "" {
		s.Text = []string{fmt.Sprintf("This is for the input %s. Inputs checked: %d.", r.Input, len(r.Inputs))}
	}
	s.Text = append(s.Text, r.variedText()...)
	if r.Golden != nil {
		s.Text = append(s.Text, r.Golden.Text)
	}
	if r.Verdict == analysis.Same && len(r.NotTried) > 0 {
		s.Notes = append(s.Notes, "Not tried: "+strings.Join(r.NotTried, "; ")+".")
	}
	return s
}

// lastOutputs gives each different one once. They are private.
func (r *Result) lastOutputs() (sections []report.Section) {
	for i, l := range r.Legs {
		if len(l.LastOutput) == 0 || slices.ContainsFunc(r.Legs[:i], func(other Leg) bool { return slices.Equal(other.LastOutput, l.LastOutput) }) {
			continue
		}
		var lines report.Table
		for _, line := range l.LastOutput {
			lines.Add(strings.ReplaceAll(line, "\t", " "))
		}
		sections = append(sections, report.Section{Title: "The last output of " + l.Name, Tables: []report.Table{lines}, Public: &report.Section{}})
	}
	return sections
}

func (r *Result) whatWasRun(legs []Leg) report.Section {
	how := table.New("leg", "how", "what its run showed")
	for _, l := range legs {
		how.Add(l.Name, l.How, cmp.Or(l.Evidence, "-"))
	}
	return report.Section{Title: "What was run", Tables: []report.Table{how, report.ProvenanceTable(r.Provenance)}, Appendix: true}
}

func (r *Result) headline() string {
	count, idle := map[Status]int{}, 0
	for _, l := range r.Legs {
		if l.Outcome == NothingToActOn {
			idle++
		} else {
			count[l.Status]++
		}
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
		if len(r.Untried) > 0 {
			return "Inconclusive: no difference was found, with " + words.Count(len(r.Untried), "line") + " untried"
		}
		return "Inconclusive: no difference was found, but not all could be compared"
	}
	agreeing := words.Count(count[Native]+count[Emulated], "leg") + " agree"
	if count[Native]+count[Emulated] == 1 {
		agreeing = "1 leg repeats itself"
	}
	text := fmt.Sprintf("Same: %s over %s", agreeing, words.Count(r.Legs[0].Ticks, "tick"))
	if len(r.Inputs) > 1 {
		text += " of " + words.Count(len(r.Inputs), "input")
	}
	for _, s := range []Status{Emulated, Skipped} {
		if count[s] > 0 {
			text += fmt.Sprintf("; %d %s", count[s], s)
		}
	}
	if idle > 0 {
		text += fmt.Sprintf("; %d had nothing to act on", idle)
	}
	return text
}

func (r *Result) finding() string {
	ran := slices.DeleteFunc(slices.Clone(r.Legs), func(l Leg) bool { return l.Status == Skipped || l.Outcome == NothingToActOn })
	text := fmt.Sprintf("A simulation was run in %s, called legs, and its output was compared at each step, or tick. ", words.Count(len(ran), "way"))
	switch r.Verdict {
	case analysis.Same:
		return text + "All of them gave the same bits. Machines and compilers that are not among the legs are unknown."
	case analysis.Inconclusive:
		return text + "No difference was found, but not all could be compared, so that does not show that it is deterministic."
	}
	text += "It did not give the same result in all of them"
	if r.FirstDivergentTick.OK {
		text += fmt.Sprint(": they first differ ", r.splitMoment)
	}
	var lines []string
	for _, c := range r.Causes {
		if c.File != "" && !slices.Contains(lines, c.place()) {
			lines = append(lines, c.place())
		}
	}
	if len(lines) == 0 {
		return text + "."
	}
	return text + ". Experiments traced that to " + words.Some(lines) + "."
}

func (r *Result) legTable() report.Table {
	t := table.New("leg", "status", "runs", "outcome", "group", "first divergent "+r.splitMoment.Clock.Noun())
	for _, l := range r.Legs {
		group, tick := "-", "-"
		if i := slices.IndexFunc(r.Groups, func(g Group) bool { return slices.Contains(g.Legs, l.Name) }); i >= 0 {
			group = words.Letter(i)
		}
		if l.FirstDivergentTick.OK {
			tick = l.splitMoment.Cell()
		}
		t.Add(l.Name, string(l.Status), fmt.Sprint(l.Runs), cmp.Or(string(l.Outcome), "-"), group, tick)
	}
	return t
}

// legNotes gives each reason once, with the legs that it holds for.
func legNotes(all []Leg) (notes []string) {
	var reasons []string
	legs := map[string][]string{}
	for _, l := range all {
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

// causeSections gives advice once, after the last of the causes that share it.
func (r *Result) causeSections() (sections []report.Section) {
	for i, c := range r.Causes {
		s := report.Section{Title: "Cause: " + c.title(), Text: []string{c.Evidence}}
		if c.Kind == Platform {
			s.Title += " (not shown)"
		}
		if c.Source != "" {
			s.Tables = append(s.Tables, c.codeTable())
		}
		if len(c.Frames) > 1 {
			s.Tables = append(s.Tables, placeTable("inlined at", "in", c.Frames[1:]))
		}
		if len(c.CalledFrom) > 0 {
			s.Tables = append(s.Tables, placeTable("your line that leads there", "in", c.CalledFrom))
		}
		if len(c.Candidates) > 0 {
			s.Tables = append(s.Tables, placeTable("candidate, not shown to matter", "why", c.Candidates))
		}
		isLast := i+1 == len(r.Causes) || r.Causes[i+1].Advice != c.Advice
		if isLast && c.Advice != "" {
			s.Notes = []string{c.Advice}
		}
		sections = append(sections, s)
	}
	return sections
}

func (c Cause) title() string {
	title := string(c.Kind)
	detail := cmp.Or(string(c.Mechanism), c.Flag)
	if c.PartOf != "" {
		detail += ", part of " + c.PartOf
	}
	if detail != "" {
		title += " (" + detail + ")"
	}
	if c.File != "" {
		title += " at " + c.place()
	}
	if c.Function != "" {
		title += ", in " + c.Function
	}
	return title
}

func (c Cause) place() string {
	if c.Line == 0 {
		return c.File
	}
	return fmt.Sprintf("%s:%d", c.File, c.Line)
}

func (c Cause) codeTable() (t report.Table) {
	add := func(label, code string) {
		for line := range strings.Lines(code) {
			t.Add(label, codeCell(line))
			label = ""
		}
	}
	add("now", c.Source)
	add("fixed", c.Fix)
	return t
}

func codeCell(line string) string {
	return strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")
}

func placeTable(where, what string, places []Place) report.Table {
	const most = 20
	t := table.New(where, what)
	for _, p := range places[:min(len(places), most)] {
		t.Add(p.String(), p.What)
	}
	if len(places) > most {
		t.Add(fmt.Sprint(len(places)-most, " more"), "see --json")
	}
	return t
}

func (r *Result) fixedSection() report.Section {
	t := table.New("cause", "now")
	for _, c := range r.Fixed {
		title := c.title()
		for line := range strings.Lines(c.Fix) {
			t.Add(title, codeCell(line))
			title = ""
		}
	}
	const text = "These lines were changed in your source. The rest of this report is about the source as it is now."
	return report.Section{Title: "Fixed: " + words.Count(len(r.Fixed), "cause"), Text: []string{text}, Tables: []report.Table{t}}
}
