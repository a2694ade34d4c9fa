// Package extended multiplies and adds as the x87 does, with 64 bits of
// significand, rounding to nearest. Unlike fp.X87 it allocates nothing.
//
// The exponent has no bound. That of the x87 is never reached by a sum of
// products of float64.
package extended

import (
	"math"
	"math/bits"
)

// Float is ±significand × 2^exponent, or else an infinity or a NaN.
type Float struct {
	significand uint64 // 0, or with its top bit set
	exponent    int
	negative    bool
	special     float64 // the infinity or NaN; 0 for a finite number
}

// The layout of a float64.
const (
	fractionBits  = 52
	allOnes       = 0x7FF // the exponent field of infinities and NaNs
	leastExponent = -1074 // of the last bit of a subnormal
)

// From returns x, exactly.
func From(x float64) Float {
	raw := math.Float64bits(x)
	field, significand := int(raw>>fractionBits&allOnes), raw&(1<<fractionBits-1)
	if field == allOnes {
		return Float{special: x}
	}
	if field > 0 {
		significand |= 1 << fractionBits
	}
	shift := bits.LeadingZeros64(significand)
	return Float{significand: significand << shift, exponent: leastExponent + max(field-1, 0) - shift, negative: raw>>63 == 1}
}

// Product returns x × y.
func Product(x, y float64) Float {
	a, b := From(x), From(y)
	if a.special != 0 || b.special != 0 {
		return Float{special: x * y}
	}
	hi, lo := bits.Mul64(a.significand, b.significand)
	return round(hi, lo, a.exponent+b.exponent+64, a.negative != b.negative)
}

// Add returns a + b.
func (a Float) Add(b Float) Float {
	switch {
	case a.special != 0 || b.special != 0:
		return Float{special: a.special + b.special}
	case a.significand == 0 && b.significand == 0:
		return Float{negative: a.negative && b.negative}
	case a.significand == 0:
		return b
	case b.significand == 0:
		return a
	}
	bIsLarger := b.exponent > a.exponent || b.exponent == a.exponent && b.significand > a.significand
	if bIsLarger {
		a, b = b, a
	}
	// Both move down by one more bit, which leaves room for a carry.
	aHi, aLo := shiftDown(a.significand, 1)
	bHi, bLo := shiftDown(b.significand, 1+a.exponent-b.exponent)
	if a.negative == b.negative {
		lo, carry := bits.Add64(aLo, bLo, 0)
		return round(aHi+bHi+carry, lo, a.exponent+1, a.negative)
	}
	lo, borrow := bits.Sub64(aLo, bLo, 0)
	hi := aHi - bHi - borrow
	return round(hi, lo, a.exponent+1, a.negative && hi|lo != 0)
}

// Float64 stores a as a float64, which rounds it again.
func (a Float) Float64() float64 {
	if a.special != 0 {
		return a.special
	}
	var raw uint64
	if a.significand != 0 {
		dropped := max(63-fractionBits, leastExponent-a.exponent)
		kept, rest := shiftDown(a.significand, dropped)
		if roundsUp(kept, rest) {
			kept++
		}
		// The leading bit of kept, and any carry out of it, adds into the exponent field.
		field := uint64(min(a.exponent+dropped-leastExponent, allOnes))
		raw = min(field<<fractionBits+kept, allOnes<<fractionBits)
	}
	if a.negative {
		raw |= 1 << 63
	}
	return math.Float64frombits(raw)
}

// shiftDown returns x / 2^n as a whole part and 64 bits of fraction, whose last
// bit is set if any that follow it are.
func shiftDown(x uint64, n int) (whole, fraction uint64) {
	if n <= 64 {
		return x >> n, x << (64 - n)
	}
	fraction = x >> (n - 64)
	if fraction<<(n-64) != x {
		fraction |= 1
	}
	return 0, fraction
}

// round returns the Float nearest to (whole + fraction/2^64) × 2^exponent.
func round(whole, fraction uint64, exponent int, negative bool) Float {
	if whole == 0 {
		whole, fraction, exponent = fraction, 0, exponent-64
	}
	shift := bits.LeadingZeros64(whole)
	whole, fraction, exponent = whole<<shift|fraction>>(64-shift), fraction<<shift, exponent-shift
	switch {
	case !roundsUp(whole, fraction):
	case whole == math.MaxUint64:
		whole, exponent = 1<<63, exponent+1
	default:
		whole++
	}
	return Float{significand: whole, exponent: exponent, negative: negative}
}

// roundsUp applies the rule "to nearest, with ties to even".
func roundsUp(whole, fraction uint64) bool {
	const half = 1 << 63
	return fraction > half || fraction == half && whole&1 == 1
}
