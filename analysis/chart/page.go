package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// page is a Chart laid out: a list of bands from top to bottom.
type page []band

type band struct {
	height vg.Length
	draw   func(draw.Canvas)
}

const innerWidth = pageWidth - 2*margin

func layOut(c Chart) page {
	p := page{{height: margin}}
	p = append(p, textBands(boldStyle(13.5), c.Title, 17)...)
	p = append(p, textBands(textStyle(10, muted), c.Subtitle, lineHeight)...)
	p = append(p, band{height: 4})
	p = append(p, legendBands(c.Panels)...)
	p = append(p, panelBands(c)...)
	return append(p, band{height: margin})
}

func (p page) height() (total vg.Length) {
	for _, b := range p {
		total += b.height
	}
	return total
}

func (p page) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	c = draw.Crop(c, margin, -margin, 0, 0)
	for _, b := range p {
		c.Min.Y = c.Max.Y - b.height
		if b.draw != nil {
			b.draw(c)
		}
		c.Max.Y = c.Min.Y
	}
}

func textBands(style text.Style, s string, height vg.Length) (bands []band) {
	for _, line := range wrap(style, s, innerWidth) {
		bands = append(bands, band{height, func(c draw.Canvas) {
			c.FillText(aligned(style, text.XLeft, text.YTop), vg.Point{X: c.Min.X, Y: c.Max.Y}, line)
		}})
	}
	return bands
}

// legendBands sets the legend above the panels, where it cannot hide data.
func legendBands(panels []Panel) (bands []band) {
	const keyWidth, gap = 21, 14
	style := aligned(textStyle(10, ink), text.XLeft, text.YCenter)
	var seen []string
	x := vg.Length(innerWidth)
	for _, p := range panels {
		for _, s := range p.Series {
			if s.Name == "" || p.Message != "" || slices.Contains(seen, s.Name) {
				continue
			}
			seen = append(seen, s.Name)
			name := fit(style, s.Name, innerWidth*2/3)
			width := keyWidth + style.Width(name)
			if x+width > innerWidth {
				bands, x = append(bands, band{lineHeight + 2, func(draw.Canvas) {}}), 0
			}
			row, left := &bands[len(bands)-1], x
			earlier := row.draw
			row.draw = func(c draw.Canvas) {
				earlier(c)
				s.drawKey(c, vg.Point{X: c.Min.X + left + 8, Y: c.Center().Y})
				c.FillText(style, vg.Point{X: c.Min.X + left + keyWidth, Y: c.Center().Y}, name)
			}
			x += width + gap
		}
	}
	return bands
}

func panelBands(c Chart) (bands []band) {
	panels := c.Panels
	if len(panels) == 0 {
		panels = []Panel{{}}
	}
	perRow, height := 1, vg.Length(250)
	if len(panels) > 1 {
		height = 175
	}
	if c.Across {
		perRow = min(len(panels), 3)
		if len(panels) == 4 {
			perRow = 2
		}
	}
	width := (innerWidth - panelGap*vg.Length(perRow-1)) / vg.Length(perRow)
	if c.Across {
		height = min(width, 600/vg.Length(len(panels)), 330)
		height = max(height, 170)
	}
	// All panels start their data equally far in, so that their axes line up.
	var indent vg.Length
	for row := range slices.Chunk(panels, perRow) {
		var drawn []*drawnPanel
		var tallest vg.Length
		for _, p := range row {
			d := layOutPanel(p, width, height)
			indent = max(indent, d.indent(draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: width, Y: height}}}))
			drawn, tallest = append(drawn, d), max(tallest, d.height)
		}
		bands = append(bands, band{height: panelGap - 4}, band{tallest, func(c draw.Canvas) {
			for _, d := range drawn {
				c.Max.X = c.Min.X + width
				d.draw(c, indent)
				c.Min.X = c.Max.X + panelGap
			}
		}})
	}
	return bands
}
