package chart

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/internal/widget"
	"github.com/ulplab/ulplab/internal/words"
)

// On a phone a chart is laid out anew, in units of one pixel, so that its text stays readable.
const (
	phoneWidth    = 358
	phoneFontSize = 12.5
)

// Description returns the chart in words, for a reader who cannot see it.
func (c Chart) Description() string {
	sentences := []string{c.Title, c.Subtitle}
	if len(c.Panels) > 0 {
		p := c.Panels[0]
		sentences = append(sentences, p.Message)
		if p.Message == "" && p.X.Label != "" && p.Y.Label != "" {
			sentences = append(sentences, fmt.Sprintf("A chart of %s against %s", p.Y.Label, p.X.Label))
		}
	}
	legend := c.Legend()
	if len(legend) > 0 {
		sentences = append(sentences, "It shows "+words.Some(legend))
	}
	text := ""
	for _, s := range sentences {
		if s != "" {
			text += " " + strings.TrimSuffix(s, ".") + "."
		}
	}
	return words.Printable(cmp.Or(strings.TrimSpace(text), "A chart."))
}

// HTML returns the chart as an element of a report, with its frames under a slider. It
// needs the style and the script of package report's page.
func (c Chart) HTML() (string, error) {
	overview, err := c.figure(true)
	if err != nil || len(c.Frames) == 0 {
		return overview, err
	}
	ticks, pictures := widget.Control{Name: c.Clock.Noun(), Values: []string{"overview"}}, []string{overview}
	for _, f := range c.Frames {
		picture, err := c.at(f).figure(false)
		if err != nil {
			return "", err
		}
		ticks.Values, pictures = append(ticks.Values, c.Clock.Number(f.Tick)), append(pictures, picture)
	}
	return widget.Slider([]widget.Control{ticks}, pictures), nil
}

// figure draws the chart for a wide screen and for a phone. Only an exact one offers its data.
func (c Chart) figure(exact bool) (string, error) {
	narrow := c
	narrow.Width, narrow.Height, narrow.FontSize = phoneWidth, 0, phoneFontSize
	wideSVG, errWide := c.inlineSVG("ulplab-wide")
	narrowSVG, errNarrow := narrow.inlineSVG("ulplab-narrow")
	links := `<a href="#" download="%[1]s.svg">image (SVG)</a>`
	if exact {
		links += ` · <a href="#" download="%[1]s.csv">data (CSV)</a>`
	}
	links = fmt.Sprintf(links, html.EscapeString(cmp.Or(c.Name, "chart")))
	const format = `<figure class="ulplab-chart">%s%s%s<figcaption class="ulplab-scripted" hidden>Download: %s</figcaption></figure>` + "\n"
	return fmt.Sprintf(format, wideSVG, narrowSVG, c.dataElement(exact), links), cmp.Or(errWide, errNarrow)
}

func (c Chart) inlineSVG(class string) (string, error) {
	p, err := layOut(c)
	if err != nil {
		return "", err
	}
	canvas := &inlineCanvas{height: p.height()}
	p.group = canvas.group
	p.draw(canvas)
	canvas.flush()
	const format = `<svg class="%s" role="img" aria-label="%s" viewBox="0 0 %.1f %.1f" data-areas="%s" ` +
		`font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round">%s</svg>`
	return fmt.Sprintf(format, class, html.EscapeString(c.Description()), p.width, p.height(), p.areas(), &canvas.out), nil
}

// MIME renders the chart for a notebook cell, as a PNG. Where scripts run, it shows the values under the pointer.
func (c Chart) MIME() map[string][]byte {
	p, err := layOut(c)
	var image []byte
	if err == nil {
		image, err = p.png(cmp.Or(c.DPI, cellPixels*72/defaultWidth))
	}
	if err != nil {
		return map[string][]byte{"text/plain": []byte(err.Error())}
	}
	const format = `<div class="ulplab-chart"><img alt="%s" style="max-width:100%%" data-areas="%s" src="data:image/png;base64,%s">%s</div>`
	markup := fmt.Sprintf(format, html.EscapeString(c.Description()), p.areas(), base64.StdEncoding.EncodeToString(image), c.dataElement(false))
	return map[string][]byte{"image/png": image, "text/html": []byte(markup + widget.Script()), "text/plain": []byte("Chart: " + words.Printable(c.Title))}
}

// areas says where the data of each panel was drawn, as a JSON list: its left, top, right and
// bottom as shares of the picture, and the ends of its axes as places.
func (p *page) areas() string {
	areas := make([]Values, len(p.panels))
	for i, d := range p.panels {
		if d.plot == nil {
			continue
		}
		a, width, height := d.area, p.width, p.height()
		edges := rounded(Values{float64(a.Min.X / width), float64(1 - a.Max.Y/height), float64(a.Max.X / width), float64(1 - a.Min.Y/height)})
		areas[i] = append(edges, d.plot.X.Min, d.plot.X.Max, d.plot.Y.Min, d.plot.Y.Max)
	}
	text, _ := json.Marshal(areas) // Values always marshal
	return string(text)
}

// panelData is a panel as the script reads it.
type panelData struct {
	Title  string       `json:"title"`
	X      Axis         `json:"x"`
	Y      Axis         `json:"y"`
	Series []seriesData `json:"series"`
}

type seriesData struct {
	Series
	Entry int `json:"entry"` // in the legend, or -1
}

func (c Chart) dataElement(exact bool) string {
	legend, panels := c.Legend(), []panelData{}
	for _, p := range c.Panels {
		data := panelData{p.Title, p.X, p.Y, []seriesData{}}
		for _, s := range p.shown() {
			entry := slices.Index(legend, s.Name)
			s.Name, s.Style = p.nameOf(s), s.style()
			if !exact {
				s.X, s.Y, s.X2, s.Y2 = rounded(s.X), rounded(s.Y), rounded(s.X2), rounded(s.Y2)
			}
			data.Series = append(data.Series, seriesData{s, entry})
		}
		panels = append(panels, data)
	}
	return widget.Data(panels)
}

// rounded keeps whole numbers, and as many digits of the others as the pointer is shown.
func rounded(values Values) Values {
	short := slices.Clone(values)
	for i, v := range values {
		if v != math.Trunc(v) {
			short[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 4, 64), 64)
		}
	}
	return short
}
