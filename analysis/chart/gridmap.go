package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
)

// ULPMap charts where on its grid an array differs, and by how many ULPs, with a frame for each of some ticks.
func ULPMap(c *analysis.Comparison) Chart {
	return gridMap(c, "ulp-map", "ULP", func(t analysis.Tile) float64 { return t.ULPs })
}

// DistanceMap is [ULPMap] for the absolute distance.
func DistanceMap(c *analysis.Comparison) Chart {
	return gridMap(c, "map", "absolute distance", func(t analysis.Tile) float64 { return t.Distance })
}

func gridMap(c *analysis.Comparison, name, measure string, of func(analysis.Tile) float64) Chart {
	chart, ok := begin(c, name)
	if !ok {
		return chart
	}
	plane := c.Plane
	if plane == nil {
		chart.Title = "There is no map of the difference"
		chart.Panels = []Panel{{Message: "A map needs a measured field that is an array, has one shape in both runs, and differs."}}
		return chart
	}
	// A sign of zero has no size, and so no place on a logarithmic scale.
	value := func(t analysis.Tile) float64 {
		if z := of(t); z > 0 && finite(z) {
			return z
		}
		return math.NaN()
	}
	values, hasGrey := emptySpan, false
	for _, m := range slices.Concat(c.Maps, c.MapFilm) {
		for _, t := range m.Tiles {
			values.add(value(t))
			hasGrey = hasGrey || math.IsNaN(value(t))
		}
	}
	if values != emptySpan {
		chart.Heat = Values{values.lo, values.hi}
	}
	for _, m := range c.Maps {
		chart.Panels = append(chart.Panels, mapPanel(c, m, measure, value))
	}
	for _, m := range c.MapFilm {
		chart.Frames = append(chart.Frames, Frame{m.Tick, mapTitle(c, m), []Panel{mapPanel(c, m, measure, value)}})
	}
	chart.Across, chart.Title, chart.Subtitle = true, mapTitle(c, c.Maps[len(c.Maps)-1]), subtitle(c)+"; equal cells are blank"
	if hasGrey {
		chart.Subtitle += ", and grey ones differ by no finite size"
	}
	if plane.TileRows*plane.TileColumns > 1 {
		chart.Subtitle += fmt.Sprintf("; a tile shows the largest of %d×%d cells", plane.TileRows, plane.TileColumns)
	}
	return chart
}

func mapTitle(c *analysis.Comparison, m analysis.GridMap) string {
	p := c.Plane
	title := fmt.Sprintf("At %s, %s differs in %d of %s", c.Clock.Name(m.Tick), p.Field, m.Differing, words.Count(p.Rows.Len*p.Columns.Len, "cell"))
	if p.Cut != "" {
		title += " of the slice " + p.Cut
	}
	return title
}

func mapPanel(c *analysis.Comparison, m analysis.GridMap, measure string, value func(analysis.Tile) float64) Panel {
	p := c.Plane
	tiles := Series{Name: measure, Style: Cells}
	for _, t := range m.Tiles {
		right, top := min(t.Column+p.TileColumns, p.Columns.Len), min(t.Row+p.TileRows, p.Rows.Len)
		tiles.AddSpan(float64(t.Column)-0.5, float64(t.Row)-0.5, float64(right)-0.5, float64(top)-0.5)
		tiles.Cover(Range{float64(t.Column), float64(right - 1)}, Range{float64(t.Row), float64(top - 1)})
		tiles.Z = append(tiles.Z, value(t))
	}
	title := fmt.Sprintf("%s: %s", heading(c, m.Tick), words.Count(m.Differing, "cell"))
	return Panel{Title: title, X: indexAxis(p.Columns), Y: indexAxis(p.Rows), Series: []Series{tiles}}
}

func indexAxis(a data.Axis) Axis {
	ends := Values{-0.5, float64(a.Len) - 0.5}
	axis := Axis{Whole: true, Include: ends, Limits: ends}
	if a.Name != "" {
		axis.Label = a.Name + " (index)"
	}
	return axis
}

// FieldGrowth charts a line for each field. Fields have different units, so each distance is over its field's largest magnitude.
func FieldGrowth(c *analysis.Comparison) Chart {
	const mostLines = 12
	chart, ok := begin(c, "field-growth")
	if !ok {
		return chart
	}
	p := Panel{X: tickAxis(c), Y: Axis{Label: "largest distance ÷ the field's largest value", Log: true}}
	leader, lead := "", 0.0
	for i, f := range c.FieldGrowth[:min(len(c.FieldGrowth), mostLines)] {
		line, points := Series{Name: f.Field, Colour: Nth(i)}, f.Points
		for _, s := range c.Growth {
			share := 0.0
			if len(points) > 0 && points[0].Tick == s.Tick {
				share, points = points[0].Distance/points[0].Scale, points[1:]
			}
			line.Add(c.Clock.Value(s.Tick), share)
		}
		if last := line.Y[len(line.Y)-1]; last > lead && finite(last) {
			leader, lead = f.Field, last
		}
		p.Series = append(p.Series, line)
	}
	chart.Title, chart.Subtitle = fate(c), subtitle(c)
	if leader != "" {
		chart.Title = fmt.Sprintf("At %s, %s is furthest off, by %s of its largest value", c.Clock.Name(c.Final.Tick), leader, words.Number(lead))
	}
	if len(c.FieldGrowth) > mostLines {
		chart.Subtitle += fmt.Sprintf("; of the first %d fields to differ", mostLines)
	}
	if t, isShared := c.SharedThreshold(); isShared && t.Relative {
		p.Series = append(p.Series, thresholdLine(c, t.Size))
	}
	explainIfFlat(&p, c)
	chart.Panels = []Panel{p}
	return chart
}
