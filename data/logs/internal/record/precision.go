package record

import (
	"math"
	"slices"
	"strconv"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/numeral"
)

const (
	longest       = 40   // digits and decimals are counted up to here
	shortestCheck = 2048 // values that are tested for being the shortest print
	fewValues     = 16
	convincing    = 8 // bits of evidence, which chance gives once in 256 times
)

// DigitWatch follows the decimals of a column, to tell whether they pin down
// the floats that were printed.
type DigitWatch struct {
	Digits, decimals [longest + 1]int64 // how many values have each length
	Count            int64
	least, Greatest  float64 // sizes, apart from 0
	Scientific       bool
	unscaled         bool // a value has no exponent
	padded           bool // a value ends in a 0 that says nothing but the format
	Inexact          bool // a value is no binary fraction, so was rounded
	NotSingle        bool // a value is not the print of any float32
	// A shortest print reads back as its float, however few its digits.
	longerThan32, longerThan64 bool
	distinct                   []uint64 // up to fewValues+1
	// The evidence, in bits, that the values are shortest prints of each type, and
	// not rounded to one digit less than the type needs. See shortestEvidence.
	evidence32, evidence64 float64
}

// See takes a printed number.
func (p *DigitWatch) See(n *numeral.Number) {
	size := math.Abs(n.Float())
	if size-size != 0 {
		return
	}
	p.Count++
	p.Digits[min(n.Digits, longest)]++
	p.decimals[min(max(-n.Exponent, 0), longest)]++
	p.Scientific, p.unscaled = p.Scientific || n.Scientific, p.unscaled || !n.Scientific
	if size > p.Greatest {
		p.Greatest = size
	}
	if size > 0 && (size < p.least || p.least == 0) {
		p.least = size
	}
	p.NotSingle = p.NotSingle || !PrintsFloat32(size, n)
	if !p.Inexact || p.Count <= shortestCheck || len(p.distinct) <= fewValues {
		p.seeEarly(size, n)
	}
}

// seeEarly answers the questions that are soon settled for most columns.
func (p *DigitWatch) seeEarly(size float64, n *numeral.Number) {
	p.padded = p.padded || n.Exponent < -1 && n.Digits <= 19 && n.Mantissa%10 == 0
	if !p.Inexact && n.Tag == numeral.TagFloat {
		m, fives := n.Mantissa, -n.Exponent
		for ; fives > 0 && m%5 == 0; fives-- {
			m /= 5
		}
		p.Inexact = fives > 0 || n.Exponent > 0 || n.Digits > 19
	}
	fresh := !slices.Contains(p.distinct, n.Bits)
	if fresh && len(p.distinct) <= fewValues {
		p.distinct = append(p.distinct, n.Bits)
	}
	if fresh && p.Count <= shortestCheck && n.Tag == numeral.TagFloat {
		p.evidence32 += shortestEvidence(size, n.Digits, data.Float32)
		p.evidence64 += shortestEvidence(size, n.Digits, data.Float64)
	}
	if p.Count <= shortestCheck && n.Exponent < -1 {
		p.longerThan32 = p.longerThan32 || n.Digits > shortestDigits(size, 32)
		p.longerThan64 = p.longerThan64 || n.Digits > shortestDigits(size, 64)
	}
}

// fullDigits returns the significant digits that tell all floats of a type apart.
func fullDigits(t data.Type) int {
	if t == data.Float32 {
		return 9
	}
	return 17
}

