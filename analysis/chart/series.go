package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pen draws series within its canvas, and nothing outside it.
type pen struct {
	*look
	draw.Canvas
	// locate maps a pair of values to a point, if the axes have a place for them.
	locate     func(x, y float64) (vg.Point, bool)
	extraWidth vg.Length
}

func (s Series) isLine() bool { return s.Style == "" || s.Style == Line }

func (p pen) draw(s Series) {
	switch s.Style {
	case Band:
		p.drawBand(s)
	case Dots, Rings:
		p.drawPoints(s)
	case Boxes, Cells, Links:
		p.drawSpans(s)
	default:
		p.drawLine(s)
	}
}

func (p pen) drawLine(s Series) {
	style := p.line(s.Colour.value(), 1.4+p.extraWidth, dashPatterns[cmp.Or(s.Dash, p.dashes[s.Name])]...)
	if s.Style == Dashed {
		style = p.line(s.Colour.value(), 1, 5, 3)
	}
	var run []vg.Point // since the last gap
	for i := 0; i <= len(s.X); i++ {
		at, ok := p.locate(s.X.at(i), s.Y.at(i))
		if ok && s.Steps && len(run) > 0 {
			run = append(run, vg.Point{X: at.X, Y: run[len(run)-1].Y})
		}
		if ok {
			run = append(run, at)
			continue
		}
		if len(run) == 1 {
			p.DrawGlyph(draw.GlyphStyle{Color: style.Color, Radius: 1.5 * p.unit, Shape: draw.CircleGlyph{}}, run[0])
		}
		if len(run) > 1 {
			p.StrokeLines(style, p.clipped(thinned(run))...)
		}
		run = nil
	}
}

func (p pen) clipped(run []vg.Point) [][]vg.Point {
	if slices.ContainsFunc(run, func(at vg.Point) bool { return !p.Contains(at) }) {
		return p.ClipLinesXY(run)
	}
	return [][]vg.Point{run}
}

// thinned keeps the lowest and the highest of the points that follow each other within half a point across.
func thinned(run []vg.Point) (kept []vg.Point) {
	const across, crowd = 0.5, 4
	for len(run) > 0 {
		n, low, high := 1, 0, 0
		for ; n < len(run) && math.Abs(float64(run[n].X-run[0].X)) < across; n++ {
			if run[n].Y < run[low].Y {
				low = n
			}
			if run[n].Y > run[high].Y {
				high = n
			}
		}
		if n > crowd {
			kept = append(kept, run[0], run[min(low, high)], run[max(low, high)], run[n-1])
		} else {
			kept = append(kept, run[:n]...)
		}
		run = run[n:]
	}
	return kept
}

func (p pen) drawBand(s Series) {
	var lower, upper []vg.Point
	for i := 0; i <= len(s.X); i++ {
		from, hasLower := p.locate(s.X.at(i), s.Y.at(i))
		to, hasUpper := p.locate(s.X.at(i), s.Y2.at(i))
		if !hasLower {
			from = vg.Point{X: to.X, Y: p.Min.Y} // zero, on a log axis
		}
		if hasLower && math.IsInf(s.Y2.at(i), 1) {
			to, hasUpper = vg.Point{X: from.X, Y: p.Max.Y}, true
		}
		if hasUpper {
			lower, upper = append(lower, from), append(upper, to)
			continue
		}
		slices.Reverse(upper)
		p.FillPolygon(pale(s.Colour.value()), p.ClipPolygonXY(append(lower, upper...)))
		lower, upper = nil, nil
	}
}

func (p pen) drawPoints(s Series) {
	const many = 60
	radius := 3 * p.unit
	if len(s.X) > many {
		radius = 1.4 * p.unit
	}
	for i := range s.X {
		at, ok := p.locate(s.X[i], s.Y.at(i))
		switch {
		case !ok || !p.Contains(at):
		case s.Style == Dots:
			p.DrawGlyphNoClip(draw.GlyphStyle{Color: s.Colour.value(), Radius: radius, Shape: draw.CircleGlyph{}}, at)
		default:
			outer := radius + 1.2*p.unit
			var ring vg.Path
			ring.Move(at.Add(vg.Point{X: outer}))
			ring.Arc(at, outer, 0, 2*math.Pi)
			p.SetLineStyle(draw.LineStyle{Color: s.Colour.value(), Width: outer / 3.5})
			p.Stroke(ring)
		}
	}
}

func (p pen) drawSpans(s Series) {
	for i := range s.X {
		from, hasStart := p.locate(s.X[i], s.Y.at(i))
		to, hasEnd := p.locate(s.X2.at(i), s.Y2.at(i))
		switch {
		case !hasStart || !hasEnd:
		case s.Style == Links:
			p.StrokeLines(p.line(s.Colour.value(), 0.8), p.clipped([]vg.Point{from, to})...)
		case s.Style == Boxes:
			p.drawBox(from, to, s.Colour.value(), s.Text)
		default:
			p.drawBox(from, to, heat(p.heat.place(s.Z.at(i))), s.label(i))
		}
	}
}

func (s Series) label(i int) string {
	if i < len(s.Labels) {
		return s.Labels[i]
	}
	return ""
}

func (p pen) drawBox(from, to vg.Point, fill color.Color, label string) {
	const leastSize = 1.2
	box := vg.Rectangle{
		Min: vg.Point{X: max(min(from.X, to.X), p.Min.X), Y: max(min(from.Y, to.Y), p.Min.Y)},
		Max: vg.Point{X: min(max(from.X, to.X), p.Max.X), Y: min(max(from.Y, to.Y), p.Max.Y)},
	}
	if box.Size().X < -1e-6 || box.Size().Y < -1e-6 {
		return
	}
	if box.Size().X > 5*p.unit {
		box.Min.X, box.Max.X = box.Min.X+p.unit/2, box.Max.X-p.unit/2
	}
	box.Max.X = max(box.Max.X, box.Min.X+leastSize*p.unit)
	box.Max.Y = max(box.Max.Y, box.Min.Y+leastSize*p.unit)
	p.SetColor(fill)
	p.Fill(box.Path())
	if label == "" {
		return
	}
	style, label := aligned(p.text(against(fill)), text.XCenter, text.YCenter), drawable(label)
	if style.Width(label)+3*p.unit < box.Size().X && box.Size().Y > 11*p.unit {
		p.FillText(style, box.Min.Add(box.Max).Scale(0.5), label)
	}
}

// extraWidths makes a line that a later one would hide wider than that one.
func extraWidths(series []Series) []vg.Length {
	extra := make([]vg.Length, len(series))
	for i, s := range slices.Backward(series) {
		for j := i + 1; j < len(series); j++ {
			if s.hiddenBy(series[j]) {
				extra[i] = min(max(extra[i], extra[j]+1), 2)
			}
		}
	}
	return extra
}

// hiddenBy reports whether line s runs exactly under other for much of its way.
func (s Series) hiddenBy(other Series) bool {
	if !s.isLine() || !other.isLine() {
		return false
	}
	shared := 0
	for i := range s.X {
		if s.X[i] == other.X.at(i) && s.Y.at(i) == other.Y.at(i) {
			shared++
		}
	}
	return 3*shared > len(s.X)
}
