// Package fixed is fixed-point arithmetic in integer operations only, so its
// results are the same on every processor and in every rounding mode.
//
// A [Calc] does the operations that can fail. Each returns the [Num] nearest to
// the exact result, with ties to even, and reports an overflow instead of
// wrapping. [Sin] and [Cos] cannot fail.
//
// Start with a zero [Calc], compute a tick with it, and then look at [Calc.Err].
package fixed

import (
	"math"
	"math/bits"
	"strconv"
)

// Num is a Q31.32 number: Num(n) stands for n × 2^-32. Go's comparisons work on
// it, but Go's arithmetic wraps and does not rescale: use a [Calc].
type Num int64

const fractionBits = 32

const (
	One Num = 1 << fractionBits // 1
	Pi  Num = 0x3_243F6A89      // the Num nearest to π
	Max Num = math.MaxInt64     // 2^31 - 2^-32
	Min Num = math.MinInt64     // -2^31
)

// Float returns the float64 nearest to n, with ties to even, in any rounding
// mode. It is exact for |n| ≤ 2^21.
func (n Num) Float() float64 {
	if n == 0 {
		return 0
	}
	size := n.size()
	zeros := bits.LeadingZeros64(size)
	// The leading bit of the significand, and any carry out of it, adds into
	// the exponent.
	exponent := uint64(1022 + 63 - fractionBits - zeros)
	return math.Float64frombits(uint64(n)&(1<<63) | (exponent<<52 + shiftRounded(size<<zeros, 11)))
}

// String returns the shortest decimal whose nearest Num is n. It has at most
// ten places and no exponent.
func (n Num) String() string {
	var text []byte
	if n < 0 {
		text = append(text, '-')
	}
	size := n.size()
	text = strconv.AppendUint(text, size>>fractionBits, 10)
	fraction := size % uint64(One)
	if fraction == 0 {
		return string(text)
	}
	for scale := uint64(10); ; scale *= 10 {

		high, low := bits.Mul64(fraction, scale)
		digits, rest := high<<32|low>>32, low<<32
		digits += roundUp(digits, rest)
		if miss := min(rest, -rest) >> 32; 2*miss < scale {
			// Adding scale supplies the leading zeros, and a 1 to overwrite.
			point := len(text)
			text = strconv.AppendUint(text, scale+digits, 10)
			text[point] = '.'
			return string(text)
		}
	}
}

// size returns |n| in units of 2^-32. It is right for Min too.
func (n Num) size() uint64 {
	sign := n >> 63
	return uint64((n ^ sign) - sign)
}
