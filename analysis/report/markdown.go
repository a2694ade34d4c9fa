package report

import (
	"regexp"
	"strings"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/words"
)

// markup matches what Markdown, or a code host's additions to it, would act on.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|#&~$@]|\\b_+|_+\\b|:[/\\w]|^[-+=]|^\\d+(\\.\\B|\\))|(?i:www\\.)")

func escape(s string) string {
	return markup.ReplaceAllStringFunc(strings.TrimSpace(words.Printable(s)), func(m string) string {
		switch m[0] {
		case '_':
			return strings.Repeat(`\_`, len(m))
		case ':':
			return `\` + m
		}
		return m[:len(m)-1] + `\` + m[len(m)-1:]
	})
}

func (r *Report) markdown(figures [][]figure) []byte {
	blocks := []string{outdir.MarkdownStart + "\n# " + escape(r.pageTitle())}
	if r.Finding != "" {
		blocks = append(blocks, escape(r.Finding))
	}
	if r.hasSubject() {
		blocks = append(blocks, escape(r.Title))
	}
	for _, w := range r.Warnings {
		blocks = append(blocks, "> **Warning.** "+escape(w))
	}
	if r.Author.Notes != "" {
		blocks = append(blocks, r.Author.notesMarkdown())
	}
	for i, s := range append([]Section{r.summaryAfterFinding()}, r.Sections...) {
		s = s.forReaders()
		if s.Title != "" {
			blocks = append(blocks, "## "+escape(s.Title))
		}
		for _, paragraph := range s.Text {
			blocks = append(blocks, escape(paragraph))
		}
		for _, t := range s.Tables {
			blocks = append(blocks, markdownTable(t))
		}
		for _, note := range s.Notes {
			blocks = append(blocks, "- "+escape(note))
		}
		for _, f := range figures[i] {
			blocks = append(blocks, "!["+escape(f.Title)+"]("+f.file(chart.PNG)+")")
		}
		if len(s.Commands) > 0 {
			code, fence := strings.Join(s.Commands, "\n"), "```"
			for strings.Contains(code, fence) {
				fence += "`"
			}
			blocks = append(blocks, fence+"sh\n"+code+"\n"+fence)
		}
	}
	return []byte(strings.Join(blocks, "\n\n") + "\n")
}

func markdownTable(t Table) string {
	width := max(len(t.Columns), 1)
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	line := func(row []string) string {
		cells := make([]string, width)
		for i, cell := range row {
			cells[i] = escape(cell)
		}
		return "| " + strings.Join(cells, " | ") + " |"
	}
	lines := []string{line(t.Columns), strings.Repeat("|---", width) + "|"}
	for _, row := range t.Rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}
