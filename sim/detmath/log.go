package detmath

import "math"

// Log returns the natural logarithm of x, correctly rounded.
//
// Special cases:
//
//	Log(1)    = +0
//	Log(±0)   = -Inf
//	Log(+Inf) = +Inf
//	Log(x)    = NaN  for x < 0
//	Log(NaN)  = NaN
func Log(x float32) float32 {
	if b := math.Float32bits(x); b-1 >= infBits-1 {
		switch {
		case b == infBits:
			return x
		case x == 0:
			return math.Float32frombits(signBit | infBits)
		}
		return nan()
	}

	// Write x as 2^e·m, with m in one of 256 cells whose centres c run from 0.75
	// to just under 1.5. One centre is 1, so near x = 1 nothing cancels. As a
	// float64, x is never subnormal.
	const threeQuarters, halfCell = 0x3FE8 << 48, 1 << 43
	b := math.Float64bits(float64(x))
	offset := b - (threeQuarters - halfCell)
	e := int64(offset) >> 52
	m := math.Float64frombits(b - uint64(e)<<52)
	cell := &logTable[offset>>44%256]

	// log m is log c + log(1 + r) for r = m/c - 1, which is exact because m and
	// 1/c have 24 bits each. For |r| ≤ 2^-9, the Taylor series to r⁶ has a
	// relative error below 2^-56.
	r := float64(m*cell.inv) - 1
	r2 := float64(r * r)
	low := float64(r*(1.0/3)) - 1.0/2
	high := float64(r*(1.0/5)) - 1.0/4 - float64(r2*(1.0/6))
	p := r + float64(r2*(low+float64(r2*high)))
	return round(float64(float64(e)*math.Ln2)+cell.log+p, x, logHard[:])
}

var logHard = [...]hardCase{
	{0x1.bacb4ap+25, 0x1.1e0696p+04},
	{0x1.b121a6p+76, 0x1.a9a3f2p+05},
	{0x1.6351d8p+95, 0x1.08b512p+06},
}
