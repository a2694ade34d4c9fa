package detmath64

import "math"

// Pow returns x^y. A power that a float64 can hold is exact. Pow(x, 2) is x*x,
// Pow(x, -1) is 1/x, and for a positive x Pow(x, 0.5) is math.Sqrt(x).
//
// Special cases, of which the first that fits applies:
//
//	Pow(x, ±0)    = 1     for any x
//	Pow(1, y)     = 1     for any y
//	Pow(NaN, y)   = NaN
//	Pow(x, NaN)   = NaN
//	Pow(x, 1)     = x
//	Pow(-1, ±Inf) = 1
//	Pow(x, +Inf)  = +Inf  for |x| > 1, and +0 for |x| < 1
//	Pow(x, -Inf)  = +0    for |x| > 1, and +Inf for |x| < 1
//	Pow(+0, y)    = +0    for y > 0, and +Inf for y < 0
//	Pow(+Inf, y)  = +Inf  for y > 0, and +0 for y < 0
//	Pow(x, y)     = -Pow(-x, y)  for x < 0 or x = -0, and an odd integer y
//	Pow(x, y)     = Pow(-x, y)   for x < 0 and an even y, and for x = -0 or -Inf
//	Pow(x, y)     = NaN   for any other x < 0
//
// It is e^(y·log x). The exponent can reach 745, which magnifies a relative error
// as many times, so the logarithm and the product are carried to about 68 bits.
//
//go:noinline
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return itself(float64(x * x))
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case y == 1:
		return x
	case y == -1:
		return 1 / x
	case !isPositiveFinite(x):
		return powOfOtherBase(x, y)
	case y == 0.5:
		return math.Sqrt(x)
	}

	log, logLo := preciseLog(x)
	estimate := float64(y * log)
	if !(math.Abs(estimate) < expLimit) {
		return expBeyond(estimate)
	}
	yHead, logHead := head(y), head(log)
	exponent := float64(yHead * logHead)
	exponentLo := float64((y-yHead)*logHead) + float64(y*(log-logHead+logLo))

	// This is reduceExp, for an argument in two parts.
	n, k := nearest(float64(estimate * (256 / math.Ln2)))
	return expSteps(k, exponent-float64(n*expStepHi)+(exponentLo-float64(n*expStepLo)))
}

// powOfOtherBase returns x^y for an x that is zero, infinite or negative, and a y
// that is neither zero nor NaN.
func powOfOtherBase(x, y float64) float64 {
	integer, odd := parity(y)
	var power float64
	switch size := math.Abs(x); {
	case size == 0:
		power = expBeyond(-y)
	case size > math.MaxFloat64:
		power = expBeyond(y)
	case integer:
		power = Pow(size, y)
	default:
		return math.NaN()
	}
	if odd {
		return timesSign(power, x)
	}
	return power
}

// parity reports whether y is an integer, and whether an odd one. Like every
// float64 from 2^53 on, an infinity counts as even. y must not be zero.
func parity(y float64) (integer, odd bool) {
	b := math.Float64bits(y)
	e := int(b>>52&0x7FF) - bias
	if e < 0 {
		return false, false
	}
	// Shift the units digit to the top. The digits after the point follow it.
	digits := (b<<11 | 1<<63) << uint(e)
	return digits<<1 == 0, digits == 1<<63
}

// preciseLog returns log x rounded, and the rest of it to about 2^-68 of the
// whole, for a positive finite x.
func preciseLog(x float64) (hi, lo float64) {
	hi, lo, r := reduceLog(x)

	// In the series of log(1 + r), the term r²/2 is too large to round, so its
	// leading part is made exact. The terms after r⁹ add up to less than 2^-83.
	rHead := head(r)
	hi, linearErr := addSmaller(hi, r)
	hi, squareErr := addSmaller(hi, float64(float64(rHead*rHead)*-0.5))
	squareLo := float64(float64((r-rHead)*(r+rHead)) * -0.5)

	r2 := float64(r * r)
	p := 1.0/7 - float64(r*(1.0/8)) + float64(r2*(1.0/9))
	p = 1.0/5 - float64(r*(1.0/6)) + float64(r2*p)
	p = 1.0/3 - float64(r*(1.0/4)) + float64(r2*p)
	return addSmaller(hi, lo+linearErr+squareErr+squareLo+float64(float64(r*r2)*p))
}
