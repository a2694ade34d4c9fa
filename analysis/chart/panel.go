package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawnPanel is a Panel laid out for a width. It is its plot's only plotter.
type drawnPanel struct {
	Panel
	*look
	plot     *plot.Plot // nil if there is only a message
	title    []string
	markRows []int     // by mark: the line above the panel that its label is on
	header   vg.Length // the height of the title and those lines
	height   vg.Length
	area     vg.Rectangle // of the data, once it is drawn
	// exported means that the plot is the user's: its axes are in the data's own
	// values and not in places, and there is no room above it.
	exported bool
}

// layOutPanel makes the axes as high as is usual, and then taller by some length.
func (l *look) layOutPanel(p Panel, width, height, taller vg.Length) *drawnPanel {
	d := &drawnPanel{Panel: p, look: l, title: wrapWithin(l.bold(10), p.Title, width-4*l.lineHeight(), 3)}
	if len(d.title) > 0 {
		d.header = vg.Length(len(d.title))*l.lineHeight() + 2*l.unit
	}
	x, y := p.dataSpans()
	if p.Message != "" || x == emptySpan {
		d.Message = cmp.Or(p.Message, "There is no data to draw.")
		d.height = d.header + max(vg.Length(len(d.messageLines(width))+3)*l.lineHeight()+taller, l.lineHeight())
		return d
	}
	d.Marks = slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return !p.X.limits().has(p.X.place(m.X)) })
	slices.SortStableFunc(d.Marks, func(a, b Mark) int { return cmp.Compare(a.X, b.X) })
	for _, m := range d.Marks {
		x.add(p.X.place(m.X))
	}
	names := vg.Length(len(p.Y.Names))
	if names > 0 && !p.has(Cells) {
		height = (max(min(names*19, 480), names*14) + 36) * l.unit
	}
	if p.X.TickSeconds > 0 {
		height += l.lineHeight()
	}
	height += taller
	d.plot = plot.New()
	d.plot.BackgroundColor = nil
	d.plot.Add(d)
	d.setY(p.Y.extent(y, !p.has(Cells)), width, height)
	length := width - d.indent(canvasOf(width, height))
	d.setX(d.withRoomForNudges(p.X.extent(x, p.has(Dots) || p.has(Rings)), length), length)
	d.stackMarks(width)
	d.height = d.header + height
	return d
}

// withRoomForNudges widens the range of a horizontal axis of some length, so that no series is nudged off it.
func (d *drawnPanel) withRoomForNudges(s span, length vg.Length) span {
	const mostShare = 0.3
	furthest := 0.0
	for _, series := range d.Series {
		furthest = max(furthest, math.Abs(series.Nudge))
	}
	share := min(furthest*float64(d.unit/length), mostShare)
	room := (s.hi - s.lo) * share / (1 - 2*share)
	return span{s.lo - room, s.hi + room}
}

func (p Panel) has(style Style) bool {
	return slices.ContainsFunc(p.Series, func(s Series) bool { return s.Style == style })
}

