package analysis

import (
	"bytes"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
)

// reconcile removes from j each difference that is not evidence: a value that a
// log lacks, an entity past the point where a log was cut off, two prints of
// what may be one float, and numbers within the tolerance. It works on copies.
func (p *pair) reconcile(j *joined, a, b *data.Frame, tolerance float64) {
	unknown := func(lone []int64, lacking *data.Frame) []int64 {
		onlyWorld := lacking.Len() == 1 && lacking.Entity(0) == data.World
		kept := slices.DeleteFunc(lone, func(e int64) bool { return e == data.World || lacking.Extent != data.Whole || onlyWorld })
		j.gaps = j.gaps || len(kept) < len(lone)
		return kept
	}
	j.onlyA, j.onlyB = unknown(j.onlyA, b), unknown(j.onlyB, a)
	for i := range j.a.Columns {
		p.reconcileColumn(j, &j.a.Columns[i], &j.b.Columns[i], tolerance)
	}
}

func (p *pair) reconcileColumn(j *joined, a, b *data.Column, tolerance float64) {
	if a.Type == b.Type && bytes.Equal(a.Bytes(), b.Bytes()) {
		return
	}
	inA, inB := p.logs[0].Format(a.Name), p.logs[1].Format(a.Name)
	if inA.Text || inA.Hash || inB.Hash {
		tolerance = 0
	}
	absentA, absentB, copied := data.Absent(a.Type), data.Absent(b.Type), false
	for row := range a.Len() {
		x, y := a.At(row), b.At(row)
		if x == y {
			continue
		}
		lacksA, lacksB := p.logs[0] != nil && x == absentA, p.logs[1] != nil && y == absentB
		j.gaps, j.holes = j.gaps || lacksA != lacksB, j.holes || lacksA != lacksB && j.a.Entity(row) != data.World
		if !lacksA && !lacksB && !samePrint(x, y, inA, inB) && !within(x, y, tolerance) {
			continue
		}
		if !copied {
			*a, *b, copied = a.Clone(), b.Clone(), true
		}
		if a.Type != b.Type {
			x = data.Value{} // 0 is the same in every type
		}
		a.Set(row, x)
		b.Set(row, x)
	}
}

func within(x, y data.Value, tolerance float64) bool {
	return tolerance > 0 && absDistance(x, y) <= tolerance
}

// samePrint reports whether two values may be one float, written down in two ways.
func samePrint(x, y data.Value, inX, inY data.Format) bool {
	if !x.Type.IsFloat() || inX.Digits+inY.Digits == 0 {
		return false
	}
	a, b := x.Float(), y.Float()
	if a != a && b != b {
		return inX.Digits == 0 || inY.Digits == 0 // a printed NaN has lost its payload
	}
	// One printer turns one float into one text.
	alike := inX.UsualDigits == inY.UsualDigits && inX.UsualDecimals == inY.UsualDecimals
	if alike || inX.Step+inY.Step == 0 || a == b {
		return false
	}
	if (inX.Single && inX.Step > 0 || inY.Single && inY.Step > 0) && float32(a) == float32(b) {
		return true
	}
	roundA, roundB := inX.Rounding(a), inY.Rounding(b)
	slack, precision := max(roundA, roundB), 0x1p-52
	if roundA != roundB {
		slack = roundA + roundB
	}
	if x.Type == data.Float32 && y.Type == data.Float32 {
		precision = 0x1p-24
	}
	return math.Abs(a-b) <= slack+precision*min(math.Abs(a), math.Abs(b))
}
