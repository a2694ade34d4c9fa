// Package float16 widens the binary16 numbers of IEEE 754, which no column holds.
package float16

import "math"

// Widen returns the bits of the float32 that equals a float16. A NaN keeps its payload.
// Arrow v15's own conversion gets the subnormals wrong.
func Widen(half uint16) uint32 {
	sign, exponent, fraction := uint32(half>>15)<<31, uint32(half>>10&0x1F), uint32(half&0x3FF)
	switch exponent {
	case 0:
		return sign | math.Float32bits(float32(fraction)*0x1p-24)
	case 0x1F:
		return sign | 0xFF<<23 | fraction<<13
	}
	return sign | (exponent-15+127)<<23 | fraction<<13
}
