package detmath64

import "math"

// Exp returns e^x.
//
// Special cases:
//
//	Exp(±0)  = 1
//	Exp(x)   = +Inf  for x > 709.782712893384, and for +Inf
//	Exp(x)   = +0    for x < -745.1332191019411, and for -Inf
//	Exp(NaN) = NaN
//
// With x = k·ln(2)/256 + r, e^x is 2^(k/256)·e^r. The first factor comes from a
// table, and the second from its Taylor series.
//
//go:noinline
func Exp(x float64) float64 {
	if !(math.Abs(x) < expLimit) {
		return expBeyond(x)
	}
	return expSteps(reduceExp(x))
}

// Exp2 returns 2^x. It is exact for an integer x.
//
// Special cases:
//
//	Exp2(±0)  = 1
//	Exp2(x)   = +Inf  for x ≥ 1024, and for +Inf
//	Exp2(x)   = +0    for x ≤ -1075, and for -Inf
//	Exp2(NaN) = NaN
//
// The method is that of [Exp], with r = (x - k/256)·ln(2).
//
//go:noinline
func Exp2(x float64) float64 {
	if !(math.Abs(x) < 1075) {
		return expBeyond(x)
	}
	steps := float64(x * 256)
	n, k := nearest(steps)
	return expSteps(k, float64((steps-n)*(math.Ln2/256)))
}

// Expm1 returns e^x - 1, which near x = 0 is more accurate than Exp(x) - 1.
//
// Special cases:
//
//	Expm1(±0)   = ±0
//	Expm1(x)    = +Inf  for x > 709.782712893384, and for +Inf
//	Expm1(-Inf) = -1
//	Expm1(NaN)  = NaN
//
// Below |x| = 1/16 it sums the Taylor series. Elsewhere it subtracts 1 from the
// result of [Exp] before that is rounded.
//
//go:noinline
func Expm1(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 50:
		hi, lo := expm1Parts(x)
		return hi + lo
	case x < 0:
		return -1
	}
	return Exp(x) // Beside e^50, which is over 2^72, the 1 does not count.
}

// expLimit is a size of x from which e^x is certain to overflow or round to 0.
const expLimit = 746

// expBeyond returns the exponential of NaN or of an x too far from zero.
func expBeyond(x float64) float64 {
	switch {
	case x > 0:
		return math.Inf(1)
	case x < 0:
		return 0
	}
	return math.NaN()
}

// reduceExp writes x as k·ln(2)/256 + r, for |x| < expLimit. The 19 bits of k
// and the 34 of expStepHi fit a float64, so the difference that cancels is exact.
func reduceExp(x float64) (k int, r float64) {
	n, k := nearest(float64(x * (256 / math.Ln2)))
	return k, x - float64(n*expStepHi) - float64(n*expStepLo)
}

// expSeries returns e^r - 1. For |r| ≤ ln(2)/512, the terms after r⁵ add up to
// less than 2^-66.
func expSeries(r float64) float64 {
	r2 := float64(r * r)
	return r + float64(r2*(1.0/2+float64(r*(1.0/6))+float64(r2*(1.0/24+float64(r*(1.0/120))))))
}

// expParts returns 2^(k/256)·(1 + p) as (hi + lo)·2^e, with hi between 1 and 2.
func expParts(k int, p float64) (hi, lo float64, e int) {
	power := &expTable[k&255]
	return power.hi, power.lo + float64(power.hi*p), k >> 8
}

// expSteps returns 2^(k/256)·e^r, rounded.
func expSteps(k int, r float64) float64 {
	hi, lo, e := expParts(k, expSeries(r))
	if e <= -1022 || e > 1023 {
		return scale(hi, lo, e)
	}
	return float64((hi + lo) * pow2(e))
}

// expm1Parts returns e^x - 1 as hi + lo, for |x| < 50.
func expm1Parts(x float64) (hi, lo float64) {
	if math.Abs(x) < 1.0/16 {
		// The terms after x¹⁰ add up to less than 2^-65 of x.
		x2 := float64(x * x)
		p := 1.0/40320 + float64(x*(1.0/362880)) + float64(x2*(1.0/3628800))
		p = 1.0/720 + float64(x*(1.0/5040)) + float64(x2*p)
		p = 1.0/24 + float64(x*(1.0/120)) + float64(x2*p)
		return x, float64(x2 * (1.0/2 + (float64(x*(1.0/6)) + float64(x2*p))))
	}
	k, r := reduceExp(x)
	hi, lo, e := expParts(k, expSeries(r))
	hi, err := add(float64(hi*pow2(e)), -1)
	return hi, err + float64(lo*pow2(e))
}
