package report

import (
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/ulplab/ulplab/internal/words"
)

const textWidth = 100

// Text returns the report for a terminal. It leaves out the charts, commands
// and appendices, and the warnings, which belong on standard error.
func (r *Report) Text() string {
	blocks := []string{words.Printable(r.Title) + "\n"}
	for _, s := range r.sections() {
		if s.Appendix {
			continue
		}
		if s.Title != "" {
			title := words.Printable(s.Title)
			blocks = append(blocks, title+"\n"+strings.Repeat("-", utf8.RuneCountInString(title))+"\n")
		}
		for _, paragraph := range s.Text {
			blocks = append(blocks, fill("", paragraph))
		}
		for _, t := range s.Tables {
			blocks = append(blocks, t.Text())
		}
		notes := ""
		for _, note := range s.Notes {
			notes += fill("- ", note)
		}
		if notes != "" {
			blocks = append(blocks, notes)
		}
	}
	return strings.Join(blocks, "\n")
}

// Text returns the table in aligned columns.
func (t Table) Text() string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Columns}, t.Rows...) {
		for _, cell := range row {
			w.Write([]byte("\t" + words.Printable(cell)))
		}
		if len(row) > 0 {
			w.Write([]byte("\n"))
		}
	}
	w.Flush() // a strings.Builder cannot fail
	return out.String()
}

// fill breaks a paragraph into lines, the first of which starts with bullet.
func fill(bullet, paragraph string) string {
	done, line := "", bullet
	for i, word := range strings.Split(words.Printable(paragraph), " ") {
		switch {
		case i == 0:
		case utf8.RuneCountInString(line+word) >= textWidth:
			done, line = done+line+"\n", strings.Repeat(" ", len(bullet))
		default:
			line += " "
		}
		line += word
	}
	return done + line + "\n"
}
