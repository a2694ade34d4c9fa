package fp

import "math"

// SaturateInt32 truncates x as int32(x) does, but with one answer on every
// platform where that has several.
//
// Special cases:
//
//	SaturateInt32(x) = MaxInt32 or MinInt32 beyond them
//	SaturateInt32(NaN) = 0
func SaturateInt32(x float64) int32 {
	if x != x {
		return 0
	}
	return int32(max(min(x, math.MaxInt32), math.MinInt32))
}

// CanonicalBits32 returns the bits of x for hashing: those of one fixed NaN for
// every NaN, whose bits differ between processors, and those of +0 for -0.
func CanonicalBits32(x float32) uint32 {
	switch {
	case x != x:
		return 0x7FC00000
	case x == 0:
		return 0
	}
	return math.Float32bits(x)
}

// CanonicalBits64 is [CanonicalBits32] for float64.
func CanonicalBits64(x float64) uint64 {
	switch {
	case x != x:
		return 0x7FF8000000000000
	case x == 0:
		return 0
	}
	return math.Float64bits(x)
}
