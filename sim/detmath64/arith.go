package detmath64

import "math"

// The functions of this package compute their result as an unevaluated sum
// hi + lo, good to about 60 bits, and round only when they add the two. This
// file has the arithmetic for such sums.

// A pair is the number hi + lo.
type pair struct{ hi, lo float64 }

// Bits of a float64.
const (
	signBit       = 1 << 63
	infBits       = 0x7FF << 52
	minNormalBits = 1 << 52
	fractionMask  = 1<<52 - 1
	bias          = 1023
)

// pow2 returns 2^e, for e from -1022 to 1023.
func pow2(e int) float64 { return math.Float64frombits(uint64(e+bias) << 52) }

// timesSign returns y, negated if x has its sign bit set.
func timesSign(y, x float64) float64 {
	return math.Float64frombits(math.Float64bits(y) ^ math.Float64bits(x)&signBit)
}

// itself returns x, or the one NaN of this package if x is any NaN.
func itself(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	return x
}

// nearest rounds x to an integer, for |x| < 2^31, and returns it in two types.
func nearest(x float64) (float64, int) {
	// At this size a float64 has a spacing of 1, so the sum does the rounding.
	const shift = 3 << 51
	sum := x + shift
	return sum - shift, int(int32(math.Float64bits(sum)))
}

// head returns the first 26 bits of x. A head times another head, or times the
// 27 bits of x - head(x), is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }

// add returns a + b rounded, and the error of that rounding (Knuth's two-sum).
func add(a, b float64) (sum, err float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// addSmaller is a faster add, for an a that is a multiple of the spacing of
// float64 at b. That holds if |a| ≥ |b|, or if a is zero (Dekker's two-sum).
func addSmaller(a, b float64) (sum, err float64) {
	sum = a + b
	return sum, b - (sum - a)
}

// divide returns (n + nLo)/(d + dLo) rounded. The low parts add rounding errors
// in proportion to their size, so they should be far smaller than n and d.
func divide(n, nLo, d, dLo float64) float64 {
	inverse := 1 / (d + dLo)
	q, dHead := head(float64((n+nLo)*inverse)), head(d)
	return q + float64((n-float64(q*dHead)+nLo-float64(q*(d-dHead+dLo)))*inverse)
}

// scale returns (hi + lo)·2^e, rounded once even if that is subnormal. The sum
// must be positive, lo must be the smaller part, and |e| at most 1100.
func scale(hi, lo float64, e int) float64 {
	if e > 0 {
		// 2^e itself may overflow where the result does not.
		return float64(float64((hi+lo)*pow2(e/2)) * pow2(e-e/2))
	}
	// Count in units of the smallest normal number. Subnormal results then lie
	// below 1, and have the spacing that float64 has between 1 and 2.
	hi, lo = float64(hi*pow2(e+1022)), float64(lo*pow2(e+1022))
	units := hi + lo
	if units < 1 {
		sum, err := addSmaller(1, hi)
		units = sum + (err + lo) - 1
	}
	return float64(units * 0x1p-1022)
}