// shortestEvidence returns how strongly a value suggests a shortest print of type
// t, against a print that is rounded to one digit too few: log₂ of the ratio of
// their likelihoods. The first gives this text for an interval as wide as the
// spacing of the floats, and the second for one unit in its last digit.
func shortestEvidence(size float64, digits int, t data.Type) float64 {
	rounded := fullDigits(t) - 1
	isRoundNumber := digits < rounded-2 // somebody chose it, so it says nothing of the printer
	if isRoundNumber || size < 0x1p-126 || size > math.MaxFloat32 {
		return 0
	}
	unit := math.Pow10(int(math.Floor(math.Log10(size))) + 1 - rounded)
	return math.Log2(spacing(size, t) / unit)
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

// PrintsFloat32 reports whether some float32, printed with n's digits, gives n.
func PrintsFloat32(size float64, n *numeral.Number) bool {
	nearest := float32(size)
	off := math.Abs(float64(nearest) - size)
	var half float64
	if i := uint(-n.Exponent); i < uint(len(halfUnits)) {
		half = halfUnits[i]
	} else {
		half = math.Pow10(n.Exponent) / 2
	}
	if math.Float32bits(nearest)<<9 == 0 && n.Digits <= 8 {
		half *= 2 // the shortest print of a power of two need not be the nearest
	}
	if n.Digits >= 17 && off > 0 {
		return false
	}
	return off <= half+size*0x1p-53
}

// Commonest returns the length that the most values have.
func Commonest(counts *[longest + 1]int64) int { return slices.Index(counts[:], slices.Max(counts[:])) }

// MostDigits returns the significant digits of the longest value.
func (p *DigitWatch) MostDigits() int {
	most := longest
	for most > 1 && p.Digits[most] == 0 {
		most--
	}
	return most
}

// fixed reports whether the values were printed with a fixed number of decimals.
func (p *DigitWatch) fixed() bool {
	decimals := Commonest(&p.decimals)
	sameDigits := p.Digits[Commonest(&p.Digits)] == p.Count
	return !p.Scientific && decimals > 0 && p.decimals[decimals] == p.Count && (p.padded || !sameDigits && p.Inexact)
}

// FallsShort reports whether a number lacks the exponent or the decimals that all values have had.
func (p *DigitWatch) FallsShort(n *numeral.Number) bool {
	return p.Count > 1 && (!p.unscaled && !n.Scientific || p.fixed() && -n.Exponent < Commonest(&p.decimals))
}

// Printer is what all the columns of a file show of how its floats were printed.
type Printer struct {
	shortest32 bool // float32 values of 8 digits are shortest prints
	someFull   bool // some column is in full, which then goes for a constant like 0.1
}

// PrintedColumn is printed floats, with the type that they were given.
type PrintedColumn struct {
	*DigitWatch
	Type  data.Type
	Apart bool // it may have a format of its own, as the box of a dump has
}

// PrinterOf judges the columns of a file that hold printed floats.
func PrinterOf(columns []PrintedColumn) (found Printer) {
	evidence, refuted := 0.0, false
	for _, p := range columns {
		switch {
		case p.fixed() || p.MostDigits() >= fullDigits(data.Float32):
		case !p.NotSingle && !p.longerThan32:
			evidence += p.evidence32
		case p.MostDigits() == fullDigits(data.Float32)-1:
			refuted = true // this column has doubles of 8 digits, so the others may too
		}
	}
	found.shortest32 = !refuted && evidence >= convincing
	found.someFull = slices.ContainsFunc(columns, func(p PrintedColumn) bool {
		return !p.Apart && p.Inexact && !p.fixed() && p.full(p.Type, found)
	})
	return found
}

// full reports whether the significant digits are enough for floats of a type.
// One digit less is enough in a shortest print. Doubles are often rounded to 8
// digits, so there that takes evidence. They are seldom rounded to 16, so there
// it holds until the evidence is against it.
func (p *DigitWatch) full(t data.Type, by Printer) bool {
	switch most := p.MostDigits(); {
	case most != fullDigits(t)-1:
		return most >= fullDigits(t)
	case t == data.Float32:
		return !p.longerThan32 && (by.shortest32 || p.evidence32 >= 2*convincing)
	}
	return !p.longerThan64 && p.evidence64 > -convincing
}

// constants reports whether the values look like a few that somebody chose,
// rather than the rounded results of arithmetic.
func (p *DigitWatch) constants() bool {
	const mostTypedDigits = 4
	repeated := p.Count >= 2*int64(len(p.distinct))
	decimals := Commonest(&p.decimals)
	isRuled := decimals > 1 && p.Count > 2 && p.decimals[decimals] == p.Count // as by %.3f
	return len(p.distinct) <= fewValues && (repeated || p.MostDigits() <= mostTypedDigits && !isRuled)
}

// Format describes the column as floats of a type.
func (p *DigitWatch) Format(t data.Type, by Printer) data.Format {
	if p.Count == 0 {
		return data.Format{}
	}
	f := data.Format{
		Digits: p.MostDigits(), UsualDigits: Commonest(&p.Digits), UsualDecimals: Commonest(&p.decimals),
		Fixed: p.fixed(), Single: !p.NotSingle,
	}
	nearlyFull := t == data.Float32 && f.Digits >= 7 && !p.longerThan32 || f.Digits >= 15 && !p.longerThan64
	switch unit := math.Pow10(-f.UsualDecimals); {
	case p.Greatest == 0 && p.Scientific: // with an exponent, only zero prints as zero
	case by.someFull && !p.padded && (p.constants() || nearlyFull):
	case f.Fixed && (p.least == 0 && f.UsualDecimals < 9 || p.least > 0 && unit > spacing(p.least, t)):
		f.Step = unit
	case !f.Fixed && (p.Inexact || p.padded) && !p.full(t, by):
		f.Step = math.Pow10(int(math.Floor(math.Log10(max(p.Greatest, 1e-300)))) + 1 - f.Digits)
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
