package detmath

import "math"

// Cos returns the cosine of x radians, correctly rounded.
//
// Special cases:
//
//	Cos(±0)   = 1
//	Cos(±Inf) = NaN
//	Cos(NaN)  = NaN
func Cos(x float32) float32 {
	var k uint32
	var r float64
	switch size := math.Float32bits(x) &^ signBit; {
	case size < tinyAngleBits:
		return 1
	case size < largeAngleBits:
		k, r = reduce(float64(x))
	case size < hugeAngleBits:
		k, r = reduceLarge(float64(x))
	case size < infBits:
		k, r = reduceHuge(x)
	default:
		return nan()
	}
	return round(sinSteps(k+quarterTurn, r), x, cosHard[:])
}

var cosHard = [...]hardCase{
	{0x1.3170fp+63, 0x1.fe2976p-01},
	{-0x1.3170fp+63, 0x1.fe2976p-01},
	{0x1.2b9622p+67, 0x1.f0285ep-01},
	{-0x1.2b9622p+67, 0x1.f0285ep-01},
	{0x1.119ae6p+115, 0x1.f3176ap-01},
	{-0x1.119ae6p+115, 0x1.f3176ap-01},
}
