// Package detmath has elementary functions on float32 that give the same bits
// on every platform.
//
// [Sin], [Cos], [Exp] and [Log] are correctly rounded: each returns the float32
// nearest to the true value, for every argument. [Atan2] is within 0.50000002
// ULP. Every NaN that they return has the bits 0x7FC00000.
//
// The functions use only integer operations and the float64 operations that
// IEEE 754 defines to the bit. Every product is wrapped in a conversion, which
// stops the compiler from fusing it with a sum.
//
// To start, replace float32(math.Sin(float64(x))) with [Sin]. For float64, see package detmath64.
package detmath

import "math"

//go:generate go run ./internal/gen

// Correct rounding rests on trying every argument. After any change to the
// arithmetic, even to the order of a sum, run internal/prove again.

// Bits of a float32.
const (
	signBit = 1 << 31
	infBits = 0x7F800000
	nanBits = 0x7FC00000
)

// nan returns the one NaN of this package. A NaN made by arithmetic will not
// do: its sign and payload depend on the processor.
func nan() float32 { return math.Float32frombits(nanBits) }

// nearest rounds x to an integer, for |x| < 2^51. It returns that as a float64,
// and modulo 2^32.
func nearest(x float64) (float64, uint32) {
	// At this size a float64 has a spacing of 1, so the sum does the rounding.
	const shift = 3 << 51
	sum := x + shift
	return sum - shift, uint32(math.Float64bits(sum))
}

// A hardCase is an argument whose true result is so near the midpoint of two
// float32 values that the float64 estimate falls on the wrong side, or on the
// midpoint itself. internal/prove finds them.
type hardCase struct{ x, y float32 }

// round rounds y, the estimate of a function at x, unless x is one of hard.
func round(y float64, x float32, hard []hardCase) float32 {
	// Rounding drops 29 bits. About one estimate in 2^25 is within slack of a
	// midpoint, and only those pay for the search.
	const dropped, midpoint, slack = 1<<29 - 1, 1 << 28, 8
	if (math.Float64bits(y)-(midpoint-slack))&dropped <= slack<<1 {
		for _, h := range hard {
			if h.x == x {
				return h.y
			}
		}
	}
	return float32(y)
}
