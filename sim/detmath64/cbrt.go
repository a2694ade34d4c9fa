package detmath64

import "math"

// Cbrt returns the cube root of x. It is exact for a perfect cube.
//
// Special cases:
//
//	Cbrt(±0)   = ±0
//	Cbrt(±Inf) = ±Inf
//	Cbrt(NaN)  = NaN
//
// With |x| = 8^e·c³·(1 + r) for a c from a table, the root is 2^e·c·∛(1 + r). The
// last factor comes from its binomial series.
//
//go:noinline
func Cbrt(x float64) float64 {
	b := math.Float64bits(x) &^ signBit
	if b-minNormalBits >= infBits-minNormalBits {
		if b == 0 || b >= infBits {
			return itself(x)
		}
		return float64(Cbrt(float64(x*0x1p54)) * 0x1p-18)
	}

	// The bias is a multiple of 3, so the exponent field can be divided as it is.
	field := uint32(b >> 52)
	e, octave := int(field/3)-bias/3, uint64(field%3)
	m := math.Float64frombits(b&fractionMask | (bias+octave)<<52)
	c := cbrtTable[octave*64+b>>46%64]

	// c has 17 bits, so its cube is exact, and so is the difference from m.
	cube := float64(float64(c*c) * c)
	r := (m - cube) / cube

	// For |r| ≤ 2^-7, the terms after r⁷ add up to less than 2^-61.
	r2 := float64(r * r)
	p := 22.0/729 - float64(r*(154.0/6561)) + float64(r2*(374.0/19683))
	p = 5.0/81 - float64(r*(10.0/243)) + float64(r2*p)
	p = 1.0/3 - float64(r*(1.0/9)) + float64(r2*p)
	return float64((c + float64(float64(c*r)*p)) * timesSign(pow2(e), x))
}
