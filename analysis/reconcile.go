package analysis

import (
	"math"

	"github.com/ulplab/ulplab/data"
)

// relation is how two runs' values of one entity and field stand to each other.
type relation uint8

const (
	oneValue relation = iota // perhaps written down in two ways
	withinTolerance
	twoValues
	onlyInA
	onlyInB
	neitherGiven
)

func (e *evidence) relate(c *column, x, y data.Value, tolerance tolerance) relation {
	if e.logged {
		lacksA, lacksB := x == data.Absent(x.Type), y == data.Absent(y.Type)
		isNullA, isNullB := x == data.Null(x.Type), y == data.Null(y.Type)
		switch {
		case lacksA && lacksB:
			return neitherGiven
		case lacksA:
			return onlyInB
		case lacksB:
			return onlyInA
		case isNullA != isNullB:
			return twoValues
		case isNullA:
			return oneValue
		}
	}
	switch {
	case sameValue(x, y), samePrint(x, y, &c.formats[0], &c.formats[1]):
		return oneValue
	case tolerance != exactly && !c.isOpaque(x) && tolerance.covers(absDistance(x, y), x.Float(), y.Float()):
		return withinTolerance
	}
	return twoValues
}

// isOpaque reports whether a value of the column is text or a hash, and so has no distance.
func (c *column) isOpaque(v data.Value) bool {
	return v.Type == data.Text || c.formats[0].Hash || c.formats[1].Hash
}

// reconcile removes from j each difference that does not count. It works on copies.
func (p *pair) reconcile(j *joined, tolerance tolerance) {
	if !p.counts(p.lone[0]) {
		j.onlyA = nil
	}
	if !p.counts(p.lone[1]) {
		j.onlyB = nil
	}
	for i := range p.columns {
		c, a, b := &p.columns[i], &j.a.Columns[i], &j.b.Columns[i]
		if !sameColumn(*a, *b) {
			p.reconcileColumn(c, a, b, tolerance)
		}
	}
}

func (p *pair) reconcileColumn(c *column, a, b *data.Column, tolerance tolerance) {
	valuesCount := p.counts(c.differs) || c.differs == none // with none, they differ at most within the tolerance
	copied := false
	for row := range a.Len() {
		x, y := a.At(row), b.At(row)
		if x == y {
			continue
		}
		switch r := p.relate(c, x, y, tolerance); {
		case r == twoValues && valuesCount, (r == onlyInA || r == onlyInB) && p.counts(c.lacks):
			continue
		case !copied:
			*a, *b, copied = a.Clone(), b.Clone(), true
		}
		if a.Type != b.Type {
			x = data.Value{} // 0 is the same in every type
		}
		a.Set(row, x)
		b.Set(row, x)
	}
}

// samePrint reports whether two values may be one float, written down in two ways.
func samePrint(x, y data.Value, inX, inY *data.Format) bool {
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
