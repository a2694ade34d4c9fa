// Package chart draws comparisons and other results in one look, with
// gonum/plot, as PNG, SVG, PDF or an animated GIF.
//
// A [Chart] is plain data. It can be changed before it is drawn, and stored as
// JSON to be drawn again later. Any numbers are safe in it: those that an axis
// cannot show leave a gap.
//
// Start with a function such as [AbsoluteGrowth], set fields such as Width and
// Title, and call [Chart.Save]. [Chart.Plot] hands a chart to gonum/plot.
package chart

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"github.com/ulplab/ulplab/data"
)

// Chart is a figure of one or more panels, under one title and one legend.
type Chart struct {
	Name     string  `json:"name"`  // for its file
	Title    string  `json:"title"` // states the finding
	Subtitle string  `json:"subtitle,omitempty"`
	Panels   []Panel `json:"panels"`
	Across   bool    `json:"across,omitempty"` // panels stand side by side, up to three a row
	// Frames are further pictures, one after another. A GIF plays them, and a report
	// puts them under a slider.
	Frames []Frame `json:"frames,omitempty"`
	// Heat has values that the colours of Cells take in, so that all frames can have one scale.
	Heat Values `json:"heat,omitempty"`
	// Clock says what the ticks of the frames stand for.
	Clock data.Clock `json:"clock,omitzero"`

	Width  Length `json:"width,omitempty"`  // 0 is 640 points
	Height Length `json:"height,omitempty"` // 0 is what the panels need
	// FontSize is that of all text but the title and exponents, in points at any width. 0 is 10.
	FontSize float64 `json:"font_size,omitempty"`
	// DPI is the resolution of a PNG or a GIF. 0 makes a PNG 1440 pixels wide, and a GIF 800.
	DPI int `json:"dpi,omitempty"`
}

// Frame is a chart at one tick.
type Frame struct {
	Tick   int64   `json:"tick"`
	Title  string  `json:"title,omitempty"` // "" keeps the chart's
	Panels []Panel `json:"panels"`
}

// Ticks returns the tick of each frame.
func (c Chart) Ticks() (ticks []int64) {
	for _, f := range c.Frames {
		ticks = append(ticks, f.Tick)
	}
	return ticks
}

// At returns the chart as it is in its first frame from a tick on, or as a whole if it has none.
func (c Chart) At(tick int64) Chart {
	for _, f := range c.Frames {
		if f.Tick >= tick {
			return c.at(f)
		}
	}
	return c
}

// at returns the chart as it is in a frame.
func (c Chart) at(f Frame) Chart {
	c.Title, c.Panels, c.Frames = cmp.Or(f.Title, c.Title), f.Panels, nil
	return c
}

// Legend returns the names in the legend, in its order.
func (c Chart) Legend() []string { return newLook(c).legend }

// EachPanel calls change for every panel, those of the frames too.
func (c *Chart) EachPanel(change func(*Panel)) {
	for _, f := range append([]Frame{{Panels: c.Panels}}, c.Frames...) {
		for i := range f.Panels {
			change(&f.Panels[i])
		}
	}
}

// Panel is one pair of axes.
type Panel struct {
	Title  string   `json:"title,omitempty"`
	X      Axis     `json:"x"`
	Y      Axis     `json:"y"`
	Series []Series `json:"series,omitempty"`
	Marks  []Mark   `json:"marks,omitempty"`
	// Message stands in place of the axes where there is nothing to draw.
	Message string `json:"message,omitempty"`
}

// Axis is a scale that grows to fit its data.
type Axis struct {
	Label   string `json:"label,omitempty"` // with the unit
	Log     bool   `json:"log,omitempty"`
	Whole   bool   `json:"whole,omitempty"`   // it counts, so it has no fractions
	Include Values `json:"include,omitempty"` // values to show even if no data reaches them
	// Limits are the least and the greatest value to show. NaN leaves that end to the data.
	Limits Values `json:"limits,omitempty"`
	Ticks  Values `json:"ticks,omitempty"` // the values to label, in place of round ones
	// Names labels the positions 0, 1, 2, … in place of numbers.
	Names []string `json:"names,omitempty"`
	// TickSeconds, on an axis of ticks, adds the time under each number.
	TickSeconds float64 `json:"tick_seconds,omitempty"`
	TimeUnit    string  `json:"time_unit,omitempty"` // of TickSeconds; "" is the second
}

// Series is a set of points drawn alike. One with a name is in the legend, where
// those of the same name share an entry.
type Series struct {
	Name   string `json:"name,omitempty"`
	Style  Style  `json:"style"`
	Colour Colour `json:"colour"`
	X      Values `json:"x"`
	Y      Values `json:"y"`
	X2     Values `json:"x2,omitempty"`
	Y2     Values `json:"y2,omitempty"`
	Text   string `json:"text,omitempty"` // written in each of the Boxes that has room
	Dash   Dash   `json:"dash,omitempty"`
	// Steps keeps a line level until its next point, where it jumps.
	Steps bool `json:"steps,omitempty"`
	// Z colours each of the Cells, and Labels are written in them. A cell with no finite value is grey.
	Z      Values   `json:"z,omitempty"`
	Labels []string `json:"labels,omitempty"`
	// Covers, if set, has what each of the Boxes or Cells stands for, where that is not its edges. A reader
	// who points at one, or takes the data, gets those values.
	Covers []Cover `json:"covers,omitempty"`
	// Nudge draws the series to the right of its place, by so many tenths of the font size, to keep it off others that have the same values.
	Nudge float64 `json:"nudge,omitempty"`
}

// Style is how a series is drawn.
type Style string

// The styles.
const (
	Line   Style = "line"
	Dashed Style = "dashed"
	Dots   Style = "dots"
	Rings  Style = "rings"
	Boxes  Style = "boxes" // from (X, Y) to (X2, Y2)
	Band   Style = "band"  // a pale area from Y to Y2
	Links  Style = "links" // thin lines from (X, Y) to (X2, Y2)
	Cells  Style = "cells" // the boxes of a heat map
)

// Mark is a vertical line, labelled above the panel.
type Mark struct {
	X     float64 `json:"x"`
	Label string  `json:"label"`
}

// Values are coordinates. In JSON, NaN and the infinities are null.
type Values []float64

// MarshalJSON implements [json.Marshaler].
func (vs Values) MarshalJSON() ([]byte, error) {
	out := []byte("[")
	for i, v := range vs {
		if i > 0 {
			out = append(out, ',')
		}
		if finite(v) {
			out = strconv.AppendFloat(out, v, 'g', -1, 64)
		} else {
			out = append(out, "null"...)
		}
	}
	return append(out, ']'), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (vs *Values) UnmarshalJSON(text []byte) error {
	var numbers []*float64
	if err := json.Unmarshal(text, &numbers); err != nil {
		return err
	}
	*vs = make(Values, len(numbers))
	for i, n := range numbers {
		(*vs)[i] = math.NaN()
		if n != nil {
			(*vs)[i] = *n
		}
	}
	return nil
}

// at returns value i, or NaN if there is none.
func (vs Values) at(i int) float64 {
	if i < len(vs) {
		return vs[i]
	}
	return math.NaN()
}

// Add appends a point to the series.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

// AddSpan appends a box or a link to the series.
func (s *Series) AddSpan(x, y, x2, y2 float64) {
	s.Add(x, y)
	s.X2, s.Y2 = append(s.X2, x2), append(s.Y2, y2)
}

func finite(v float64) bool { return v-v == 0 }
