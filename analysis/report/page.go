package report

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis/internal/prose"
	"github.com/ulplab/ulplab/internal/page"
	"github.com/ulplab/ulplab/internal/words"
)

//go:embed page.css
var pageStyle string

// HTML returns the report as one page that needs no other file and no network.
func (r *Report) HTML() ([]byte, error) {
	if err := r.Author.Validate(); err != nil {
		return nil, err
	}
	r = r.forSending()
	figures, err := r.figures()
	if err != nil {
		return nil, err
	}
	return r.page(figures), nil
}

func (r *Report) page(figures [][]figure) []byte {
	var d prose.Doc
	d.Title(1, r.pageTitle())
	if r.Finding != "" {
		d.Markup(`<p class="finding">` + prose.Escape(r.Finding) + "</p>")
	}
	if r.hasSubject() {
		d.Markup(`<p class="subject">` + prose.Escape(r.Title) + "</p>")
	}
	d.Warnings(r.Warnings...)
	if r.Author.Notes != "" {
		d.Markup(`<div class="notes">` + r.Author.notesHTML() + "</div>")
	}
	for _, f := range figures[0] {
		d.Markup(f.html)
	}
	r.summaryAfterFinding().forReaders().addText(&d, 2)
	d.Commands(r.Summary.Commands...)
	for i, s := range r.Sections {
		s.forReaders().addToPage(&d, figures[i+1])
	}
	return page.HTML(r.pageTitle(), pageStyle, d.HTML())
}

// hasSubject reports whether the Title says something that the page's own title and its first chart do not.
func (r *Report) hasSubject() bool {
	return r.Title != r.pageTitle() && (len(r.Summary.Charts) == 0 || r.Summary.Charts[0].Title != r.Title)
}

// summaryAfterFinding leaves out the paragraphs that the finding has just said.
func (r *Report) summaryAfterFinding() Section {
	s := r.Summary
	s.Text = slices.DeleteFunc(slices.Clone(s.Text), func(paragraph string) bool { return strings.Contains(r.Finding, paragraph) })
	return s
}

const fold = `<details class="ulplab-fold"><summary>%s</summary>`

func (s Section) addToPage(d *prose.Doc, figures []figure) {
	isFolded := s.Appendix && s.Title != ""
	if isFolded {
		d.Markup(fmt.Sprintf(fold, "<h2>"+prose.Escape(s.Title)+"</h2>"))
		defer d.Markup("</details>")
		s.Title = ""
	}
	s.addText(d, 2)
	var more []string
	for _, f := range figures {
		if isFolded || slices.Contains(s.Lead, f.Name) {
			d.Markup(f.html)
		} else {
			more = append(more, f.html)
		}
	}
	noun := "more chart"
	if len(more) == len(figures) {
		noun = "chart"
	}
	if len(more) > 0 {
		d.Markup(fmt.Sprintf(fold, words.Count(len(more), noun)) + strings.Join(more, "") + "</details>")
	}
	d.Commands(s.Commands...)
}

// metricColumns head a table of metrics, which a terminal shows by the names that a script would use.
var metricColumns = []string{"metric", "value", "meaning"}

// forReaders returns the section with words for its headings, in place of identifiers.
func (s Section) forReaders() Section {
	if words.Spaced(s.Title) != s.Title {
		s.Title = words.Upper(words.Spaced(s.Title))
	}
	s.Tables = slices.Clone(s.Tables)
	for i, t := range s.Tables {
		s.Tables[i].Columns = nil
		for _, name := range t.Columns {
			s.Tables[i].Columns = append(s.Tables[i].Columns, words.Spaced(name))
		}
		if slices.Equal(t.Columns, metricColumns) {
			s.Tables[i] = meaningFirst(t)
		}
	}
	return s
}

func meaningFirst(metrics Table) Table {
	t := Table{Columns: []string{"what was measured", "value", "its name in the data"}}
	for _, row := range metrics.Rows {
		row = slices.Clone(row)
		slices.Reverse(row)
		t.Add(row...)
	}
	return t
}
