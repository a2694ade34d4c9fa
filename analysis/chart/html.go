package chart

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"slices"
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
	c.Name = cmp.Or(c.Name, "chart")
	overview, err := c.figure()
	if err != nil || len(c.Frames) == 0 {
		return overview, err
	}
	ticks, pictures := widget.Control{Name: c.Clock.Noun(), Values: []string{"overview"}}, []string{overview}
	for _, f := range c.Frames {
		frame, number := c.at(f), c.Clock.Number(f.Tick)
		frame.Name += "-" + number
		picture, err := frame.figure()
		if err != nil {
			return "", err
		}
		ticks.Values, pictures = append(ticks.Values, number), append(pictures, picture)
	}
	return widget.Slider([]widget.Control{ticks}, pictures, "The slider needs scripts."), nil
}

// figure draws the chart for a wide screen and for a phone.
func (c Chart) figure() (string, error) {
	narrow := c
	narrow.Width, narrow.Height, narrow.FontSize = phoneWidth, 0, phoneFontSize
	wideSVG, errWide := c.inlineSVG("ulplab-wide")
	narrowSVG, errNarrow := narrow.inlineSVG("ulplab-narrow")
	const links = `<a href="#" download="%[1]s.svg">image (SVG)</a> · <a href="#" download="%[1]s.csv">data (CSV)</a>`
	const format = `<figure class="ulplab-chart">%s%s%s<figcaption class="ulplab-scripted" hidden>Download: %s</figcaption></figure>` + "\n"
	return fmt.Sprintf(format, wideSVG, narrowSVG, c.dataElement(true), fmt.Sprintf(links, html.EscapeString(c.Name))), cmp.Or(errWide, errNarrow)
}

// readable are the attributes of a picture whose values the arrow keys go through. The role keeps a screen reader from taking those keys itself.
const readable = `tabindex="0" role="application" aria-roledescription="chart"`

func (c Chart) inlineSVG(class string) (string, error) {
	p, err := layOut(c)
	if err != nil {
		return "", err
	}
	drawing := p.drawInline(true)
	attributes := fmt.Sprintf(`class="%s" %s aria-label="%s" data-areas="%s"`, class, readable, html.EscapeString(c.Description()), p.areas())
	return p.svgElement(attributes, drawing), nil
}

// drawInline returns the content of an SVG element. With groups, a script can tell its series apart.
func (p *page) drawInline(grouped bool) string {
	canvas := &inlineCanvas{height: p.height()}
	if grouped {
		p.group = canvas.group
	}
	p.draw(canvas)
	canvas.flush()
	return unspoken + canvas.out.String() + "</g>"
}

func (p *page) svgElement(attributes, content string) string {
	const format = `<svg %s viewBox="0 0 %.1f %.1f" font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round">%s</svg>`
	return fmt.Sprintf(format, attributes, p.width, p.height(), content)
}

// MIME renders the chart for a notebook cell. Its HTML has an image that follows the notebook's dark theme, and that
// shows its values where scripts run. The PNG is for viewers that show no HTML.
func (c Chart) MIME() map[string][]byte {
	p, err := layOut(c)
	dpi := cmp.Or(c.DPI, cellPixels*72/defaultWidth)
	var image []byte
	if err == nil {
		image, err = p.png(dpi)
	}
	if err != nil {
		return map[string][]byte{"text/plain": []byte(err.Error())}
	}
	size := fmt.Sprintf(`xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f"`, p.width.Dots(float64(dpi)), p.height().Dots(float64(dpi)))
	svg := p.svgElement(size, "<style>"+widget.Theme+"</style>"+p.drawInline(false))
	const format = `<div class="ulplab-chart"><div %s aria-label="%s" data-areas="%s"><img alt="%[2]s" style="max-width:100%%" src="data:image/svg+xml;base64,%[4]s"></div>%s</div>`
	markup := fmt.Sprintf(format, readable, html.EscapeString(c.Description()), p.areas(), base64.StdEncoding.EncodeToString([]byte(svg)), c.dataElement(false))
	return map[string][]byte{"image/png": image, "text/html": []byte(markup + widget.Script()), "text/plain": []byte("Chart: " + words.Printable(c.Title))}
}

// areas says where the data of each panel was drawn, as a JSON list: its left, top, right and
// bottom as shares of the picture, the ends of its axes as places, and the share that a nudge of 1 is.
func (p *page) areas() string {
	areas := make([]Values, len(p.panels))
	for i, d := range p.panels {
		if d.plot == nil {
			continue
		}
		a, width, height := d.area, p.width, p.height()
		edges := rounded(Values{float64(a.Min.X / width), float64(1 - a.Max.Y/height), float64(a.Max.X / width), float64(1 - a.Min.Y/height)})
		areas[i] = append(edges, d.plot.X.Min, d.plot.X.Max, d.plot.Y.Min, d.plot.Y.Max, float64(p.unit/width))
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

// rounded keeps as many digits as the pointer is shown: all of a whole or a short number, such as a time, and five of any other.
func rounded(values Values) Values {
	short := slices.Clone(values)
	for i, v := range values {
		if v != math.Trunc(v) && words.Significant(v, 10) != v {
			short[i] = words.Significant(v, 5)
		}
	}
	return short
}
