package analysis

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
)

// TickStats says how far two runs are apart at one tick. Apart from
// DifferingAnyField it looks at the measured fields alone.
type TickStats struct {
	Tick     int64    `json:"tick"`
	Time     *float64 `json:"time,omitempty"` // for EachTick, where the logs give times
	Entities int      `json:"entities"`       // in either run
	// These count entities. One that a run lacks is in all three. Values of no
	// entity are left out of them, unless the tick has nothing else.
	Differing         int `json:"differing"`
	DifferingAnyField int `json:"differing_any_field"`
	Visible           int `json:"visible"`
	// Values counts the values whose bits differ. NonFinite counts those of them
	// that have no finite distance, as a number has from NaN or infinity.
	Values    int `json:"values"`
	NonFinite int `json:"non_finite"`
	// ULPs covers the differing values, less any NaN. It is nil if none is left.
	ULPs *ULPStats `json:"ulps"`
	// These are the finite absolute distances of the differing values, or 0.
	MeanAbs float64 `json:"mean_abs"`
	MaxAbs  float64 `json:"max_abs"`
	// OriginAbs is the distance of the comparison's Origin, or 0 if not finite.
	OriginAbs float64 `json:"origin_abs"`
	// Widest, in a comparison's Growth, is [TickStats.Largest] over all pairs of runs.
	Widest float64 `json:"-"`

	world     uint8        // how the values of no entity differ, where they are not counted
	cause     visibleCause // if it shows
	worldOnly bool         // those values are all there is, and are counted as one entity
}

// Largest returns the largest absolute distance, which is infinite if a value has no finite one.
func (s *TickStats) Largest() float64 {
	if s.NonFinite > 0 {
		return math.Inf(1)
	}
	return s.MaxAbs
}

// shows reports whether anything differs visibly.
func (s *TickStats) shows() bool { return s.Visible > 0 || s.world&visibly != 0 }

// positions returns the field that gives the position along each axis. LAMMPS
// also writes positions unwrapped (xu), scaled to the box (xs), or both.
func positions(fields []string) (chosen []string) {
	for _, axis := range []string{"x", "y", "z"} {
		for _, suffix := range []string{"", "u", "s", "su"} {
			if slices.Contains(fields, axis+suffix) {
				chosen = append(chosen, axis+suffix)
				break
			}
		}
	}
	return chosen
}

// MeasuresPositions reports whether the measured fields are x, y and z, or the like.
func (c *Course) MeasuresPositions() bool {
	return len(positions(c.MeasuredFields)) == len(c.MeasuredFields)
}

// measuredFields returns the fields to measure. Where those are positions that nobody asked for, it also returns the fields
// to measure instead if the positions turn out to be a fixed grid.
func measuredFields(asked []string, fields []data.Field, logs []*data.Log) (first, instead []string, err error) {
	names := func(keep func(data.Field) bool) []string {
		list, listed := []string{}, map[string]bool{}
		for _, f := range fields {
			if !listed[f.Name] && keep(f) {
				list, listed[f.Name] = append(list, f.Name), true
			}
		}
		return list
	}
	all := names(func(data.Field) bool { return true })
	for _, name := range asked {
		if !slices.Contains(all, name) {
			return nil, nil, fmt.Errorf("the runs have no field %q; they have %s", name, strings.Join(all, ", "))
		}
	}
	// An array may be the coordinate of its own axis, or of the ticks. That is no position, and is seldom worth measuring.
	isAxis := func(f data.Field) bool {
		return slices.ContainsFunc(logs, func(l *data.Log) bool {
			shape, format := l.Shape(f.Name), l.Format(f.Name)
			return len(shape) == 1 && shape[0].Name == f.Name || format.Array && format.Looks != ""
		})
	}
	position := positions(names(func(f data.Field) bool { return !isAxis(f) }))
	mayBeNoise := func(f data.Field) bool {
		return isAxis(f) || !slices.ContainsFunc(logs, func(l *data.Log) bool { return l.Format(f.Name).Looks == "" || l.Format(f.Name).State })
	}
	isPosition := func(f data.Field) bool { return slices.Contains(position, f.Name) }
	if len(asked) == 0 && len(position) > 0 {
		return names(isPosition), names(func(f data.Field) bool { return f.Type.IsFloat() && !mayBeNoise(f) && !isPosition(f) }), nil
	}
	for _, keep := range []func(data.Field) bool{
		func(f data.Field) bool { return slices.Contains(asked, f.Name) },
		func(f data.Field) bool { return f.Type.IsFloat() && !mayBeNoise(f) },
		func(f data.Field) bool { return !mayBeNoise(f) },
	} {
		if list := names(keep); len(list) > 0 {
			return list, nil, nil
		}
	}
	return all, nil, nil
}

