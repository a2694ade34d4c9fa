package logs

import (
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/data"
)

const (
	longest       = 40   // digits and decimals are counted up to here
	shortestCheck = 2048 // values that are tested for being the shortest print
	fewValues     = 16
)

// precision watches the decimals of a column, to tell whether they pin down
// the floats that were printed.
type precision struct {
	digits, decimals [longest + 1]int64 // how many values have each length
	count            int64
	least, greatest  float64 // sizes, apart from 0
	scientific       bool
	padded           bool // a value ends in a 0 that says nothing but the format
	inexact          bool // a value is no binary fraction, so was rounded
	notSingle        bool // a value is not the print of any float32
	// A shortest print reads back as its float, however few its digits.
	longerThan32, longerThan64 bool
	distinct                   []uint64 // up to fewValues+1
}

func (p *precision) see(n *number) {
	size := math.Abs(n.float())
	if size-size != 0 {
		return
	}
	p.count++
	p.digits[min(n.digits, longest)]++
	p.decimals[min(max(-n.exponent, 0), longest)]++
	p.scientific = p.scientific || n.scientific
	if size > p.greatest {
		p.greatest = size
	}
	if size > 0 && (size < p.least || p.least == 0) {
		p.least = size
	}
	p.notSingle = p.notSingle || !printsFloat32(size, n)
	if !p.inexact || p.count <= shortestCheck || len(p.distinct) <= fewValues {
		p.seeEarly(size, n)
	}
}

// seeEarly answers the questions that are soon settled for most columns.
func (p *precision) seeEarly(size float64, n *number) {
	p.padded = p.padded || n.exponent < -1 && n.digits <= 19 && n.mantissa%10 == 0
	if !p.inexact && n.tag == tagFloat {
		m, fives := n.mantissa, -n.exponent
		for ; fives > 0 && m%5 == 0; fives-- {
			m /= 5
		}
		p.inexact = fives > 0 || n.exponent > 0 || n.digits > 19
	}
	if len(p.distinct) <= fewValues && !slices.Contains(p.distinct, n.bits) {
		p.distinct = append(p.distinct, n.bits)
	}
	if p.count <= shortestCheck && n.exponent < -1 {
		p.longerThan32 = p.longerThan32 || n.digits > shortestDigits(size, 32)
		p.longerThan64 = p.longerThan64 || n.digits > shortestDigits(size, 64)
	}
}

func shortestDigits(x float64, bits int) int {
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], x, 'e', -1, bits)
	return max(slices.Index(text, 'e')-1, 1)
}

// halfUnits holds half a unit in each decimal place.
var halfUnits = func() (table [32]float64) {
	for i := range table {
		table[i] = math.Pow10(-i) / 2
	}
	return table
}()

// printsFloat32 reports whether some float32, printed with n's digits, gives n.
func printsFloat32(size float64, n *number) bool {
	nearest := float32(size)
	off := math.Abs(float64(nearest) - size)
	var half float64
	if i := uint(-n.exponent); i < uint(len(halfUnits)) {
		half = halfUnits[i]
	} else {
		half = math.Pow10(n.exponent) / 2
	}
	if math.Float32bits(nearest)<<9 == 0 && n.digits <= 8 {
		half *= 2 // the shortest print of a power of two need not be the nearest
	}
	if n.digits >= 17 && off > 0 {
		return false
	}
	return off <= half+size*0x1p-53
}

func commonest(counts *[longest + 1]int64) int { return slices.Index(counts[:], slices.Max(counts[:])) }

func (p *precision) mostDigits() int {
	most := longest
	for most > 1 && p.digits[most] == 0 {
		most--
	}
	return most
}

// fixed reports whether the values were printed with a fixed number of decimals.
func (p *precision) fixed() bool {
	decimals := commonest(&p.decimals)
	sameDigits := p.digits[commonest(&p.digits)] == p.count
	return !p.scientific && decimals > 0 && p.decimals[decimals] == p.count && (p.padded || !sameDigits && p.inexact)
}

// full reports whether the significant digits are enough for floats of a type.
func (p *precision) full(t data.Type) bool {
	most := p.mostDigits()
	if t == data.Float32 {
		return most >= 9 || most == 8 && !p.longerThan32
	}
	return most >= 17 || most == 16 && !p.longerThan64
}

// format describes the column as floats of a type. othersFull says that the
// file prints another column in full, which then goes for a constant like 0.1.
func (p *precision) format(t data.Type, othersFull bool) data.Format {
	if p.count == 0 {
		return data.Format{}
	}
	f := data.Format{
		Digits: p.mostDigits(), UsualDigits: commonest(&p.digits), UsualDecimals: commonest(&p.decimals),
		Fixed: p.fixed(), Single: !p.notSingle,
	}
	nearlyFull := t == data.Float32 && f.Digits >= 7 && !p.longerThan32 || f.Digits >= 15 && !p.longerThan64
	switch unit := math.Pow10(-f.UsualDecimals); {
	case othersFull && !p.padded && (len(p.distinct) <= fewValues || nearlyFull):
	case f.Fixed && (p.least == 0 && f.UsualDecimals < 9 || p.least > 0 && unit > spacing(p.least, t)):
		f.Step = unit
	case !f.Fixed && (p.inexact || p.padded) && !p.full(t):
		f.Step = math.Pow10(int(math.Floor(math.Log10(max(p.greatest, 1e-300)))) + 1 - f.Digits)
	}
	return f
}

// spacing returns the gap below a positive float.
func spacing(x float64, t data.Type) float64 {
	if t == data.Float32 {
		return float64(float32(x) - math.Nextafter32(float32(x), 0))
	}
	return x - math.Nextafter(x, 0)
}
