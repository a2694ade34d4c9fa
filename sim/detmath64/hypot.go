package detmath64

import "math"

// Hypot returns √(p² + q²), and overflows or underflows only if that value does.
//
// Special cases:
//
//	Hypot(±Inf, q) = +Inf  for any q
//	Hypot(p, ±Inf) = +Inf  for any p
//	Hypot(NaN, q)  = NaN   for any other q
//	Hypot(p, NaN)  = NaN   for any other p
//	Hypot(p, ±0)   = |p|
//
// It takes the square root of the rounded sum, and corrects that by the distance
// of its square from the true sum.
//
//go:noinline
func Hypot(p, q float64) float64 {
	// Sizes compare as their bits do, with NaN above infinity.
	largeBits, smallBits := math.Float64bits(p)&^signBit, math.Float64bits(q)&^signBit
	if largeBits < smallBits {
		largeBits, smallBits = smallBits, largeBits
	}
	large, small := math.Float64frombits(largeBits), math.Float64frombits(smallBits)

	e := 0
	switch {
	case 0x1p-400 < large && large < 0x1p400:
	case largeBits == infBits || smallBits == infBits:
		return math.Inf(1)
	case largeBits > infBits || large == 0:
		return itself(large)
	case large > 1:
		large, small, e = float64(large*0x1p-700), float64(small*0x1p-700), 700
	default:
		large, small, e = float64(large*0x1p700), float64(small*0x1p700), -700
	}

	// The squares of the heads are exact, and so is the first difference, since
	// root is less than 1.5 times large.
	root := math.Sqrt(float64(large*large) + float64(small*small))
	hi, largeHead, smallHead := head(root), head(large), head(small)
	heads := float64(largeHead*largeHead) - float64(hi*hi) + float64(smallHead*smallHead)
	tails := float64((large-largeHead)*(large+largeHead)) + float64((small-smallHead)*(small+smallHead))
	lo := (heads + tails) / (root + hi)
	if e != 0 {
		return scale(hi, lo, e)
	}
	return hi + lo
}