// How an entity differs at a tick.
const (
	inAnyField = 1 << iota
	inMeasuredField
	visibly
)

// meter measures one tick at a time, reusing its memory.
type meter struct {
	fields     []string
	thresholds map[string]Threshold // of the same
	otherwise  float64              // the threshold of a field that is not measured
	box        periodicBox

	marks   []uint8 // by row
	ulps    []uint64
	ranker  ranker
	sumAbs  float64
	byField []fieldDistance // the measured fields that differ
	fills   int             // differing values of which one is a fill value

	// These are for the field at hand.
	threshold float64
	hasFills  bool
}

// fieldDistance is how far two runs are apart in a field at one tick.
type fieldDistance struct {
	field           string
	distance, scale float64 // the largest of each
	threshold       float64
}

func newMeter(fields []string, c *Course, box periodicBox) meter {
	m := meter{fields: fields, thresholds: map[string]Threshold{}, otherwise: c.Threshold, box: box}
	for _, name := range fields {
		m.thresholds[name] = c.ThresholdOf(name)
	}
	return m
}

// thresholdOf returns the distance beyond which a field differs visibly at the tick that was measured.
func (m *meter) thresholdOf(field string) float64 {
	if i := slices.IndexFunc(m.byField, func(d fieldDistance) bool { return d.field == field }); i >= 0 {
		return m.byField[i].threshold
	}
	return m.otherwise
}

func (m *meter) measure(tick int64, j *joined) TickStats {
	n, lone := j.a.Len(), len(j.onlyA)+len(j.onlyB)
	first := j.firstEntityRow()
	s := TickStats{Tick: tick, Entities: n - first + lone, worldOnly: first == 0 && hasWorld(&j.a)}
	m.box.findImages(j)
	m.marks, m.ulps, m.sumAbs, m.byField, m.fills = slices.Grow(m.marks[:0], n)[:n], m.ulps[:0], 0, m.byField[:0], 0
	clear(m.marks)
	for i, a := range j.a.Columns {
		b := j.b.Columns[i]
		switch threshold, measured := m.thresholds[a.Name]; {
		case a.Type == b.Type && bytes.Equal(a.Bytes(), b.Bytes()):
		case measured:
			m.hasFills = j.logs[0].Format(a.Name).Array || j.logs[1].Format(a.Name).Array
			m.addField(&s, a, b, threshold)
		case m.count(inAnyField) < n: // or it could add nothing
			m.markUnmeasured(a, b)
		}
	}
	if first > 0 {
		s.world, m.marks[0] = m.marks[0], 0
	}
	s.DifferingAnyField, s.Differing, s.Visible = lone+m.count(inAnyField), lone+m.count(inMeasuredField), lone+m.count(visibly)
	switch {
	case slices.ContainsFunc(m.byField, func(d fieldDistance) bool { return d.distance > d.threshold }):
	case s.NonFinite > 0:
		s.cause = notFinite
	case lone > 0:
		s.cause = loneEntity
	}
	if finite := s.Values - s.NonFinite - m.fills; finite > 0 {
		s.MeanAbs = min(m.sumAbs/float64(finite), s.MaxAbs)
	}
	return s
}

// rankULPs completes the statistics that were just measured. It is the slowest part, and only the followed pair needs it.
func (m *meter) rankULPs(s *TickStats) {
	if len(m.ulps) > 0 {
		s.ULPs = m.ranker.summarise(m.ulps)
	}
}

func (m *meter) markUnmeasured(a, b data.Column) {
	if a.Type == data.Float32 && b.Type == data.Float32 {
		bs := bitsOf(b)
		for row, x := range bitsOf(a) {
			if x != bs[row] {
				m.marks[row] |= inAnyField
			}
		}
		return
	}
	for row := range a.Len() {
		if !sameValue(a.At(row), b.At(row)) {
			m.marks[row] |= inAnyField
		}
	}
}

