package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Axis is a dimension of a field that is an array. The entities of such a field are
// its cells, counted from 0 with the last index running fastest.
type Axis struct {
	Name string `json:"name,omitempty"`
	Len  int64  `json:"len"`
	// Coordinates has a value for each index, or none.
	Coordinates []float64 `json:"-"`
}

// Shape is the axes of an array at one tick. That of a single value has none.
type Shape []Axis

// Indices returns those of a cell. The first may be past the axis, whose length can change from tick to tick.
func (s Shape) Indices(cell int64) []int64 {
	indices := make([]int64, len(s))
	for i, axis := range slices.Backward(s) {
		indices[i] = cell
		if i > 0 && axis.Len > 0 {
			indices[i], cell = cell%axis.Len, cell/axis.Len
		}
	}
	return indices
}

// Subscript returns a cell's indices as "[y=1, x=2]", or as "[1, 2]" where the axes have no names.
func (s Shape) Subscript(cell int64) string {
	var parts []string
	for i, index := range s.Indices(cell) {
		parts = append(parts, strings.TrimPrefix(fmt.Sprint(s[i].Name, "=", index), "="))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Position returns a cell's coordinates as "y 0.25, x 12.5", or "" if no axis has any.
func (s Shape) Position(cell int64) string {
	var parts []string
	for i, index := range s.Indices(cell) {
		if axis := s[i]; index < int64(len(axis.Coordinates)) {
			parts = append(parts, axis.Name+" "+strconv.FormatFloat(axis.Coordinates[index], 'g', 7, 64))
		}
	}
	return strings.Join(parts, ", ")
}

// String returns "3×4", or "scalar".
func (s Shape) String() string {
	if len(s) == 0 {
		return "scalar"
	}
	var lengths []string
	for _, axis := range s {
		lengths = append(lengths, fmt.Sprint(axis.Len))
	}
	return strings.Join(lengths, "×")
}

// Shape returns that of a field at the latest tick that was read, or nil if it is no array. l may be nil.
func (l *Log) Shape(field string) Shape {
	if l == nil {
		return nil
	}
	return l.Shapes[field]
}

// Padded returns a column of at least n rows. The added ones are [Absent].
func (c Column) Padded(n int) Column {
	if c.Len() >= n {
		return c
	}
	padded := RawColumn(c.Field, alignedBytes(n*c.Type.Size()))
	copy(padded.raw, c.raw)
	for row := c.Len(); row < n; row++ {
		padded.Set(row, Absent(c.Type))
	}
	if c.Type == Text {
		padded.texts = make([]string, n)
		copy(padded.texts, c.texts)
	}
	return padded
}
