package detmath64

import "math"

// Sinh returns the hyperbolic sine of x.
//
// Special cases:
//
//	Sinh(±0)  = ±0
//	Sinh(±x)  = ±Inf  for x > 710.4758600739439, and for +Inf
//	Sinh(NaN) = NaN
//
// Below |x| = 1/4 it sums the Taylor series. Elsewhere it is (e^x - e^-x)/2,
// from two results of [Exp] before they are rounded.
//
//go:noinline
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-27:
		return x
	case size < 1.0/4:
		// The terms after x¹³ add up to less than 2^-68 of x.
		x2 := float64(x * x)
		x4 := float64(x2 * x2)
		p := 1.0/39916800 + float64(x2*(1.0/6227020800))
		p = 1.0/5040 + float64(x2*(1.0/362880)) + float64(x4*p)
		p = 1.0/6 + (float64(x2*(1.0/120)) + float64(x4*p))
		return x + float64(float64(x*x2)*p)
	case size < expLimit:
		return timesSign(meanOfExps(size, -1), x)
	case math.IsNaN(x):
		return math.NaN()
	}
	return timesSign(math.Inf(1), x)
}

// Cosh returns the hyperbolic cosine of x.
//
// Special cases:
//
//	Cosh(±0)  = 1
//	Cosh(±x)  = +Inf  for x > 710.4758600739439, and for +Inf
//	Cosh(NaN) = NaN
//
// It is (e^x + e^-x)/2, from two results of [Exp] before they are rounded.
//
//go:noinline
func Cosh(x float64) float64 {
	size := math.Abs(x)
	if !(size < expLimit) {
		return expBeyond(size)
	}
	return meanOfExps(size, +1)
}

// Tanh returns the hyperbolic tangent of x.
//
// Special cases:
//
//	Tanh(±0)   = ±0
//	Tanh(±Inf) = ±1
//	Tanh(NaN)  = NaN
//
// It is t/(t + 2), where t is the result of [Expm1] at 2|x| before it is rounded.
//
//go:noinline
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-27:
		return x
	case size < 20:
		t, tLo := addSmaller(expm1Parts(size + size))
		d, dLo := add(t, 2)
		return timesSign(divide(t, tLo, d, dLo+tLo), x)
	case math.IsNaN(x):
		return math.NaN()
	}
	return timesSign(1, x)
}

// meanOfExps returns (e^x + sign·e^-x)/2, for 0 ≤ x < expLimit and a sign of ±1.
func meanOfExps(x, sign float64) float64 {
	k, r := reduceExp(x)
	if x > 24 {
		// Here e^-x is below 2^-69 of e^x. Going back 256 steps halves e^x before
		// it can overflow.
		return expSteps(k-256, r)
	}
	// The series of e^r - 1 and of e^-r - 1 differ in the sign of the odd terms.
	r2 := float64(r * r)
	even := float64(r2 * (1.0/2 + float64(r2*(1.0/24))))
	odd := r + float64(float64(r*r2)*(1.0/6+float64(r2*(1.0/120))))
	up, upLo, upExp := expParts(k, even+odd)
	down, downLo, downExp := expParts(-k, even-odd)
	upScale, downScale := pow2(upExp-1), float64(sign*pow2(downExp-1))
	sum, err := addSmaller(float64(up*upScale), float64(down*downScale))
	return sum + (err + float64(downLo*downScale) + float64(upLo*upScale))
}
