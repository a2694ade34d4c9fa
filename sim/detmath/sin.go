package detmath

import "math"

// Sin returns the sine of x radians, correctly rounded.
//
// Special cases:
//
//	Sin(±0)   = ±0
//	Sin(±Inf) = NaN
//	Sin(NaN)  = NaN
func Sin(x float32) float32 {
	var k uint32
	var r float64
	switch size := math.Float32bits(x) &^ signBit; {
	case size < tinyAngleBits:
		return x
	case size < largeAngleBits:
		k, r = reduce(float64(x))
	case size < hugeAngleBits:
		k, r = reduceLarge(float64(x))
	case size < infBits:
		k, r = reduceHuge(x)
	default:
		return nan()
	}
	return round(sinSteps(k, r), x, sinHard[:])
}

var sinHard = [...]hardCase{
	{0x1.33333p+13, -0x1.63f4bap-02},
	{-0x1.33333p+13, 0x1.63f4bap-02},
}
