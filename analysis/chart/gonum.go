package chart

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
)

// Plot returns a chart of one panel as a gonum plot, with its title and legend. Its axes
// are in the data's own values, so other plotters can be added to it.
func (c Chart) Plot() (*plot.Plot, error) {
	if len(c.Panels) != 1 {
		return nil, fmt.Errorf("a gonum plot is one panel, but the chart has %d; Plots gives one for each", len(c.Panels))
	}
	plots, err := c.Plots()
	if err != nil {
		return nil, err
	}
	return plots[0], nil
}

// Plots is [Chart.Plot] for each panel. One that has only a message is an error.
func (c Chart) Plots() ([]*plot.Plot, error) {
	err := c.validate()
	if err != nil {
		return nil, err
	}
	var plots []*plot.Plot
	l := newLook(c)
	_, width, height := l.grid(c)
	for _, panel := range c.Panels {
		d := l.layOutPanel(panel, width, height, 0)
		if d.plot == nil {
			return nil, errors.New(d.Message)
		}
		d.export(cmp.Or(panel.Title, c.Title))
		plots = append(plots, d.plot)
	}
	return plots, nil
}

func (d *drawnPanel) export(title string) {
	p := d.plot
	d.exported, p.BackgroundColor = true, color.White
	p.Title.TextStyle, p.Title.Padding = aligned(d.text(ink), text.XCenter, text.YTop), 6*d.unit // gonum's PDF canvas has no bold
	p.Title.Text = strings.Join(wrap(p.Title.TextStyle, title, 400*d.unit), "\n")
	d.X.export(&p.X)
	d.Y.export(&p.Y)
	p.Legend.TextStyle = d.text(ink)
	for _, name := range d.legend {
		key := d.keyOf(name, []Panel{d.Panel})
		if len(key.series) > 0 {
			p.Legend.Add(drawable(name), key)
		}
	}
}

// export turns an axis of places into one of values.
func (a Axis) export(to *plot.Axis) {
	const ticks = 7
	to.Min, to.Max = a.value(to.Min), a.value(to.Max)
	if a.Log {
		to.Scale = logScale{}
	}
	to.Tick.Marker = plot.TickerFunc(func(lo, hi float64) []plot.Tick {
		marks := a.ticks(span{a.place(lo), a.place(hi)}, ticks)
		for i := range marks {
			marks[i].Value = a.value(marks[i].Value)
		}
		return marks
	})
}

// logScale is gonum's, but puts a value that is not positive off the axis, where that panics.
type logScale struct{}

// Normalize implements [plot.Normalizer].
func (logScale) Normalize(lo, hi, x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	if lo <= 0 {
		lo = hi * 1e-20
	}
	if x <= 0 || hi <= 0 {
		return -1
	}
	return (math.Log(x) - math.Log(lo)) / (math.Log(hi) - math.Log(lo))
}
