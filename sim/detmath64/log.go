package detmath64

import "math"

// Log returns the natural logarithm of x.
//
// Special cases:
//
//	Log(1)    = +0
//	Log(±0)   = -Inf
//	Log(+Inf) = +Inf
//	Log(x)    = NaN  for x < 0
//	Log(NaN)  = NaN
//
// With x = 2^e·c·(1 + r) for a c from a table, log x is e·log 2 + log c +
// log(1 + r). The last term comes from its Taylor series.
//
//go:noinline
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return logBeyond(x)
	}
	hi, lo := logParts(x)
	return hi + lo
}

// Log2 returns the binary logarithm of x. It is exact for a power of 2.
//
// Special cases:
//
//	Log2(1)    = +0
//	Log2(±0)   = -Inf
//	Log2(+Inf) = +Inf
//	Log2(x)    = NaN  for x < 0
//	Log2(NaN)  = NaN
//
// It multiplies the result of [Log] by 1/ln(2) before that is rounded.
//
//go:noinline
func Log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return logBeyond(x)
	}
	hi, lo := logParts(x)
	return changeBase(hi, lo, log2EHi, log2ELo)
}

// Log10 returns the decimal logarithm of x. It is an integer for each of the
// constants 1e-307, 1e-306, … 1e308.
//
// Special cases:
//
//	Log10(1)    = +0
//	Log10(±0)   = -Inf
//	Log10(+Inf) = +Inf
//	Log10(x)    = NaN  for x < 0
//	Log10(NaN)  = NaN
//
// It multiplies the result of [Log] by 1/ln(10) before that is rounded.
//
//go:noinline
func Log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return logBeyond(x)
	}
	hi, lo := logParts(x)
	return changeBase(hi, lo, log10EHi, log10ELo)
}

// Log1p returns log(1 + x), which near x = 0 is more accurate than Log(1 + x).
//
// Special cases:
//
//	Log1p(±0)   = ±0
//	Log1p(-1)   = -Inf
//	Log1p(+Inf) = +Inf
//	Log1p(x)    = NaN  for x < -1
//	Log1p(NaN)  = NaN
//
// Below |x| = 2^-9 it sums the Taylor series. Elsewhere it takes [Log] of 1 + x,
// and corrects for the rounding of that sum.
//
//go:noinline
func Log1p(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 0x1p-9:
		return x + logSeries(x)
	}
	sum, err := add(1, x)
	if !isPositiveFinite(sum) {
		return logBeyond(sum)
	}
	hi, lo := logParts(sum)
	return hi + (lo + err/sum)
}

func isPositiveFinite(x float64) bool { return math.Float64bits(x)-1 < infBits-1 }

// logBeyond returns the logarithm of an x that is not both positive and finite.
func logBeyond(x float64) float64 {
	switch {
	case x > 0:
		return x
	case x == 0:
		return math.Inf(-1)
	}
	return math.NaN()
}

// A logCell serves a short run of arguments around some c. Its inverse is 1/c,
// which has 9 bits, and hi + lo is log c, with hi a multiple of 2^-42.
type logCell struct{ inverse, hi, lo float64 }

// reduceLog writes log x as hi + lo + log(1 + r), for a positive finite x. Here
// |r| < 2^-8, hi is a multiple of 2^-42, and |lo| < 2^-33.
func reduceLog(x float64) (hi, lo, r float64) {
	b := math.Float64bits(x)
	if b < minNormalBits {
		// Normalize x. Its exponent field wraps below zero, which the signed
		// shift below undoes.
		b = math.Float64bits(float64(x*0x1p52)) - 52<<52
	}

	// Write x as 2^e·m, with m in one of 256 cells whose centres run from 0.75 to
	// just under 1.5. One centre is 1, so near x = 1 nothing cancels.
	const threeQuarters, halfCell = 0x3FE8 << 48, 1 << 43
	offset := b - (threeQuarters - halfCell)
	exponent := int64(offset) >> 52
	m := math.Float64frombits(b - uint64(exponent)<<52)
	cell := &logTable[offset>>44%256]

	// r = m/c - 1 is a multiple of 2^-61, so it fits a float64, and no step rounds.
	mHead := head(m)
	r = float64(mHead*cell.inverse) - 1 + float64((m-mHead)*cell.inverse)
	e := float64(int32(exponent))
	return float64(e*ln2Hi) + cell.hi, float64(e*ln2Lo) + cell.lo, r
}

// logSeries returns log(1 + r) - r. For |r| < 2^-8, the terms after r⁷ add up to
// less than 2^-67.
func logSeries(r float64) float64 {
	r2 := float64(r * r)
	p := float64(r*(1.0/7)) - 1.0/6
	p = float64(r*(1.0/5)) - 1.0/4 + float64(r2*p)
	return float64(r2 * (float64(r*(1.0/3)) - 1.0/2 + float64(r2*p)))
}

// logParts returns log x as hi + lo, for a positive finite x.
func logParts(x float64) (hi, lo float64) {
	hi, lo, r := reduceLog(x)
	hi, err := addSmaller(hi, r)
	return hi, lo + err + logSeries(r)
}

// changeBase returns (hi + lo)·(factor + factorLo), for a factor of 26 bits.
func changeBase(hi, lo, factor, factorLo float64) float64 {
	h := head(hi)
	return float64(h*factor) + (float64(h*factorLo) + float64((hi-h+lo)*(factor+factorLo)))
}