func (m *meter) addField(s *TickStats, a, b data.Column, t Threshold) {
	d := fieldDistance{field: a.Name, scale: largestMagnitude(a), threshold: t.Size}
	if t.Relative {
		d.threshold *= d.scale
	}
	before, values, shifts := s.MaxAbs, s.Values, m.box.shifts[a.Name]
	m.threshold, s.MaxAbs = d.threshold, 0
	if a.Type == data.Float32 && b.Type == data.Float32 && shifts == nil {
		m.addFloat32(s, a, b)
	} else {
		for row := range a.Len() {
			m.add(s, row, a.At(row), b.At(row), shifts)
		}
	}
	d.distance, s.MaxAbs = s.MaxAbs, max(s.MaxAbs, before)
	if s.Values > values {
		m.byField = append(m.byField, d)
	}
}

func (m *meter) add(s *TickStats, row int, a, b data.Value, shifts []float64) {
	if sameValue(a, b) {
		return
	}
	m.marks[row] |= inAnyField | inMeasuredField
	s.Values++
	if m.hasFills && (isNoNumber(a) || isNoNumber(b)) {
		m.fills++
		return
	}
	ulps, ok := ulpDistance(a, b)
	ok = ok && !isNoNumber(a) && !isNoNumber(b)
	if ok {
		m.ulps = append(m.ulps, ulps)
	}
	abs := m.box.distance(a, b, shifts, row)
	if abs > m.threshold {
		m.marks[row] |= visibly
	}
	if !ok || math.IsInf(abs, 0) {
		s.NonFinite++
		return
	}
	m.sumAbs, s.MaxAbs = m.sumAbs+abs, max(s.MaxAbs, abs)
}

// bitsOf returns a float32 column's own memory.
func bitsOf(c data.Column) []int32 {
	return data.Values[int32](data.RawColumn(data.Field{Type: data.Int32}, c.Bytes()))
}

// addFloat32 is add for a whole column of the commonest type, a step at a time so
// that each loop fits the registers. It leaves what is not finite to add.
func (m *meter) addFloat32(s *TickStats, a, b data.Column) {
	sum, most, finite := distances(data.Values[float32](a), data.Values[float32](b), m.sumAbs, s.MaxAbs, m.threshold, m.marks)
	if !finite {
		for row := range a.Len() {
			m.add(s, row, a.At(row), b.At(row), nil)
		}
		return
	}
	start := len(m.ulps)
	m.ulps = slices.Grow(m.ulps, a.Len())
	n := steps(bitsOf(a), bitsOf(b), m.ulps[start:start+a.Len()], m.marks)
	m.ulps, m.sumAbs, s.MaxAbs, s.Values = m.ulps[:start+n], sum, most, s.Values+n
}

// distances goes on with a sum and a maximum, and marks the rows that differ visibly.
func distances(as, bs []float32, sum, most, threshold float64, marks []uint8) (_, _ float64, finite bool) {
	bs, marks = bs[:len(as)], marks[:len(as)]
	top, limit := math.Float64bits(most), math.Float64bits(threshold) // as bits, sizes compare without a branch
	for row, a := range as {
		abs := math.Abs(float64(a) - float64(bs[row]))
		size := math.Float64bits(abs)
		if size >= 0x7FF<<52 {
			return 0, 0, false
		}
		sum, top = sum+abs, max(top, size)
		marks[row] |= uint8((limit-size)>>63) * visibly
	}
	return sum, math.Float64frombits(top), true
}

// steps writes the ULP distance of each pair that differs, as [fp.Distance32] gives
// it, and marks its row. It returns their number.
func steps(as, bs []int32, ulps []uint64, marks []uint8) (n int) {
	bs, marks = bs[:len(as)], marks[:len(as)]
	for row, a := range as {
		if b := bs[row]; a != b {
			a, b = a&math.MaxInt32^a>>31-a>>31, b&math.MaxInt32^b>>31-b>>31
			ulps[n], n = uint64(uint32(max(a, b)-min(a, b))), n+1
			marks[row] |= inAnyField | inMeasuredField
		}
	}
	return n
}

// count returns how many rows have a mark.
func (m *meter) count(mark uint8) (n int) {
	rest := m.marks
	for ; len(rest) >= 8; rest = rest[8:] {
		const ones = 0x0101010101010101
		n += bits.OnesCount64(binary.LittleEndian.Uint64(rest) & (uint64(mark) * ones))
	}
	for _, marks := range rest {
		n += bits.OnesCount8(marks & mark)
	}
	return n
}
