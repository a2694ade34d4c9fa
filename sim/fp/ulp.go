// Package fp is about the bits of floating point: distance in units in the last
// place (ULPs), other platforms' arithmetic in software, and a guard on this
// processor's control register.
//
// Start with [Distance64] to measure a difference, [Nudge64] to make one, and [Guard] to check the
// processor.
package fp

import "math"

// Distance32 returns how many steps from one float32 to the next lie between
// a and b. It is symmetric, and counts through zero and the subnormals.
//
// Special cases:
//
//	Distance32(+0, -0)           = 0, true   (equal values, different bits)
//	Distance32(MaxFloat32, +Inf) = 1, true
//	Distance32(NaN, x)           = 0, false  (also when x is NaN)
func Distance32(a, b float32) (ulps uint64, ok bool) {
	if a != a || b != b {
		return 0, false
	}
	d := rank32(a) - rank32(b)
	return uint64(max(d, -d)), true
}

// Distance64 is [Distance32] for float64.
func Distance64(a, b float64) (ulps uint64, ok bool) {
	if a != a || b != b {
		return 0, false
	}
	ra, rb := rank64(a), rank64(b)
	// The difference can exceed an int64 but always fits a uint64.
	return uint64(max(ra, rb)) - uint64(min(ra, rb)), true
}

// Nudge32 moves x by n ULPs away from zero, which is what adding n to its bits
// does. A negative n moves it towards zero.
//
// Special cases:
//
//	past zero       it goes on with the other sign
//	past MaxFloat32 it stops at infinity
//	NaN             is returned as it is
func Nudge32(x float32, n int32) float32 {
	const signBit, infinity = 1 << 31, 0x7F800000
	if x != x {
		return x
	}
	sign := math.Float32bits(x) & signBit
	size := int64(math.Float32bits(x)&^signBit) + int64(n)
	if size < 0 {
		sign, size = sign^signBit, -size
	}
	return math.Float32frombits(sign | uint32(min(size, infinity)))
}

// Nudge64 is [Nudge32] for float64.
func Nudge64(x float64, n int64) float64 {
	const signBit, infinity = 1 << 63, 0x7FF0000000000000
	if x != x {
		return x
	}
	sign := math.Float64bits(x) & signBit
	size := math.Float64bits(x) &^ signBit
	// Both the size and the distance are at most 2^63, so no sum wraps around.
	switch back := -uint64(n); {
	case n >= 0:
		size += uint64(n)
	case back <= size:
		size -= back
	default:
		sign, size = sign^signBit, back-size
	}
	return math.Float64frombits(sign | min(size, infinity))
}

// rank32 numbers the floats in ascending order, with both zeros at 0.
func rank32(x float32) int64 {
	bits := int32(math.Float32bits(x))
	sign := bits >> 31
	return int64(bits&math.MaxInt32 ^ sign - sign)
}

func rank64(x float64) int64 {
	bits := int64(math.Float64bits(x))
	sign := bits >> 63
	return bits&math.MaxInt64 ^ sign - sign
}
