package detmath64

import "math"

// Asin returns the arcsine of x, from -π/2 to π/2.
//
// Special cases:
//
//	Asin(±0)  = ±0
//	Asin(x)   = NaN  for |x| > 1
//	Asin(NaN) = NaN
//
// Up to |x| = 1/2 it is a polynomial: the Taylor series, shortened by Chebyshev
// economization. Beyond that it is π/2 - 2·arcsin √((1 - |x|)/2).
//
//go:noinline
func Asin(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return x
	case size <= 0.5:
		return x + asinRest(x, float64(x*x))
	case size <= 1:
		hi, lo := acosParts(size)
		return timesSign(turnBack(1, hi, lo), x)
	}
	return math.NaN()
}

// Acos returns the arccosine of x, from 0 to π.
//
// Special cases:
//
//	Acos(1)   = +0
//	Acos(x)   = NaN  for |x| > 1
//	Acos(NaN) = NaN
//
// Up to |x| = 1/2 it is π/2 - arcsin x, with the polynomial of [Asin]. Beyond
// that it is 2·arcsin √((1 - |x|)/2), or π minus that for a negative x.
//
//go:noinline
func Acos(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size <= 0.5:
		return turnBack(1, x, asinRest(x, float64(x*x)))
	case !(size <= 1):
		return math.NaN()
	}
	hi, lo := acosParts(size)
	if x < 0 {
		return turnBack(2, hi, lo)
	}
	return hi + lo
}

// turnBack returns quarters·π/2 - (hi + lo), for 0, 1 or 2 quarters and |hi| < 2.
func turnBack(quarters, hi, lo float64) float64 {
	sum, err := addSmaller(float64(quarters*halfPiHi), -hi)
	return sum + (err + float64(quarters*halfPiLo) - lo)
}

// acosParts returns arccos x as hi + lo, for x from 1/2 to 1.
func acosParts(x float64) (hi, lo float64) {
	if x == 1 {
		return 0, 0
	}
	// The square is exact. Its root is rootHead + rootTail to about 78 bits.
	square := float64((1 - x) * 0.5)
	root := math.Sqrt(square)
	rootHead := head(root)
	rootTail := (square - float64(rootHead*rootHead)) / (root + rootHead)
	lo = rootTail + asinRest(root, square)
	return rootHead + rootHead, lo + lo
}

// asinRest returns arcsin x - x, for |x| ≤ 1/2 and x2 = x².
func asinRest(x, x2 float64) float64 {
	// Pairs of terms do not wait for each other, as single ones would. The first
	// term is added last, so that only one sum of its size is rounded.
	c := &asinSeries
	x4 := float64(x2 * x2)
	p := c[11] + float64(x2*c[12]) + float64(x4*c[13])
	p = c[9] + float64(x2*c[10]) + float64(x4*p)
	p = c[7] + float64(x2*c[8]) + float64(x4*p)
	p = c[5] + float64(x2*c[6]) + float64(x4*p)
	p = c[3] + float64(x2*c[4]) + float64(x4*p)
	p = c[1] + float64(x2*c[2]) + float64(x4*p)
	return float64(float64(x*x2) * (c[0] + float64(x2*p)))
}
