package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A locator maps a pair of values to a point, if the axes have one for it.
type locator func(x, y float64) (vg.Point, bool)

func (s Series) draw(c draw.Canvas, locate locator, extraWidth vg.Length) {
	if s.Style == Band {
		s.drawBand(c, locate)
		return
	}
	var run []vg.Point // of a line, since its last gap
	for i := range s.X {
		from, ok := locate(s.X[i], s.Y.at(i))
		to, spans := locate(s.X2.at(i), s.Y2.at(i))
		switch {
		case !ok:
			s.drawRun(c, run, extraWidth)
			run = nil
		case s.Style == Dots || s.Style == Rings:
			s.drawPoint(c, from)
		case s.Style == Boxes && spans:
			s.drawBox(c, from, to)
		case s.Style == Links && spans:
			c.StrokeLines(draw.LineStyle{Color: s.Colour.rgb(), Width: 0.6}, []vg.Point{from, to})
		case s.Style != Boxes && s.Style != Links:
			run = append(run, from)
		}
	}
	s.drawRun(c, run, extraWidth)
}

func (s Series) drawRun(c draw.Canvas, run []vg.Point, extraWidth vg.Length) {
	style := draw.LineStyle{Color: s.Colour.rgb(), Width: 1.4 + extraWidth}
	if s.Style == Dashed {
		style.Width, style.Dashes = 1.2, []vg.Length{5, 3}
	}
	if len(run) == 1 {
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: style.Color, Radius: 1.5, Shape: draw.CircleGlyph{}}, run[0])
	} else if len(run) > 1 {
		c.StrokeLines(style, run)
	}
}

func (s Series) drawBand(c draw.Canvas, locate locator) {
	rgb := s.Colour.rgb()
	var lower, upper []vg.Point
	for i := 0; i <= len(s.X); i++ {
		from, hasLower := locate(s.X.at(i), s.Y.at(i))
		to, hasUpper := locate(s.X.at(i), s.Y2.at(i))
		if !hasLower {
			from = vg.Point{X: to.X, Y: c.Min.Y} // zero, on a log axis
		}
		if hasUpper {
			lower, upper = append(lower, from), append(upper, to)
			continue
		}
		slices.Reverse(upper)
		c.FillPolygon(color.NRGBA{rgb.R, rgb.G, rgb.B, 0x38}, append(lower, upper...))
		lower, upper = nil, nil
	}
}

func (s Series) drawPoint(c draw.Canvas, at vg.Point) {
	style := draw.GlyphStyle{Color: s.Colour.rgb(), Radius: 3, Shape: draw.CircleGlyph{}}
	if len(s.X) > 60 {
		style.Radius = 1.4
	}
	if s.Style == Rings {
		style.Radius += 1.2
		var ring vg.Path
		ring.Move(at.Add(vg.Point{X: style.Radius}))
		ring.Arc(at, style.Radius, 0, 2*math.Pi)
		c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: style.Radius / 3.5})
		c.Stroke(ring)
		return
	}
	c.DrawGlyphNoClip(style, at)
}

func (s Series) drawBox(c draw.Canvas, from, to vg.Point) {
	const leastWidth = 1.2
	box := vg.Rectangle{Min: vg.Point{X: min(from.X, to.X), Y: min(from.Y, to.Y)}, Max: vg.Point{X: max(from.X, to.X), Y: max(from.Y, to.Y)}}
	if box.Size().X > 5 {
		box.Min.X, box.Max.X = box.Min.X+0.5, box.Max.X-0.5
	}
	box.Max.X = max(box.Max.X, box.Min.X+leastWidth)
	box.Max.Y = max(box.Max.Y, box.Min.Y+leastWidth)
	c.SetColor(s.Colour.rgb())
	c.Fill(box.Path())
	style := aligned(textStyle(10, s.Colour.against()), text.XCenter, text.YCenter)
	if s.Text != "" && style.Width(drawable(s.Text))+4 < box.Size().X && box.Size().Y > 11 {
		c.FillText(style, box.Min.Add(box.Max).Scale(0.5), drawable(s.Text))
	}
}

// hiddenBy reports whether line s runs exactly under other for much of its way.
func (s Series) hiddenBy(other Series) bool {
	isLine := func(s Series) bool { return s.Style == "" || s.Style == Line }
	shared := 0
	for i := range s.X {
		if s.X[i] == other.X.at(i) && s.Y.at(i) == other.Y.at(i) {
			shared++
		}
	}
	return isLine(s) && isLine(other) && 3*shared > len(s.X)
}

// drawKey draws the series' sample for the legend, around a point.
func (s Series) drawKey(c draw.Canvas, at vg.Point) {
	key := Series{Style: s.Style, Colour: s.Colour, X: Values{-8, 8}, Y: Values{0, 0}}
	switch s.Style {
	case Dots, Rings:
		key.X = Values{0}
	case Boxes:
		key.X, key.Y, key.X2, key.Y2 = Values{-7}, Values{-4}, Values{7}, Values{4}
	case Band:
		key.Y, key.Y2 = Values{-4, -4}, Values{4, 4}
	case Links:
		key.X2, key.Y2 = Values{8}, Values{0}
	}
	key.draw(c, func(x, y float64) (vg.Point, bool) {
		return at.Add(vg.Point{X: vg.Length(x), Y: vg.Length(y)}), finite(x) && finite(y)
	}, 0)
}
