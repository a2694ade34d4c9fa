package cli

import (
	"encoding/csv"
	"encoding/json"
	"html"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulplab/ulplab/analysis/chart"
)

// page is a report, or a section of one, as a reader gets it.
type page struct {
	*testing.T
	markup string
}

// figure is a chart of a page.
type figure struct {
	text   string // its title, marks and labels
	panels []chart.Panel
}

var (
	scripts = regexp.MustCompile(`(?s)<(script|style)\b.*?</(script|style)>|<svg class="ulplab-narrow".*?</svg>`)
	tags    = regexp.MustCompile(`<[^>]*>`)
	figures = regexp.MustCompile(`(?s)<figure class="ulplab-chart">(.*?)<script type="application/json">(.*?)</script>`)
	rows    = regexp.MustCompile(`<tr>.*?</tr>`)
	cells   = regexp.MustCompile(`<t[dh].*?</t[dh]>`)
)

func readPage(t *testing.T, path string) page {
	markup, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return page{t, string(markup)}
}

func textOf(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(scripts.ReplaceAllString(markup, " "), " "))), " ")
}

// section returns the part under a heading that has some text.
func (p page) section(heading string) page {
	for _, part := range strings.Split(p.markup, "<h2>")[1:] {
		if title, _, _ := strings.Cut(part, "</h2>"); strings.Contains(title, heading) {
			return page{p.T, part}
		}
	}
	p.Fatalf("there is no section %q", heading)
	return p
}

func (p page) figures() (all []figure) {
	for _, match := range figures.FindAllStringSubmatch(p.markup, -1) {
		f := figure{text: textOf(match[1])}
		if err := json.Unmarshal([]byte(match[2]), &f.panels); err != nil {
			p.Fatal(err)
		}
		all = append(all, f)
	}
	return all
}

// figure returns the first that has some text.
func (p page) figure(text string) figure {
	p.Helper()
	all := p.figures()
	i := slices.IndexFunc(all, func(f figure) bool { return strings.Contains(f.text, text) })
	if i < 0 {
		p.Fatalf("no chart says %q", text)
	}
	return all[i]
}

// cell returns what a column has in the first row that starts with some text.
func (p page) cell(row, column string) string {
	p.Helper()
	at := -1
	for _, markup := range rows.FindAllString(p.markup, -1) {
		var texts []string
		for _, cell := range cells.FindAllString(markup, -1) {
			texts = append(texts, textOf(cell))
		}
		if strings.HasPrefix(markup, "<tr><th") {
			at = slices.Index(texts, column)
		} else if at >= 0 && texts[0] == row {
			return texts[at]
		}
	}
	p.Fatalf("no table has %q for %q", column, row)
	return ""
}

// download returns the rows of the figure's data, without their heading.
func (f figure) download() (lines [][]string) {
	var text strings.Builder
	chart.Chart{Panels: f.panels}.WriteCSV(&text) // a builder cannot fail
	lines, _ = csv.NewReader(strings.NewReader(text.String())).ReadAll()
	return lines[1:]
}

// series returns the first whose name starts with some text, or else an empty one.
func (f figure) series(name string) chart.Series {
	for _, s := range f.panels[0].Series {
		if strings.HasPrefix(s.Name, name) {
			return s
		}
	}
	return chart.Series{}
}

// firstX returns where a line first passes a test, or NaN.
func firstX(line chart.Series, test func(x, y float64) bool) float64 {
	for i, x := range line.X {
		if test(x, line.Y[i]) {
			return x
		}
	}
	return math.NaN()
}
