package fixed

import "math"

// FromInt returns i as a Num. It overflows outside [-2^31, 2^31).
func (c *Calc) FromInt(i int64) Num {
	if i < math.MinInt32 || i > math.MaxInt32 {
		c.intFault(i)
		return saturated(i < 0)
	}
	return Num(i << fractionBits)
}

// FromFloat returns the Num nearest to x. It works on the bits of x, so the
// processor's rounding mode plays no part.
//
// Special cases:
//
//	FromFloat(+Inf) = Max, with the fault ErrOverflow
//	FromFloat(-Inf) = Min, with the fault ErrOverflow
//	FromFloat(NaN) = 0, with the fault ErrDomain
func (c *Calc) FromFloat(x float64) Num {
	const infinity = 0x7FF << 52
	b := math.Float64bits(x)
	negative := b>>63 != 0
	b &^= 1 << 63
	if b > infinity {
		c.floatFault(ErrDomain, x)
		return 0
	}
	// |x| is size × 2^-shift units.
	size, shift := b<<11|1<<63, 1023+63-fractionBits-int(b>>52)
	if shift > 64 { // under half a unit, as zero and the subnormals are
		return 0
	}
	if shift > 0 {
		size = shiftRounded(size, uint(shift))
	}
	n, ok := signed(size, 0, negative)
	if !ok || shift < 0 {
		c.floatFault(ErrOverflow, x)
		return saturated(negative)
	}
	return n
}