// dataSpans returns the places that the data covers. For y that is only the data within the limits of x, if there is any.
func (p Panel) dataSpans() (x, y span) {
	x, y = emptySpan, emptySpan
	limits, within := p.X.limits(), emptySpan
	add := func(vx, vy float64) {
		vx, vy = p.X.place(vx), p.Y.place(vy)
		if finite(vx) && finite(vy) {
			x.add(vx)
			y.add(vy)
		}
		if limits.has(vx) {
			within.add(vy)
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
	if within != emptySpan {
		y = within
	}
	return x, y
}

func (d *drawnPanel) setY(s span, width, height vg.Length) {
	d.setAxis(&d.plot.Y, d.Y, s, height-2*d.lineHeight())
	d.plot.Y.Label.Padding = 5 * d.unit
	ticks := d.Y.ticks(s, max(float64(height/(28*d.unit)), 2))
	if len(d.Y.Ticks) > 0 {
		ticks = spaced(ticks, s, height-3*d.lineHeight(), func(string) vg.Length { return 10 * d.unit })
	}
	d.plot.Y.Tick.Marker = d.fitted(ticks, d.Y, width/2.5)
}

func (d *drawnPanel) setX(s span, length vg.Length) {
	d.setAxis(&d.plot.X, d.X, s, length)
	if d.X.Log {
		d.plot.X.Tick.Label.YAlign -= 0.2 // or an exponent would touch the axis
	}
	about := max(float64(length/(70*d.unit)), 5)
	ticks := d.X.ticks(s, about)
	if len(d.X.Names) > 0 {
		d.plot.X.Tick.Marker = d.fitted(ticks, d.X, length/vg.Length(len(ticks))-2*d.unit)
		return
	}
	width := func(label string) vg.Length { return d.tickText().Width(label) + 5*d.unit }
	for ; about > 1 && len(d.X.Ticks) == 0 && len(spaced(ticks, s, length, width)) < len(ticks); about *= 0.8 {
		ticks = d.X.ticks(s, about)
	}
	d.plot.X.Tick.Marker = plot.ConstantTicks(spaced(ticks, s, length, width))
}

// fitted shortens the labels of an axis of names.
func (d *drawnPanel) fitted(ticks []plot.Tick, a Axis, room vg.Length) plot.ConstantTicks {
	for i := range ticks {
		name := ticks[i].Label
		if len(a.Names) == 0 {
			continue
		}
		ticks[i].Label = fit(d.tickText(), name, room)
		from, to, isRange := strings.Cut(name, "–")
		if isRange && ticks[i].Label != drawable(name) {
			ticks[i].Label = fit(d.tickText(), from+"–", room) + "\n" + fit(d.tickText(), to, room)
		}
	}
	return ticks
}

func (d *drawnPanel) setAxis(to *plot.Axis, a Axis, s span, labelRoom vg.Length) {
	to.Min, to.Max, to.Padding = s.lo, s.hi, 0
	to.LineStyle, to.Tick.LineStyle, to.Tick.Length = d.line(muted, 0.6), d.line(muted, 0.6), 3*d.unit
	to.Tick.Label = aligned(d.tickText(), to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Label.TextStyle = aligned(d.text(ink), text.XCenter, text.YBottom)
	to.Label.Text, to.Label.Padding = strings.Join(wrapWithin(to.Label.TextStyle, a.Label, labelRoom, 3), "\n"), 3*d.unit
	if len(a.Names) > 0 {
		to.LineStyle.Color, to.Tick.LineStyle.Color = color.Transparent, color.Transparent
	}
}

// stackMarks gives labels that would collide a line each. Those further right
// go lower, so that no mark's line crosses the label of another.
func (d *drawnPanel) stackMarks(width vg.Length) {
	area := d.plot.DataCanvas(canvasOf(width, width))
	d.markRows = make([]int, len(d.Marks))
	rows := min(len(d.Marks), 1)
	for i := len(d.Marks) - 2; i >= 0; i-- {
		own := d.markLabel(area, i)
		for j := i + 1; j < len(d.Marks); j++ {
			other := d.markLabel(area, j)
			if max(own.right, own.line)+12*d.unit > min(other.left, other.line) {
				d.markRows[i] = max(d.markRows[i], d.markRows[j]+1)
			}
		}
		rows = max(rows, d.markRows[i]+1)
	}
	d.header += vg.Length(rows) * d.lineHeight()
}

// markLabel is where a mark's label and its line stand.
type markLabel struct {
	text              string
	left, right, line vg.Length
}

// markLabel stands to the right of the line where there is room, or else to its left, or else above it.
func (d *drawnPanel) markLabel(area draw.Canvas, i int) markLabel {
	m := markLabel{text: fit(d.text(ink), d.Marks[i].Label, area.Size().X), line: area.X(d.share(&d.plot.X, d.X, d.Marks[i].X))}
	width, gap := d.text(ink).Width(m.text), 4*d.unit
	switch {
	case m.line+gap+width <= area.Max.X:
		m.left = m.line + gap
	case m.line-gap-width >= area.Min.X:
		m.left = m.line - gap - width
	default:
		m.left = max(min(m.line-width/2, area.Max.X-width), area.Min.X)
	}
	m.right = m.left + width
	return m
}

// share returns how far along an axis a value lies, from 0 to 1 within it, or NaN if nowhere.
func (d *drawnPanel) share(on *plot.Axis, a Axis, v float64) float64 {
	const farOutside = 1e6
	place := a.place(v)
	if d.exported && finite(place) {
		place = v
	}
	return max(min(on.Norm(place), farOutside), -farOutside)
}

// indent returns how far from the left edge the data starts.
func (d *drawnPanel) indent(c draw.Canvas) vg.Length {
	if d.plot == nil {
		return 0
	}
	return d.plot.DataCanvas(c).Min.X - c.Min.X
}

func (d *drawnPanel) messageLines(width vg.Length) []string {
	return wrap(d.text(muted), d.Message, width-2*d.lineHeight())
}

func (d *drawnPanel) draw(c draw.Canvas, indent, header vg.Length) {
	style := aligned(d.bold(10), text.XLeft, text.YTop)
	for i, line := range d.title {
		left := min(c.Min.X+indent, c.Max.X-style.Width(line))
		c.FillText(style, vg.Point{X: left, Y: c.Max.Y - vg.Length(i)*d.lineHeight()}, line)
	}
	c.Max.Y -= header
	if d.plot != nil {
		c.Min.X += indent - d.indent(c)
		d.plot.Draw(c)
		return
	}
	c.SetColor(wash)
	c.Fill(c.Rectangle.Path())
	lines := d.messageLines(c.Size().X)
	for i, line := range lines {
		rise := d.lineHeight() * (vg.Length(len(lines)-1)/2 - vg.Length(i))
		c.FillText(aligned(d.text(muted), text.XCenter, text.YCenter), c.Center().Add(vg.Point{Y: rise}), line)
	}
}

// Plot implements [plot.Plotter].
func (d *drawnPanel) Plot(c draw.Canvas, p *plot.Plot) {
	d.area = c.Rectangle
	for _, t := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		if len(d.Y.Names) == 0 && !d.has(Cells) && p.Y.Min < t.Value && t.Value <= p.Y.Max {
			y := c.Y(p.Y.Norm(t.Value))
			c.StrokeLine2(d.line(faint, 0.6), c.Min.X, y, c.Max.X, y)
		}
	}
	for i, extra := range extraWidths(d.Series) {
		pen := pen{look: d.look, Canvas: c, extraWidth: extra, locate: func(x, y float64) (vg.Point, bool) {
			x, y = d.share(&p.X, d.X, x), d.share(&p.Y, d.Y, y)
			return vg.Point{X: c.X(x) + vg.Length(d.Series[i].Nudge)*d.unit, Y: c.Y(y)}, finite(x) && finite(y)
		}}
		d.group(part{entry: slices.Index(d.legend, d.Series[i].Name)}, func() { pen.draw(d.Series[i]) })
	}
	for i := range d.Marks {
		d.drawMark(c, i)
	}
}

func (d *drawnPanel) drawMark(c draw.Canvas, i int) {
	m, top := d.markLabel(c, i), c.Max.Y+vg.Length(d.markRows[i]+1)*d.lineHeight()-2*d.unit
	if d.exported {
		top -= vg.Length(slices.Max(d.markRows)+1) * d.lineHeight()
	}
	lineTop := top
	if m.left < m.line && m.line < m.right {
		lineTop -= 11 * d.unit
	}
	if c.ContainsX(m.line) {
		c.StrokeLine2(d.line(muted, 0.9, 1.5, 2), m.line, c.Min.Y, m.line, lineTop)
		c.FillText(aligned(d.text(ink), text.XLeft, text.YTop), vg.Point{X: m.left, Y: top}, m.text)
	}
}
