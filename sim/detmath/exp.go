package detmath

import "math"

// Exp returns e^x, correctly rounded, subnormal results included.
//
// Special cases:
//
//	Exp(±0)   = 1
//	Exp(x)    = +Inf  for x > 88.72283, and for +Inf
//	Exp(x)    = +0    for x < -103.97208, and for -Inf
//	Exp(NaN)  = NaN
func Exp(x float32) float32 {
	// The last arguments with a finite and with a nonzero result. Go does not
	// define the conversion of a float64 that is too large for a float32.
	const highest, lowest = 0x1.62e42ep+6, -0x1.9fe368p+6
	if !(lowest <= x && x <= highest) {
		switch {
		case x > 0:
			return math.Float32frombits(infBits)
		case x < 0:
			return 0
		}
		return nan()
	}

	// With x = k·ln(2)/256 + r, e^x is 2^(k/256)·e^r. The 16 bits of k and the
	// 37 of expStepHi fit a float64, so the difference that cancels is exact.
	n, k := nearest(float64(float64(x) * (256 / math.Ln2)))
	r := float64(x) - float64(n*expStepHi) - float64(n*expStepLo)

	// The whole part of k/256 goes into the exponent. The shift keeps 12 bits of
	// it, so a negative k wraps to the right value.
	scale := math.Float64frombits(math.Float64bits(expTable[k%256]) + uint64(k>>8)<<52)

	// For |r| ≤ ln(2)/512, the Taylor series of e^r - 1 to r⁴ is off by less
	// than 2^-54. That rounds every argument rightly: Exp has no hard cases.
	r2 := float64(r * r)
	p := r + float64(r2*(1.0/2+float64(r*(1.0/6))+float64(r2*(1.0/24))))
	return float32(scale + float64(scale*p))
}
