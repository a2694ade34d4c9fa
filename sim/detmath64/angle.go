package detmath64

import (
	"math"
	"math/bits"
)

// Sin, Cos and Tan write an angle as k steps of π/128, plus a remainder of about
// half a step at most. Only k modulo a full turn matters.
const (
	fullTurn    = 256
	quarterTurn = fullTurn / 4

	// Below tinyAngle, x²/2 is under 2^-55: sin x and tan x round to x, and cos x to 1.
	tinyAngle = 0x1p-27
)

// reduceAngle splits a finite angle into k steps and a remainder rHead + rTail.
// The head has 26 bits, and the sum is good to about 2^-61 of itself.
func reduceAngle(x float64) (k int, rHead, rTail float64) {
	size := math.Abs(x)
	if size >= 1<<20 {
		return reduceAnyAngle(x)
	}
	// Cody and Waite's method. Here k has 26 bits, so both products are exact, and
	// r is a multiple of 2^-59 below 2^-6 unless it is x itself: it is exact too.
	n, k := nearest(float64(x * (128 / math.Pi)))
	r := x - float64(n*sinStepHi) - float64(n*sinStepMid)

	// The three parts of the step are good to about 2^-107 of x, which is not
	// enough when most of x cancels.
	if math.Abs(r) < float64(size*0x1p-40) {
		return reduceAnyAngle(x)
	}
	rHead = head(r)
	return k, rHead, r - rHead - float64(n*sinStepLo)
}

// reduceAnyAngle is reduceAngle by Payne and Hanek's method, for |x| ≥ 2^-12.
//
// With |x| = m·2^e for an integer m, the bits of 2^e/2π before the point add only
// whole turns. So m times the 192 bits after the point, left to overflow, is the
// fraction of a turn to within 2^-139. No float64 comes closer than 2^-64 of a
// turn to a nonzero multiple of π/2, so 75 good bits remain where it matters.
func reduceAnyAngle(x float64) (k int, rHead, rTail float64) {
	b := math.Float64bits(x)
	m := b&fractionMask | 1<<52
	skip := uint(b>>52&0x7FF) - (bias + 52) + 64 // e, and the word before the point
	words, shift := turnsPerRadian[skip/64:][:4], skip%64
	upper, low := bits.Mul64(m, window(words[2], words[3], shift))
	high, middle := bits.Mul64(m, window(words[1], words[2], shift))
	middle, carry := bits.Add64(middle, upper, 0)
	high += m*window(words[0], words[1], shift) + carry

	// The top 8 bits count steps. The rest, read as signed, are the way from the
	// nearest step. Flipping every bit negates that to within 2^-128 of a step.
	k = int((high + 1<<55) >> 56)
	high, low = window(high, middle, 8), window(middle, low, 8)
	flip := uint64(int64(high) >> 63)
	high, low = high^flip, low^flip

	// Multiply the leading 64 bits by π/128, and cut the product into two floats.
	zeros := bits.LeadingZeros64(high | 1)
	product, _ := bits.Mul64(window(high, low, uint(zeros)), piBits)
	unit := math.Float64frombits(math.Float64bits(pow2(-69-zeros)) | (b^flip)&signBit)
	const tailMask = 1<<38 - 1
	rHead = float64(float64(int64(product>>38)) * float64(unit*(tailMask+1)))
	rTail = float64(float64(int64(product&tailMask)) * unit)
	if x < 0 {
		k = -k
	}
	return k, rHead, rTail
}

// window returns 64 of the 128 bits of high and low, after skipping fewer than 64.
func window(high, low uint64, skip uint) uint64 { return high<<(skip%64) | low>>1>>(^skip%64) }
