package chart

import "math"

// Range is the values from one to another, both included.
type Range [2]float64

// Only returns the range that has one value.
func Only(v float64) Range { return Range{v, v} }

// MarshalJSON implements [json.Marshaler].
func (r Range) MarshalJSON() ([]byte, error) { return Values(r[:]).MarshalJSON() }

// Cover is the values that a box stands for.
type Cover struct {
	X Range `json:"x"`
	Y Range `json:"y"`
}

// Cover says what the box or the cell that was added last stands for. Call it for all of a series, or for none.
func (s *Series) Cover(x, y Range) { s.Covers = append(s.Covers, Cover{x, y}) }

// AddBar appends an empty bar of a histogram, for [Series.Count] to raise. first is the least value in it.
func (s *Series) AddBar(edges Range, first float64) {
	s.AddSpan(edges[0], 0, edges[1], 0)
	s.Cover(Only(first), Only(0))
}

// Count adds n of a value to the last bar. Values come in ascending order.
func (s *Series) Count(value, n float64) {
	last := len(s.X) - 1
	s.Y2[last] += n
	s.Covers[last].X[1], s.Covers[last].Y[1] = value, s.Y2[last]
}

// reading returns what point i stands for. An end that it lacks is NaN.
func (s Series) reading(i int) (x, y Range) {
	if i >= len(s.Covers) {
		return Range{s.X[i], s.X2.at(i)}, Range{s.Y.at(i), s.Y2.at(i)}
	}
	return s.Covers[i].X.withoutRepeat(), s.Covers[i].Y.withoutRepeat()
}

func (r Range) withoutRepeat() Range {
	if r[0] == r[1] {
		r[1] = math.NaN()
	}
	return r
}
