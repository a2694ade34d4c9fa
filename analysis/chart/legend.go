package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/ulplab/ulplab/internal/words"
)

const keyWidth = 22 // units

// legendBands sets the legend above the panels, where it cannot hide data.
func (l *look) legendBands(panels []Panel) (bands []band) {
	textStart, gap := (keyWidth+5)*l.unit, 12*l.unit
	style := aligned(l.text(ink), text.XLeft, text.YCenter)
	x := l.innerWidth()
	for i, name := range l.legend {
		label := fit(style, name, l.innerWidth()-textStart)
		width := textStart + style.Width(label)
		if x+width > l.innerWidth() {
			bands, x = append(bands, band{l.lineHeight() + l.unit, func(draw.Canvas) {}}), 0
		}
		row, left := &bands[len(bands)-1], x
		earlier := row.draw
		row.draw = func(c draw.Canvas) {
			earlier(c)
			c.Min.X += left
			c.Max.X = c.Min.X + keyWidth*l.unit
			l.group(part{name, i, true}, func() {
				c.SetColor(paper) // so that all of the entry can be clicked
				c.Fill(vg.Rectangle{Min: c.Min, Max: vg.Point{X: c.Min.X + width, Y: c.Max.Y}}.Path())
				l.keyOf(name, panels).Thumbnail(&c)
				c.FillText(style, vg.Point{X: c.Min.X + textStart, Y: c.Center().Y}, label)
			})
		}
		x += width + gap
	}
	return bands
}

// key is the sample for an entry of the legend: a series of each style that has its name.
type key struct {
	*look
	series []Series
}

func (l *look) keyOf(name string, panels []Panel) key {
	k := key{look: l}
	for _, p := range panels {
		for _, s := range p.Series {
			if s.Name == name && !slices.ContainsFunc(k.series, func(other Series) bool { return other.Style == s.Style }) {
				k.series = append(k.series, s)
			}
		}
	}
	return k
}

// Thumbnail implements [plot.Thumbnailer].
func (k key) Thumbnail(c *draw.Canvas) {
	for _, s := range k.series {
		sample := Series{Name: s.Name, Style: s.Style, Colour: s.Colour, Dash: s.Dash, X: Values{0, 1}, Y: Values{0, 0}}
		switch s.Style {
		case Dots, Rings:
			sample.X = Values{0.5}
		case Boxes:
			sample.X, sample.Y, sample.X2, sample.Y2 = Values{0.2}, Values{-4}, Values{0.8}, Values{4}
		case Band:
			sample.Y, sample.Y2 = Values{-4, -4}, Values{4, 4}
		case Links:
			sample.X, sample.Y, sample.X2, sample.Y2 = Values{0.5}, Values{-5}, Values{0.5}, Values{5}
		}
		pen{look: k.look, Canvas: *c, locate: func(x, y float64) (vg.Point, bool) {
			return vg.Point{X: c.X(x), Y: c.Center().Y + vg.Length(y)*k.unit}, finite(x) && finite(y)
		}}.draw(sample)
	}
}

// heatScale is the colours of all cells of a chart.
type heatScale struct {
	name   string
	axis   Axis
	values span
	labels map[float64]string // of the cells, by value, so that the ends of the ramp are written as those are
}

func newHeatScale(c Chart) heatScale {
	h := heatScale{values: emptySpan, labels: map[float64]string{}}
	for _, z := range c.Heat {
		h.values.add(z)
	}
	for _, p := range c.Panels {
		for _, s := range p.Series {
			if s.Style != Cells {
				continue
			}
			h.name = cmp.Or(h.name, s.Name)
			for i, z := range s.Z {
				h.values.add(z)
				if finite(z) && s.label(i) != "" {
					h.labels[z] = s.label(i)
				}
			}
		}
	}
	h.axis.Log = h.values.lo > 0 && h.values.hi > 100*h.values.lo
	return h
}

func (h heatScale) label(z float64) string { return drawable(cmp.Or(h.labels[z], words.Number(z))) }

// place returns where a value lies on the ramp, from 0 to 1.
func (h heatScale) place(z float64) float64 {
	lo, hi := h.axis.place(h.values.lo), h.axis.place(h.values.hi)
	if lo == hi {
		return h.axis.place(z) - lo + 0.5
	}
	return (h.axis.place(z) - lo) / (hi - lo)
}

// heatBands draws the ramp between its least and its greatest value.
func (l *look) heatBands() []band {
	const steps, rampWidth = 24, 70
	if l.heat.values == emptySpan {
		return nil
	}
	style := aligned(l.text(ink), text.XLeft, text.YCenter)
	lo, hi := l.heat.label(l.heat.values.lo), l.heat.label(l.heat.values.hi)+" ("+l.heat.name
	if l.heat.axis.Log {
		hi += ", on a log scale"
	}
	hi += ")"
	return []band{{l.lineHeight() + l.unit, func(c draw.Canvas) {
		at := vg.Point{X: c.Min.X, Y: c.Center().Y}
		c.FillText(style, at, lo)
		at.X += style.Width(lo) + 4*l.unit
		end := at.X + rampWidth*l.unit
		for i := range steps { // each step runs on under the next, so that no seam shows
			c.SetColor(heat(float64(i) / (steps - 1)))
			from := vg.Point{X: at.X + (end-at.X)*vg.Length(i)/steps, Y: at.Y - 4*l.unit}
			c.Fill(vg.Rectangle{Min: from, Max: vg.Point{X: end, Y: at.Y + 4*l.unit}}.Path())
		}
		at.X = end + 4*l.unit
		c.FillText(style, at, fit(style, hi, c.Max.X-at.X))
	}}}
}
