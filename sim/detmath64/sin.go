package detmath64

import "math"

// Sin returns the sine of x radians.
//
// Special cases:
//
//	Sin(±0)   = ±0
//	Sin(±Inf) = NaN
//	Sin(NaN)  = NaN
//
// With x = a + r for a multiple a of π/128, it is sin a·cos r + cos a·sin r, from
// a table for a and Taylor series for r. The split is accurate for every x.
//
//go:noinline
func Sin(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return x
	case !(size <= math.MaxFloat64):
		return math.NaN()
	}
	k, rHead, rTail := reduceAngle(x)
	sinRest, cosRest := sinSeries(rHead + rTail)
	hi, lo := sinParts(k, rHead, rTail+sinRest, cosRest)
	return hi + lo
}

// Cos returns the cosine of x radians.
//
// Special cases:
//
//	Cos(±0)   = 1
//	Cos(±Inf) = NaN
//	Cos(NaN)  = NaN
//
// The method is that of [Sin], a quarter turn further on in the table.
//
//go:noinline
func Cos(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return 1
	case !(size <= math.MaxFloat64):
		return math.NaN()
	}
	k, rHead, rTail := reduceAngle(x)
	sinRest, cosRest := sinSeries(rHead + rTail)
	hi, lo := sinParts(k+quarterTurn, rHead, rTail+sinRest, cosRest)
	return hi + lo
}

// Sincos returns Sin(x) and Cos(x), to the bit.
//
// Special cases:
//
//	Sincos(±0)   = ±0, 1
//	Sincos(±Inf) = NaN, NaN
//	Sincos(NaN)  = NaN, NaN
//
// The two share the split of the angle and the series.
//
//go:noinline
func Sincos(x float64) (sin, cos float64) {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return x, 1
	case !(size <= math.MaxFloat64):
		return math.NaN(), math.NaN()
	}
	k, rHead, rTail := reduceAngle(x)
	sinRest, cosRest := sinSeries(rHead + rTail)
	sin, sinLo := sinParts(k, rHead, rTail+sinRest, cosRest)
	cos, cosLo := sinParts(k+quarterTurn, rHead, rTail+sinRest, cosRest)
	return sin + sinLo, cos + cosLo
}

// sinSeries returns sin r - r and cos r - 1. For |r| ≤ π/256, the Taylor series
// to r⁷ and to r⁶ have relative errors below 2^-66 in sin r and cos r.
func sinSeries(r float64) (sinRest, cosRest float64) {
	r2 := float64(r * r)
	return float64(float64(r*r2) * (float64(r2*(1.0/120-float64(r2*(1.0/5040)))) - 1.0/6)),
		float64(r2 * (float64(r2*(1.0/24-float64(r2*(1.0/720)))) - 1.0/2))
}

// sinParts returns sin(kπ/128 + r) as hi + lo, given that sin r is sinHead +
// sinTail with a head of 26 bits, and that cos r is 1 + cosRest.
func sinParts(k int, sinHead, sinTail, cosRest float64) (hi, lo float64) {
	sinA, cosA := &sinTable[k&(fullTurn-1)], &sinTable[(k+quarterTurn)&(fullTurn-1)]
	// The two large terms are multiplied and added without error.
	hi, err := addSmaller(sinA.hi, float64(cosA.hi*sinHead))
	lo = sinA.lo + float64(cosA.lo*sinHead) + float64((cosA.hi+cosA.lo)*sinTail)
	return hi, lo + float64((sinA.hi+sinA.lo)*cosRest) + err
}
