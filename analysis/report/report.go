// Package report renders one result in many ways: terminal text, a
// self-contained HTML page, and Markdown with image files.
//
// Every string in a [Report] is plain text, which each rendering escapes. Only the author's notes are Markdown.
//
// Start with [Comparison], or fill in a [Report] of your own, and call [Report.SaveHTML] or
// [Report.WriteDir].
package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/table"
	"github.com/ulplab/ulplab/data"
)

// Report is a document that can be stored as JSON and rendered again.
type Report struct {
	Title    string    `json:"title"`
	Warnings []string  `json:"warnings,omitempty"`
	Summary  Section   `json:"summary"` // stands under the title, with none of its own
	Sections []Section `json:"sections,omitempty"`

	// These open a page, for a reader who has never seen ulplab. A terminal gets neither.
	PageTitle string `json:"page_title,omitempty"` // "" is Title
	Finding   string `json:"finding,omitempty"`    // in two or three sentences
	Author    Author `json:"-"`

	// IncludePrivate puts into files what a section's Public leaves out, and the home folder's path.
	IncludePrivate bool `json:"-"`

	// Formats are those in which a folder gets each figure, beside PNG.
	Formats []chart.Format `json:"-"`
}

// Section is a part of a report. Its fields are rendered in this order.
type Section struct {
	Title    string        `json:"title,omitempty"`
	Text     []string      `json:"text,omitempty"` // paragraphs
	Tables   []Table       `json:"tables,omitempty"`
	Notes    []string      `json:"notes,omitempty"` // a list
	Charts   []chart.Chart `json:"charts,omitempty"`
	Commands []string      `json:"commands,omitempty"`
	// Appendix leaves the section out of terminal text, and folds it away on a page.
	Appendix bool `json:"appendix,omitempty"`
	// Lead names the charts that a page shows. It folds the others away, except in the summary.
	Lead []string `json:"lead,omitempty"`
	// Public, if set, takes the section's place in a file, which may be sent to others. One that is
	// empty leaves it out. A terminal and a cell show the section itself.
	Public *Section `json:"-"`
}

// Table is a grid of text.
type Table = table.Table

// Say appends a paragraph, formatted as by [fmt.Sprintf].
func (s *Section) Say(format string, args ...any) {
	s.Text = append(s.Text, fmt.Sprintf(format, args...))
}

// ProvenanceTable sets out where a result was computed.
func ProvenanceTable(p data.Provenance) Table {
	var t Table
	t.Add("ulplab", p.Version)
	t.Add("Go", fmt.Sprintf("%s on %s/%s", p.Go, p.OS, p.Arch))
	t.Add("Build", strings.Join(p.BuildFlags, " "))
	t.Add("CPU", fmt.Sprintf("%s; cores %d, GOMAXPROCS %d", p.CPU, p.Cores, p.GOMAXPROCS))
	if p.Workers > 0 {
		t.Add("Workers", fmt.Sprint(p.Workers))
	}
	if p.CodePath != "" {
		t.Add("Code path", p.CodePath)
	}
	return t
}

func (r *Report) sections() []Section { return append([]Section{r.Summary}, r.Sections...) }

func (r *Report) pageTitle() string { return cmp.Or(r.Author.Title, r.PageTitle, r.Title) }
