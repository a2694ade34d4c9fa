package fixed

import "math/bits"

const (
	// 2^128 / 2π, rounded down.
	turnsHigh, turnsLow = 0x28BE60DB9391054A, 0x7F09D5F47D4D3770
	// 2^64 × π/4, rounded down.
	quarterPi = 0xC90FDAA22168C234
	// Angles are held in units of 2^-64 turn, so they wrap as a uint64 does.
	quarterTurn = 1 << 62
)

// The Taylor coefficients 2^64 / n!, from the highest n down: odd n from 15 for
// the sine, even n from 16 for the cosine. Up to π/4 the first term left out is
// below 2^-54.
var (
	sinTerms = []uint64{
		1 << 64 / 1307674368000, 1 << 64 / 6227020800, 1 << 64 / 39916800,
		1 << 64 / 362880, 1 << 64 / 5040, 1 << 64 / 120, 1 << 64 / 6,
	}
	cosTerms = []uint64{
		1 << 64 / 20922789888000, 1 << 64 / 87178291200, 1 << 64 / 479001600,
		1 << 64 / 3628800, 1 << 64 / 40320, 1 << 64 / 720, 1 << 64 / 24, 1 << 64 / 2,
	}
)

// Sin returns the sine of x radians. For every x the error is below
// 0.500001 × 2^-32, of which 0.5 is the final rounding. The result lies in
// [-One, One], and Sin(-x) = -Sin(x).
func Sin(x Num) Num {
	s := sine(turns(x.size()))
	if x < 0 {
		return -s
	}
	return s
}

// Cos returns the cosine of x radians, with the error bound of [Sin]. The
// result lies in [-One, One], and Cos(-x) = Cos(x).
func Cos(x Num) Num {
	return sine(turns(x.size()) + quarterTurn)
}

// turns reduces size × 2^-32 radians to a fraction of a turn. Whole turns fall
// off the top of the 192-bit product, so large angles are as accurate as small.
func turns(size uint64) uint64 {
	top, middle := bits.Mul64(size, turnsHigh)
	middle, carry := bits.Add64(middle, times(size, turnsLow), 0)
	return (top+carry)<<32 | middle>>32
}

// sine returns the sine of angle × 2^-64 turn.
func sine(angle uint64) Num {
	// The distance to the nearest multiple of a quarter turn, at most π/4.
	quadrant := (angle + quarterTurn/2) / quarterTurn
	offset := Num(angle - quadrant*quarterTurn)
	// An eighth of a turn, 2^61, would not survive a shift by 3.
	r := times(offset.size()<<2, quarterPi) << 1
	square := times(r, r)

	var n Num
	if quadrant%2 == 1 {
		n = One - Num(shiftRounded(series(cosTerms, square), fractionBits))
	} else {
		n = Num(shiftRounded(r-times(r, series(sinTerms, square)), fractionBits))
		if offset < 0 {
			n = -n
		}
	}
	if quadrant >= 2 {
		return -n
	}
	return n
}

// series returns z(… - z(terms[1] - z terms[0])). Each term is larger than the
// one before and z < 1, so no difference is negative.
func series(terms []uint64, z uint64) uint64 {
	var s uint64
	for _, term := range terms {
		s = times(z, term-s)
	}
	return s
}

// times multiplies two fractions in units of 2^-64, rounding down.
func times(a, b uint64) uint64 {
	high, _ := bits.Mul64(a, b)
	return high
}
