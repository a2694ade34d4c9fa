package rounding

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/internal/words"
)

// describe gives a result its text and charts.
func (r *JudgeResult) describe(s *study) {
	name := s.review.Name
	r.PageTitle, r.Title = fmt.Sprintf("Is the change to %s only rounding?", name), r.headline(s.comparison)
	setting := fmt.Sprintf("A and B are two runs of %s with the same settings.", name)
	if len(s.review.Differing()) > 0 {
		setting = fmt.Sprintf("A and B are two runs of %s that differ only in this: %s.", name, s.review.Contrast())
	}
	findings := r.findings(s.comparison)
	r.Finding = r.answer() + " " + setting
	r.Summary.Text = slices.Concat([]string{setting}, findings, r.advice(s.review.Launched == nil))
	switch {
	case r.Verdict == analysis.Same:
		r.Summary.Text = append(r.Summary.Text, s.review.Text...)
	case r.Envelope != nil:
		method := "The envelope is how far A moves when it runs again, and when it rounds up, down and towards zero."
		r.Summary.Text = append(r.Summary.Text, strings.Join(append([]string{method}, s.arithmetic.Text...), " "))
	}
	if r.Envelope != nil && r.Envelope.Acted() {
		r.draw()
	}
}

func (r *JudgeResult) headline(c *analysis.Comparison) string {
	switch {
	case r.Verdict == analysis.Same:
		return "Same: no bit differs in " + c.Steps(c.TicksCompared)
	case r.Verdict == analysis.Rounding:
		return "Rounding: B stays within what rounding does to A, up to " + r.Clock.Name(r.JudgedUntil.N)
	case r.Verdict == analysis.Changed:
		return fmt.Sprint("Changed: B leaves what rounding does to A ", r.whenChanged())
	case r.JudgedUntil.OK:
		return "Inconclusive: B could be judged only up to " + r.Clock.Name(r.JudgedUntil.N)
	}
	return "Inconclusive: B could not be judged"
}

// answer is the reply to the page's question.
func (r *JudgeResult) answer() string {
	switch r.Verdict {
	case analysis.Same:
		return "It is not even that: the changed run, B, gives the same bits as the original, A."
	case analysis.Rounding:
		return fmt.Sprintf("Yes: up to %s, the changed run, B, differs from the original, A, by no more than rounding can explain.", r.Clock.Name(r.JudgedUntil.N))
	case analysis.Changed:
		return fmt.Sprintf("No: %v, %s in the changed run, B, gets further from the original, A, than rounding can explain.", r.whenChanged(), r.Peak.Field)
	}
	return strings.Join(slices.Insert(r.reasons()[:min(len(r.Gaps), 1)], 0, "That could not be settled."), " ")
}

func (r *JudgeResult) findings(c *analysis.Comparison) (text []string) {
	const mostReasons = 4
	for _, g := range r.Gaps {
		// Of those that an earlier one hides, only some can be settled by leaving something out.
		if len(text) < mostReasons && (g.From == r.Gaps[0].From || len(g.Ignore) > 0) {
			text = append(text, g.Text)
		}
	}
	if r.Verdict == analysis.Same {
		return []string{"All that was compared has the same bits."}
	}
	p := r.Peak
	switch {
	case r.Verdict == analysis.Changed:
		return []string{fmt.Sprintf("At %s, %s is %s off, where rounding moves it by at most %s. %s", r.Clock.Name(p.Tick), p.Place(c.Noun()), words.Number(p.Distance), words.Number(p.Envelope), ratioText(p))}
	case p != nil && r.Verdict == analysis.Rounding:
		text = append(text, fmt.Sprintf("They first differ %v. B comes nearest to the limit in %s, at %s. %s", c.WhenSplit(), p.Place(c.Noun()), r.Clock.Name(p.Tick), ratioText(p)))
	case r.JudgedUntil.OK:
		text = append(text, fmt.Sprintf("Up to %s, B stays within what rounding does to A.", r.Clock.Name(r.JudgedUntil.N)))
	}
	if s, ok := r.Weakest(); ok {
		const format = "A change in the output would have been seen at any tick if it passed %s of a field's largest magnitude, which is %s in %s, the least sensitive field. In the first step, %s would have been."
		text = append(text, fmt.Sprintf(format, words.Number(s.Relative), words.Number(s.Absolute), s.Field, words.Number(s.Early)))
	}
	return text
}

func ratioText(x *analysis.Excess) string {
	if math.IsInf(x.Ratio(), 0) {
		return "No multiple of the envelope covers that."
	}
	return fmt.Sprintf("That is %s times the envelope, and the limit is %d.", words.Number(x.Ratio()), analysis.Margin)
}

func (r *JudgeResult) advice(isModel bool) (advice []string) {
	if len(r.SuggestedIgnore) > 0 && !isModel {
		advice = append(advice, analysis.IgnoreAdvice(r.SuggestedIgnore))
	}
	if r.SuggestedUntil == nil {
		return advice
	}
	until := strconv.FormatFloat(*r.SuggestedUntil, 'f', -1, 64)
	if isModel {
		return append(advice, fmt.Sprintf("To judge that part, give ticks=%s, or add --until %[1]s", until))
	}
	return append(advice, "To judge that part, add --until "+until)
}

// draw leads with the field that decides, and folds away the others.
func (r *JudgeResult) draw() {
	const mostPanels = 6
	e := r.Envelope
	fields := slices.DeleteFunc(e.Floats(), func(f *analysis.FieldEnvelope) bool { return !f.Moved() })
	lead := fields[0]
	if r.Peak != nil {
		lead = fieldOf(e, r.Peak.Field)
	}
	figure := chart.Envelope(e, r.Judgement, lead)
	figure.Title = r.Title
	r.Summary.Charts = []chart.Chart{figure}

	all := report.Section{Title: "Each field", Appendix: true}
	if others := slices.DeleteFunc(fields, func(f *analysis.FieldEnvelope) bool { return f == lead }); len(others) > 0 {
		figure = chart.Envelope(e, r.Judgement, others[:min(len(others), mostPanels)]...)
		figure.Name, figure.Title = "other-envelopes", fmt.Sprintf("The same for %d of the other fields", len(figure.Panels))
		all.Charts = []chart.Chart{figure}
	}
	t := table.New("field", "smallest change that is seen", "as a share of its largest magnitude")
	for _, s := range r.Sensitivity[:min(len(r.Sensitivity), mostListed)] {
		t.Add(s.Field, words.Number(s.Absolute), words.Number(s.Relative))
	}
	if len(t.Rows) > 0 {
		all.Tables = []table.Table{t}
	}
	if len(all.Tables)+len(all.Charts) > 0 {
		r.Sections = []report.Section{all}
	}
}
