package analysis

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim/fp"
)

// TickStats says how far two runs are apart at one tick. Apart from
// DifferingAnyField it looks at the measured fields alone.
type TickStats struct {
	Tick     int64 `json:"tick"`
	Entities int   `json:"entities"` // in either run
	// These count entities. One that a run lacks is in all three.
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
}

// ULPStats describes a set of ULP distances. Percentiles are by nearest rank.
type ULPStats struct {
	Median uint64 `json:"median"`
	P99    uint64 `json:"p99"`
	Max    uint64 `json:"max"`
	// Histogram[k] counts the distances in [2^(k-1), 2^k). Histogram[0] counts
	// the zeros of opposite sign.
	Histogram []int `json:"histogram"`
}

func measuredFields(asked []string, fields []data.Field) ([]string, error) {
	names := func(keep func(data.Field) bool) []string {
		list := []string{}
		for _, f := range fields {
			if keep(f) && !slices.Contains(list, f.Name) {
				list = append(list, f.Name)
			}
		}
		return list
	}
	all := names(func(data.Field) bool { return true })
	for _, name := range asked {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("the runs have no field %q; they have %s", name, strings.Join(all, ", "))
		}
	}
	for _, keep := range []func(data.Field) bool{
		func(f data.Field) bool { return slices.Contains(asked, f.Name) },
		func(f data.Field) bool { return f.Name == "x" || f.Name == "y" || f.Name == "z" },
		func(f data.Field) bool { return f.Type.IsFloat() },
	} {
		if list := names(keep); len(list) > 0 {
			return list, nil
		}
	}
	return all, nil
}

// How an entity differs at a tick.
const (
	inAnyField = 1 << iota
	inMeasuredField
	visibly
)

// meter measures one tick at a time, reusing its memory.
type meter struct {
	fields    []string
	threshold float64

	marks   []uint8 // by row
	ulps    []uint64
	scratch []uint64
	sumAbs  float64
}

func (m *meter) measure(tick int64, j *joined) TickStats {
	n, lone := j.a.Len(), len(j.onlyA)+len(j.onlyB)
	s := TickStats{Tick: tick, Entities: n + lone, Differing: lone, DifferingAnyField: lone, Visible: lone}
	m.marks, m.ulps, m.sumAbs = slices.Grow(m.marks[:0], n)[:n], m.ulps[:0], 0
	clear(m.marks)
	for i, a := range j.a.Columns {
		b, measured := j.b.Columns[i], slices.Contains(m.fields, a.Name)
		switch {
		case a.Type == b.Type && bytes.Equal(a.Bytes(), b.Bytes()):
		case a.Type == data.Float32 && b.Type == data.Float32:
			m.addFloat32(&s, data.Values[float32](a), data.Values[float32](b), measured)
		default:
			for row := range n {
				m.add(&s, row, a.At(row), b.At(row), measured)
			}
		}
	}
	for _, mark := range m.marks {
		s.DifferingAnyField += int(mark / inAnyField & 1)
		s.Differing += int(mark / inMeasuredField & 1)
		s.Visible += int(mark / visibly & 1)
	}
	if finite := s.Values - s.NonFinite; finite > 0 {
		s.MeanAbs = min(m.sumAbs/float64(finite), s.MaxAbs)
	}
	if len(m.ulps) > 0 {
		s.ULPs = m.summarise()
	}
	return s
}

func (m *meter) add(s *TickStats, row int, a, b data.Value, measured bool) {
	if sameValue(a, b) {
		return
	}
	m.marks[row] |= inAnyField
	if !measured {
		return
	}
	m.marks[row] |= inMeasuredField
	s.Values++
	ulps, ok := ulpDistance(a, b)
	if ok {
		m.ulps = append(m.ulps, ulps)
	}
	abs := absDistance(a, b)
	if abs > m.threshold {
		m.marks[row] |= visibly
	}
	if !ok || math.IsInf(abs, 0) {
		s.NonFinite++
		return
	}
	m.sumAbs, s.MaxAbs = m.sumAbs+abs, max(s.MaxAbs, abs)
}

// addFloat32 is add for a whole column of the commonest type.
func (m *meter) addFloat32(s *TickStats, as, bs []float32, measured bool) {
	marks, bs := m.marks[:len(as)], bs[:len(as)]
	for row, a := range as {
		b := bs[row]
		bitsA, bitsB := math.Float32bits(a), math.Float32bits(b)
		if bitsA == bitsB {
			continue
		}
		if !measured {
			marks[row] |= inAnyField
			continue
		}
		abs := math.Abs(float64(a) - float64(b))
		if !(abs <= math.MaxFloat64) {
			m.add(s, row, data.Value{Type: data.Float32, Bits: uint64(bitsA)}, data.Value{Type: data.Float32, Bits: uint64(bitsB)}, true)
			continue
		}
		mark := uint8(inAnyField | inMeasuredField)
		if abs > m.threshold {
			mark |= visibly
		}
		marks[row] |= mark
		ulps, _ := fp.Distance32(a, b)
		m.ulps = append(m.ulps, ulps)
		m.sumAbs += abs
		if s.Values++; abs > s.MaxAbs {
			s.MaxAbs = abs
		}
	}
}

func (m *meter) summarise() *ULPStats {
	var histogram [65]int
	var most uint64
	for _, u := range m.ulps {
		histogram[bits.Len64(u)]++
		most = max(most, u)
	}
	percentile := func(p int64) uint64 {
		return m.nth(&histogram, int((int64(len(m.ulps))*p+99)/100)-1)
	}
	return &ULPStats{percentile(50), percentile(99), most, slices.Clone(histogram[:bits.Len64(most)+1])}
}

// nth returns the distance of rank k, from 0, in linear time. It takes those of
// the right bit length and narrows them down by eight bits at a time.
func (m *meter) nth(histogram *[65]int, k int) uint64 {
	length := 0
	for ; k >= histogram[length]; length++ {
		k -= histogram[length]
	}
	m.scratch = slices.Grow(m.scratch[:0], len(m.ulps))[:len(m.ulps)]
	shift := max(length-1, 0)
	left := keepPrefix(m.scratch, m.ulps, shift, uint64(min(length, 1)))
	for shift > 0 && len(left) > 1 {
		step := min(shift, 8)
		prefix, mask := left[0]>>shift<<step, uint64(1)<<step-1
		shift -= step
		var counts [256]int
		for _, u := range left {
			counts[uint8(u>>shift&mask)]++
		}
		digit := uint64(0)
		for ; k >= counts[digit]; digit++ {
			k -= counts[digit]
		}
		left = keepPrefix(left, left, shift, prefix|digit)
	}
	return left[0]
}

// keepPrefix copies to dst the values whose bits from shift up equal prefix.
func keepPrefix(dst, values []uint64, shift int, prefix uint64) []uint64 {
	n := 0
	for _, u := range values {
		dst[n] = u
		if u>>(shift&63) == prefix {
			n++
		}
	}
	return dst[:n]
}
