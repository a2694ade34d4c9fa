package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// Plane is where a field that is an array was cut for its maps.
type Plane struct {
	Field string
	// Rows and Columns are the axes that it runs along. Rows has length 1 for an array of one dimension.
	Rows, Columns data.Axis
	Cut           string // the indices of the other axes, such as "z=3", or ""
	// A tile of a map covers so many indices of each axis.
	TileRows, TileColumns int64
}

// GridMap is the difference in a [Plane] at one tick.
type GridMap struct {
	Tick      int64
	Differing int    // cells of the plane
	Tiles     []Tile // those in which some cell differs
}

// Tile has the largest difference among some neighbouring cells. That is infinite where only one run has a finite number.
type Tile struct {
	Row, Column    int64 // of its first cell
	Distance, ULPs float64
}

// mapper draws the maps of a pair. They are of the first array that is seen to differ.
type mapper struct {
	options Options
	plane   *Plane
	shape   data.Shape
	start   int64    // the plane's first cell
	strides [2]int64 // of its rows and its columns
	latest  GridMap
	taken   []GridMap
	film    reel[GridMap]
}

func (p *mapper) see(tick int64, j *joined, m *meter) {
	if p.plane == nil {
		p.choose(j, m)
	}
	if p.plane == nil || !j.hasShape(p.plane.Field, p.shape) {
		return
	}
	i := j.column(p.plane.Field)
	p.latest = p.draw(j.a.Columns[i], j.b.Columns[i])
	p.latest.Tick = tick
	p.film.roll(func() GridMap { return p.latest })
	if slices.Contains(p.options.At, tick) {
		p.taken = append(p.taken, p.latest)
	}
}

// hasShape reports whether both runs give a field at this tick, with the same lengths as a shape has.
func (j *joined) hasShape(field string, shape data.Shape) bool {
	cells := int64(1)
	for _, axis := range shape {
		cells *= axis.Len
	}
	isIt := func(l *data.Log) bool {
		return slices.EqualFunc(l.Shape(field), shape, func(a, b data.Axis) bool { return a.Len == b.Len })
	}
	return cells > 1 && isIt(j.logs[0]) && isIt(j.logs[1]) && int64(j.a.Columns[j.column(field)].Len()) >= cells
}

// choose takes the differing field with the most axes, and cuts it through its first differing cell.
func (p *mapper) choose(j *joined, m *meter) {
	const defaultTiles = 32
	var field string
	for _, d := range m.byField {
		if shape := j.logs[0].Shape(d.field); min(len(shape), 2) > min(len(p.shape), 2) && j.hasShape(d.field, shape) {
			field, p.shape = d.field, shape
		}
	}
	if field == "" {
		return
	}
	a, b, cell := j.a.Columns[j.column(field)], j.b.Columns[j.column(field)], 0
	for sameValue(a.At(cell), b.At(cell)) {
		cell++
	}
	p.plane = &Plane{Field: field, Rows: data.Axis{Len: 1}}
	p.cut(p.shape.Indices(int64(cell)))
	tiles := int64(cmp.Or(p.options.MapTiles, defaultTiles))
	p.plane.TileRows, p.plane.TileColumns = (p.plane.Rows.Len+tiles-1)/tiles, (p.plane.Columns.Len+tiles-1)/tiles
}

// cut leaves the last two axes free that the options do not fix. Axes of length 1 are none.
func (p *mapper) cut(through []int64) {
	var fixed []string
	free, stride := 0, int64(1)
	for i, axis := range slices.Backward(p.shape) {
		index, isGiven := sliceIndex(p.options.Slice, p.shape, i)
		axis.Name = cmp.Or(axis.Name, fmt.Sprint("axis ", i))
		switch {
		case axis.Len == 1:
		case !isGiven && free < 2:
			*[2]*data.Axis{&p.plane.Columns, &p.plane.Rows}[free], p.strides[1-free] = axis, stride
			free++
		default:
			if !isGiven {
				index = through[i]
			}
			index = min(index, axis.Len-1)
			p.start, fixed = p.start+index*stride, slices.Insert(fixed, 0, fmt.Sprint(axis.Name, "=", index))
		}
		stride *= axis.Len
	}
	p.plane.Columns.Len, p.plane.Cut = max(p.plane.Columns.Len, 1), strings.Join(fixed, ", ")
}

func sliceIndex(slice map[string]int64, shape data.Shape, axis int) (index int64, ok bool) {
	if index, ok = slice[shape[axis].Name]; ok {
		return index, true
	}
	index, ok = slice[strconv.Itoa(axis)]
	return index, ok
}

// checkSlice refuses an axis or an index that no array has.
func checkSlice(slice map[string]int64, logs []*data.Log) error {
	for _, name := range slices.Sorted(maps.Keys(slice)) {
		fits := false
		for _, log := range logs {
			for _, shape := range cmp.Or(log, new(data.Log)).Shapes {
				for i, axis := range shape {
					index, ok := sliceIndex(map[string]int64{name: slice[name]}, shape, i)
					fits = fits || ok && 0 <= index && index < axis.Len
				}
			}
		}
		if !fits {
			return fmt.Errorf("no array of the runs has an axis %s with the index %d; ulplab inspect shows their shapes", name, slice[name])
		}
	}
	return nil
}

func (p *mapper) draw(a, b data.Column) (m GridMap) {
	plane := p.plane
	across := (plane.Columns.Len + plane.TileColumns - 1) / plane.TileColumns
	for top := int64(0); top < plane.Rows.Len; top += plane.TileRows {
		tiles, differ := make([]Tile, across), make([]bool, across)
		for row := top; row < min(top+plane.TileRows, plane.Rows.Len); row++ {
			for column := range plane.Columns.Len {
				cell := int(p.start + row*p.strides[0] + column*p.strides[1])
				if x, y := a.At(cell), b.At(cell); !sameValue(x, y) {
					k := column / plane.TileColumns
					tiles[k].add(x, y)
					differ[k], m.Differing = true, m.Differing+1
				}
			}
		}
		for k, t := range tiles {
			if t.Row, t.Column = top, int64(k)*plane.TileColumns; differ[k] {
				m.Tiles = append(m.Tiles, t)
			}
		}
	}
	return m
}

func (t *Tile) add(x, y data.Value) {
	ulps, ok := ulpDistance(x, y)
	if !ok || isNoNumber(x) || isNoNumber(y) {
		t.Distance, t.ULPs = math.Inf(1), math.Inf(1)
	}
	t.Distance, t.ULPs = max(t.Distance, absDistance(x, y)), max(t.ULPs, float64(ulps))
}

func (p *mapper) finish(c *Comparison) {
	if p.plane == nil {
		return
	}
	film := p.film.pictures
	if film[len(film)-1].Tick != p.latest.Tick {
		film = append(film, p.latest)
	}
	c.Plane, c.MapFilm, c.Maps = p.plane, film, p.taken
	if len(c.Maps) == 0 {
		c.Maps = slices.CompactFunc([]GridMap{film[0], film[len(film)/2], p.latest}, func(a, b GridMap) bool { return a.Tick == b.Tick })
	}
}
