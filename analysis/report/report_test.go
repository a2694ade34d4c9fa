package report_test

import (
	"bytes"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/analysis/report"
	"github.com/ulplab/ulplab/internal/outdir"
)

func write(t *testing.T, r *report.Report) (dir string, page, markdown []byte) {
	t.Helper()
	dir = t.TempDir()
	if err := r.WriteDir(dir); err != nil {
		t.Fatal(err)
	}
	page, _ = os.ReadFile(filepath.Join(dir, report.HTMLFile))
	markdown, _ = os.ReadFile(filepath.Join(dir, report.MarkdownFile))
	return dir, page, markdown
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		`<script>alert("x")</script>`, "**a** _b_ __c__ d_e `f` ~~g~~", "[a](http://b.c) www.d.com e@f.org ![g](h)",
		"# a | b \\| c &amp;", "1. a", "- a", "> a", "===", `C:\runs\_a\`,
	} {
		_, page, markdown := write(t, &report.Report{Title: text, Warnings: []string{text}, Sections: []report.Section{{
			Title: text, Text: []string{text}, Notes: []string{text}, Commands: []string{text},
			Tables: []report.Table{{Columns: []string{text}, Rows: [][]string{{text}}}},
		}}})
		var rendered bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(markdown, &rendered); err != nil {
			t.Fatal(err)
		}
		for _, page := range []string{string(page[bytes.Index(page, []byte("<body>")):]), rendered.String()} {
			pieces := regexp.MustCompile(`<[^>]*>`).Split(page, -1)
			pieces = slices.DeleteFunc(pieces, func(p string) bool { return strings.TrimSpace(html.UnescapeString(p)) != text })
			if len(pieces) != 8 {
				t.Errorf("%q stands %d times as plain text, not 8, in\n%s", text, len(pieces), page)
			}
		}
	}
	if got := (&report.Report{Title: "a\x1b[2J\nb"}).Text(); got != `a\x1b[2J\nb`+"\n" {
		t.Errorf("the terminal would get %q", got)
	}
}

func TestFiguresGetSafeDistinctFilesAndThePageNeedsNone(t *testing.T) {
	r := &report.Report{Summary: report.Section{Charts: []chart.Chart{{Name: "../../A b"}, {Name: "a-b"}, {}}}}
	dir, page, markdown := write(t, r)
	files, _ := outdir.Files(dir)
	if want := []string{"figures/a-b-2.png", "figures/a-b.png", "figures/chart.png", "report.html", "report.md"}; !slices.Equal(files, want) {
		t.Errorf("got %v, want %v", files, want)
	}
	_, body, _ := strings.Cut(string(page), "<body>")
	links := regexp.MustCompile(`(src|href)="[^#]|url\(|@import`).FindAllString(body, -1)
	if len(links) > 0 || strings.Count(body, `<svg class="ulplab-wide" tabindex="0" role="application" aria-roledescription="chart" aria-label=`) != 3 || !bytes.Contains(markdown, []byte("](figures/a-b-2.png)")) {
		t.Errorf("the page refers to %q, and the Markdown is\n%s", links, markdown)
	}
}

func TestOnlyOurOwnReportIsReplaced(t *testing.T) {
	dir, _, _ := write(t, &report.Report{Title: "first"})
	if err := (&report.Report{Title: "second"}).WriteDir(dir); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, report.MarkdownFile)
	if err := os.WriteFile(path, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := (&report.Report{Title: "third"}).WriteDir(dir)
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Errorf("the file became %q (%v)", kept, err)
	}
}

func TestTheAuthorsNotesAreMarkdownWithoutHTML(t *testing.T) {
	const notes = "**Bold** and `a<b` <script>alert(1)</script>\n\n<div onclick=x>\nblock\n</div>\n\n![far](https://example.com/a.png) [bad](javascript:alert(1))"
	dir, _, _ := write(t, &report.Report{Title: "first", Author: report.Author{Title: "Mine <i>", Notes: notes}})
	err := (&report.Report{Title: "second"}).WriteDir(dir) // the folder keeps them
	if err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(filepath.Join(dir, report.HTMLFile))
	markdown, _ := os.ReadFile(filepath.Join(dir, report.MarkdownFile))
	var rendered bytes.Buffer
	goldmark.Convert(markdown, &rendered)
	for _, text := range []string{string(page), rendered.String()} {
		for _, want := range []string{"<h1>Mine &lt;i&gt;</h1>", "<strong>Bold</strong>", "<code>a&lt;b</code> &lt;script&gt;alert(1)", "&lt;div onclick=x&gt;"} {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in\n%s", want, text)
			}
		}
	}
	if bytes.Contains(page, []byte("<img")) || bytes.Contains(page, []byte("javascript:")) {
		t.Errorf("the page loads or runs something:\n%s", page)
	}
}
