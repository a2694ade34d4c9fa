// Package report renders one result in many ways: terminal text, a
// self-contained HTML page, and Markdown with image files.
//
// Every string in a [Report] is plain text. Each rendering escapes it.
package report

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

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
}

// Section is a part of a report. Its fields are rendered in this order.
type Section struct {
	Title    string        `json:"title,omitempty"`
	Text     []string      `json:"text,omitempty"` // paragraphs
	Tables   []Table       `json:"tables,omitempty"`
	Notes    []string      `json:"notes,omitempty"` // a list
	Charts   []chart.Chart `json:"charts,omitempty"`
	Commands []string      `json:"commands,omitempty"`
	// Appendix leaves the section out of terminal text.
	Appendix bool `json:"appendix,omitempty"`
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

// figure is a drawn chart.
type figure struct {
	File, Alt string
	PNG       []byte
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

// figures draws the charts of each section, in parallel.
func (r *Report) figures() ([][]figure, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	sections := r.sections()
	figures, taken := make([][]figure, len(sections)), map[string]bool{}
	for i, s := range sections {
		figures[i] = make([]figure, len(s.Charts))
		for j, c := range s.Charts {
			stem := strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(c.Name), "-"), "-")
			stem = cmp.Or(stem[:min(len(stem), 80)], "chart")
			name := stem
			for n := 2; taken[name]; n++ {
				name = fmt.Sprint(stem, "-", n)
			}
			taken[name] = true
			f := &figures[i][j]
			f.File, f.Alt = figureDir+"/"+name+".png", c.Title
			group.Go(func() (err error) {
				f.PNG, err = c.Render(chart.PNG)
				return err
			})
		}
	}
	return figures, group.Wait()
}
