package chart

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// page is a Chart laid out: a list of bands from top to bottom.
type page struct {
	*look
	bands  []band
	panels []*drawnPanel
}

type band struct {
	height vg.Length
	draw   func(draw.Canvas)
}

func layOut(c Chart) (*page, error) {
	err := c.validate()
	if err != nil {
		return nil, err
	}
	l := newLook(c)
	p := l.layOut(c, 0)
	if c.Height > 0 {
		p, err = p.stretched(c)
	}
	if err == nil && p.height() > maxLength+1 {
		err = errors.New("the chart has too many panels or series for one page")
	}
	return p, err
}

// layOut makes each row of panels taller than is usual by some length.
func (l *look) layOut(c Chart, taller vg.Length) *page {
	p := &page{look: l, bands: []band{{height: l.margin()}}}
	p.addText(l.bold(13), c.Title, 16.5*l.unit)
	p.addText(l.text(muted), c.Subtitle, l.lineHeight())
	if len(p.bands) > 1 {
		p.bands = append(p.bands, band{height: 4 * l.unit})
	}
	p.bands = slices.Concat(p.bands, l.legendBands(c.Panels), l.heatBands())
	p.addPanels(c, taller)
	p.bands = append(p.bands, band{height: l.margin()})
	return p
}

// stretched lays the chart out again, at its own height.
func (p *page) stretched(c Chart) (*page, error) {
	const leastPanel = 65
	perRow, _, _ := p.grid(c)
	rows := vg.Length((len(p.panels) + perRow - 1) / perRow)
	taller := (vg.Length(c.Height) - p.height()) / rows
	for _, d := range p.panels {
		short := leastPanel*p.unit - (d.height - d.header + taller)
		if d.plot != nil && short > 0 {
			return nil, fmt.Errorf("at this width and font size the chart must be at least %.0f mm high; without its title it needs less", (c.Height+Length(short*rows))/Millimetre+0.5)
		}
	}
	p = p.layOut(c, taller)
	p.bands[len(p.bands)-1].height += vg.Length(c.Height) - p.height()
	return p, nil
}

func (p *page) height() (total vg.Length) {
	for _, b := range p.bands {
		total += b.height
	}
	return total
}

func (p *page) draw(on vg.Canvas) {
	c := draw.NewCanvas(on, p.width, p.height())
	c.SetColor(paper)
	c.Fill(c.Rectangle.Path())
	c = draw.Crop(c, p.margin(), -p.margin(), 0, 0)
	for _, b := range p.bands {
		c.Min.Y = c.Max.Y - b.height
		if b.draw != nil {
			b.draw(c)
		}
		c.Max.Y = c.Min.Y
	}
}

func (p *page) addText(style text.Style, s string, height vg.Length) {
	for _, line := range wrap(style, s, p.innerWidth()) {
		p.bands = append(p.bands, band{height, func(c draw.Canvas) {
			c.FillText(aligned(style, text.XLeft, text.YTop), vg.Point{X: c.Min.X, Y: c.Max.Y}, line)
		}})
	}
}

const panelGap = 12 // units

// grid returns how many panels stand in a row, and the usual size of each.
func (l *look) grid(c Chart) (perRow int, width, height vg.Length) {
	const leastPanelWidth = 160
	n := max(len(c.Panels), 1)
	perRow = 1
	if c.Across {
		perRow = max(min(n, 3, int(l.innerWidth()/(leastPanelWidth*l.unit))), 1)
	}
	if n == 4 && perRow == 3 {
		perRow = 2
	}
	width = (l.innerWidth() - panelGap*l.unit*vg.Length(perRow-1)) / vg.Length(perRow)
	switch {
	case n == 1:
		height = max(0.43*width, 190*l.unit)
	case perRow == 1:
		height = max(0.29*width, 160*l.unit)
	default:
		height = max(min(0.9*width, l.innerWidth()/vg.Length(n)*1.2, 260*l.unit), 170*l.unit)
	}
	return perRow, width, height
}

func (p *page) addPanels(c Chart, taller vg.Length) {
	panels := c.Panels
	if len(panels) == 0 {
		panels = []Panel{{}}
	}
	perRow, width, height := p.grid(c)
	// The panels of a column start their data equally far in, so that their axes line up.
	indents := make([]vg.Length, perRow)
	for row := range slices.Chunk(panels, perRow) {
		var drawn []*drawnPanel
		var header, body vg.Length
		for i, panel := range row {
			d := p.layOutPanel(panel, width, height, taller)
			indents[i] = max(indents[i], d.indent(canvasOf(width, height)))
			drawn, header, body = append(drawn, d), max(header, d.header), max(body, d.height-d.header)
		}
		p.panels = append(p.panels, drawn...)
		p.bands = append(p.bands, band{height: (panelGap - 5) * p.unit}, band{header + body, func(c draw.Canvas) {
			for i, d := range drawn {
				c.Max.X = c.Min.X + width
				d.draw(c, indents[i], header)
				c.Min.X = c.Max.X + panelGap*p.unit
			}
		}})
	}
}

// canvasOf returns a canvas to measure with.
func canvasOf(width, height vg.Length) draw.Canvas {
	return draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: width, Y: height}}}
}
