package chart

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func tickStyle() text.Style { return textStyle(9.5, muted) }
func markStyle() text.Style { return textStyle(9.5, ink) }

// drawnPanel is a Panel laid out for a width. It is its plot's only plotter.
type drawnPanel struct {
	Panel
	plot     *plot.Plot // nil if there is only a message
	markRows []int      // by mark: the line above the panel that its label is on
	header   vg.Length  // the height of the title and those lines
	height   vg.Length
}

func layOutPanel(p Panel, width, height vg.Length) *drawnPanel {
	d := &drawnPanel{Panel: p, height: 64}
	if p.Title != "" {
		d.header = lineHeight + 3
	}
	x, y := p.dataSpans()
	if p.Message != "" || x == emptySpan {
		d.Message = cmp.Or(p.Message, "There is no data to draw.")
		d.height += d.header
		return d
	}
	d.Marks = slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return !finite(p.X.place(m.X)) })
	slices.SortStableFunc(d.Marks, func(a, b Mark) int { return cmp.Compare(a.X, b.X) })
	for _, m := range d.Marks {
		x.add(p.X.place(m.X))
	}
	if n := len(p.Y.Names); n > 0 {
		height = max(min(vg.Length(n)*19, 480), vg.Length(n)*14) + 36
	}
	if p.X.TickSeconds > 0 {
		height += lineHeight
	}
	pointsAtEdges := slices.ContainsFunc(p.Series, func(s Series) bool { return s.Style == Dots || s.Style == Rings })
	d.plot = plot.New()
	d.plot.BackgroundColor = nil
	setAxis(&d.plot.X, p.X, p.X.extent(x, pointsAtEdges), max(float64(width)/80, 4.5), width/vg.Length(len(p.X.Names)+1), width)
	setAxis(&d.plot.Y, p.Y, p.Y.extent(y, true), float64(height)/28, width/3, height)
	d.plot.Y.Label.Padding = 6
	d.plot.Add(d)
	d.stackMarks(width)
	d.height = d.header + height
	return d
}

func (p Panel) dataSpans() (x, y span) {
	x, y = emptySpan, emptySpan
	add := func(vx, vy float64) {
		vx, vy = p.X.place(vx), p.Y.place(vy)
		if finite(vx) && finite(vy) {
			x.add(vx)
			y.add(vy)
		}
	}
	for _, s := range p.Series {
		for i := range s.X {
			add(s.X[i], s.Y.at(i))
			add(s.X2.at(i), s.Y2.at(i))
			if s.Style == Band {
				add(s.X[i], s.Y2.at(i))
			}
		}
	}
	return x, y
}

func setAxis(to *plot.Axis, a Axis, s span, ticks float64, nameRoom, labelRoom vg.Length) {
	to.Min, to.Max, to.Padding = s.lo, s.hi, 0
	to.LineStyle, to.Tick.LineStyle, to.Tick.Length = axisLine, axisLine, 3
	to.Tick.Marker = a.ticks(s, ticks, nameRoom)
	to.Tick.Label = aligned(tickStyle(), to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Label.TextStyle = aligned(textStyle(10, ink), text.XCenter, text.YBottom)
	to.Label.Text, to.Label.Padding = fit(to.Label.TextStyle, a.Label, labelRoom), 3
	if len(a.Names) > 0 {
		to.LineStyle.Color, to.Tick.LineStyle.Color = color.White, color.White
	}
}

// stackMarks gives labels that would collide a line each. Those further right
// go lower, so that no mark's line crosses the label of another.
func (d *drawnPanel) stackMarks(width vg.Length) {
	area := d.plot.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: width, Y: width}}})
	d.markRows = make([]int, len(d.Marks))
	rows := min(len(d.Marks), 1)
	for i := len(d.Marks) - 2; i >= 0; i-- {
		_, _, right := d.markLabel(area, i)
		for j := i + 1; j < len(d.Marks); j++ {
			if _, left, _ := d.markLabel(area, j); right+12 > left {
				d.markRows[i] = max(d.markRows[i], d.markRows[j]+1)
			}
		}
		rows = max(rows, d.markRows[i]+1)
	}
	d.header += vg.Length(rows) * lineHeight
}

// markLabel returns a mark's label and its two ends. It stands to the right of
// the line where there is room.
func (d *drawnPanel) markLabel(area draw.Canvas, i int) (label string, left, right vg.Length) {
	label = fit(markStyle(), d.Marks[i].Label, area.Size().X/2)
	x, width := area.X(d.plot.X.Norm(d.X.place(d.Marks[i].X))), markStyle().Width(label)
	if x+4+width > area.Max.X {
		return label, x - 4 - width, x - 4
	}
	return label, x + 4, x + 4 + width
}

// indent returns how far from the left edge the data starts.
func (d *drawnPanel) indent(c draw.Canvas) vg.Length {
	if d.plot == nil {
		return 0
	}
	return d.plot.DataCanvas(c).Min.X - c.Min.X
}

func (d *drawnPanel) draw(c draw.Canvas, indent vg.Length) {
	style := aligned(boldStyle(10.5), text.XLeft, text.YTop)
	c.FillText(style, vg.Point{X: c.Min.X + indent, Y: c.Max.Y}, fit(style, d.Title, c.Size().X-indent))
	c.Max.Y -= d.header
	if d.plot != nil {
		c.Min.X += indent - d.indent(c)
		d.plot.Draw(c)
		return
	}
	c.SetColor(color.Gray{0xF4})
	c.Fill(c.Rectangle.Path())
	style = aligned(textStyle(11, muted), text.XCenter, text.YCenter)
	lines := wrap(style, d.Message, c.Size().X-2*margin)
	for i, line := range lines {
		c.FillText(style, c.Center().Add(vg.Point{Y: lineHeight * (vg.Length(len(lines)-1)/2 - vg.Length(i))}), line)
	}
}

// Plot implements [plot.Plotter].
func (d *drawnPanel) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	if len(d.Y.Names) == 0 {
		for _, t := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
			if t.Value > p.Y.Min {
				c.StrokeLine2(gridLine, c.Min.X, toY(t.Value), c.Max.X, toY(t.Value))
			}
		}
	}
	// A line that a later one would hide is drawn wider than that one.
	extraWidth := make([]vg.Length, len(d.Series))
	for i, s := range slices.Backward(d.Series) {
		for j := i + 1; j < len(d.Series); j++ {
			if s.hiddenBy(d.Series[j]) {
				extraWidth[i] = min(max(extraWidth[i], extraWidth[j]+1.5), 3)
			}
		}
	}
	for i, s := range d.Series {
		s.draw(c, func(x, y float64) (vg.Point, bool) {
			x, y = d.X.place(x), d.Y.place(y)
			inside := p.X.Min <= x && x <= p.X.Max && p.Y.Min <= y && y <= p.Y.Max
			return vg.Point{X: toX(x), Y: toY(y)}, inside
		}, extraWidth[i])
	}
	for i, m := range d.Marks {
		x, top := toX(d.X.place(m.X)), c.Max.Y+vg.Length(d.markRows[i]+1)*lineHeight-2
		label, left, _ := d.markLabel(c, i)
		c.StrokeLine2(markLine, x, c.Min.Y, x, top)
		c.FillText(aligned(markStyle(), text.XLeft, text.YTop), vg.Point{X: left, Y: top}, label)
	}
}
