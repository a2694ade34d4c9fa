package chart

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strings"

	"github.com/ulplab/ulplab/internal/outdir"
	"github.com/ulplab/ulplab/internal/textfile"
)

// WriteCSV writes the numbers behind the chart, a row for each point, with the columns
// series, panel, style, x, y, x2, y2 and z. An axis of names gives the name in place of its position.
func (c Chart) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	out.Write(strings.Split(strings.TrimSpace(outdir.ChartCSVStart), ",")) // an error stays until the end
	for _, p := range c.Panels {
		for _, s := range p.shown() {
			for i := range s.X {
				across, up := s.reading(i)
				x, x2 := p.X.cells(across[0], across[1])
				y, y2 := p.Y.cells(up[0], up[1])
				out.Write([]string{textfile.SafeCell(p.nameOf(s)), textfile.SafeCell(p.Title), string(s.style()), x, y, x2, y2, cell(s.Z.at(i))})
			}
		}
	}
	out.Flush()
	return out.Error()
}

// shown returns the series that are drawn.
func (p Panel) shown() []Series {
	if p.Message != "" {
		return nil
	}
	return p.Series
}

// nameOf names also a series that is not in the legend.
func (p Panel) nameOf(s Series) string {
	for _, name := range []string{s.Name, s.Text, p.Y.Label} {
		if name != "" {
			return name
		}
	}
	return string(s.style())
}

func (s Series) style() Style {
	if s.isLine() {
		return Line
	}
	return s.Style
}

// cells returns the two ends of a span, or the one name that it lies at.
func (a Axis) cells(from, to float64) (string, string) {
	middle := math.Round(from)
	if finite(to) {
		middle = math.Round((from + to) / 2)
	}
	if middle >= 0 && middle < float64(len(a.Names)) {
		return textfile.SafeCell(a.Names[int(middle)]), ""
	}
	return cell(from), cell(to)
}

// cell writes a number as JavaScript does, so that a page's download is the same file. One that is not finite is left empty.
func cell(v float64) string {
	text, _ := json.Marshal(v)
	return string(text)
}
