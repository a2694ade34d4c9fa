package detmath64

import "math"

// Atan returns the arctangent of x, from -π/2 to π/2.
//
// Special cases:
//
//	Atan(±0)   = ±0
//	Atan(±Inf) = ±π/2
//	Atan(NaN)  = NaN
//
// Up to |x| = 1 it is arctan c + arctan((x - c)/(1 + xc)), from a table for the
// nearest multiple c of 1/64 and a Taylor series. Beyond that it is
// π/2 - arctan(1/|x|), with the quotient carried to about 78 bits.
//
//go:noinline
func Atan(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return x
	case size <= 1:
		hi, lo := atanParts(size, size, 0)
		return timesSign(hi+lo, x)
	case size < 0x1p60:
		t := 1 / size
		tHead := head(t)
		hi, lo := atanParts(t, tHead, float64(remainder(1, size, tHead)*t))
		return timesSign(turnBack(1, hi, lo), x)
	case math.IsNaN(x):
		return math.NaN()
	}
	return timesSign(halfPiHi, x)
}

// Atan2 returns the angle of the point (x, y), from -π to π, with the sign of y.
//
// Special cases, where y is positive and finite:
//
//	Atan2(±0, x)      = ±0    for x > 0, and for x = +0
//	Atan2(±0, x)      = ±π    for x < 0, and for x = -0
//	Atan2(±y, ±0)     = ±π/2  for either zero
//	Atan2(±y, +Inf)   = ±0
//	Atan2(±y, -Inf)   = ±π
//	Atan2(±Inf, x)    = ±π/2  for a finite x
//	Atan2(±Inf, +Inf) = ±π/4
//	Atan2(±Inf, -Inf) = ±3π/4
//	Atan2(NaN, x)     = NaN   for any x
//	Atan2(y, NaN)     = NaN   for any y
//
// It divides the smaller size by the larger to about 78 bits, goes on as [Atan]
// does, and reflects the angle into the octant of the point.
//
//go:noinline
func Atan2(y, x float64) float64 {
	// Sizes compare as their bits do, with NaN above infinity.
	smallBits, largeBits := math.Float64bits(y)&^signBit, math.Float64bits(x)&^signBit
	index := math.Float64bits(x) >> 63
	if smallBits > largeBits {
		smallBits, largeBits, index = largeBits, smallBits, index+2
	}
	small, large := math.Float64frombits(smallBits), math.Float64frombits(largeBits)

	// Bring both to where the remainder of their quotient cannot underflow.
	switch {
	case 0x1p-500 < large && large <= math.MaxFloat64:
	case largeBits > infBits:
		return math.NaN()
	case smallBits == infBits:
		small, large = 1, 1
	case largeBits == infBits || large == 0:
		small, large = 0, 1
	default:
		small, large = float64(small*0x1p600), float64(large*0x1p600)
	}

	// A tiny quotient is its own arctangent, to 2^-120 of itself.
	hi, lo := small/large, 0.0
	if hi > 0x1p-60 {
		tHead := head(hi)
		hi, lo = atanParts(hi, tHead, remainder(small, large, tHead)/large)
	}
	octant := &octants[index%4]
	return math.Copysign(turnBack(octant.quarters, float64(octant.back*hi), float64(octant.back*lo)), y)
}

// octants turns the angle a from the nearest axis into the angle of a point above
// the x axis, which is quarters·π/2 - back·a.
var octants = [4]struct{ quarters, back float64 }{
	{0, -1}, // near the positive x axis
	{2, +1}, // near the negative x axis
	{1, +1}, // right of the y axis
	{1, -1}, // left of the y axis
}

// atanParts returns the arctangent of tHi + tLo as hi + lo. That sum must be from
// 0 to 1, and t the nearest float64 to it.
func atanParts(t, tHi, tLo float64) (hi, lo float64) {
	n, k := nearest(float64(t * 64))
	c := float64(n * (1.0 / 64))
	tc := float64(t * c)
	distance := tHi - c
	u := (distance + tLo) / (1 + tc)

	// For |u| ≤ 2^-7, the terms after u⁷ add up to less than 2^-59 of u.
	u2 := float64(u * u)
	rest := float64(float64(u*u2) * (float64(u2*(1.0/5-float64(u2*(1.0/7)))) - 1.0/3))

	// The first term, u, has been rounded too often to add as it is. It equals
	// (t - c) - u·tc, where the difference is exact and the product is small.
	atanC := &atanTable[k]
	hi, err := addSmaller(atanC.hi, distance)
	return hi, atanC.lo + err + tLo + (rest - float64(u*tc))
}

// remainder returns n - q·d, for a q of 26 bits that is close to n/d. The
// products are exact unless they underflow, so only the small result is rounded.
func remainder(n, d, q float64) float64 {
	dHead := head(d)
	return n - float64(q*dHead) - float64(q*(d-dHead))
}
