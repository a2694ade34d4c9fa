package sum

import (
	"math"
	"math/bits"
	"unsafe"
)

const (
	digitBits = 32
	digitMask = 1<<digitBits - 1
	// A float64 spans 2098 bits. The rest is room for 2^64 terms and the sign.
	digitCount = 68
	// A digit grows by less than 2^32 a deposit, so this many cannot overflow it.
	carryEvery = 1 << 28
)

// Exact holds a sum with no rounding at all, as one long fixed-point number,
// and rounds once when asked. Its result is the same for any order of the
// terms and any split among workers. The zero value is an empty sum, and a
// copy is independent of its original.
//
// Special cases:
//
//	a sum of zero is +0
//	a sum too large for F is ±Inf, but partial sums never overflow
//	a NaN term, or both infinities, give NaN
type Exact[F Float] struct {
	digits   [digitCount]int64 // base 2^32, in units of F's smallest subnormal
	deposits int               // since the last carry
	special  F                 // the plain sum of the infinite and NaN terms
}

// layout returns the number of fraction bits of F and its all-ones exponent.
func layout[F Float]() (fraction uint, top uint64) {
	if unsafe.Sizeof(F(0)) == 4 {
		return 23, 0xFF
	}
	return 52, 0x7FF
}

func toBits[F Float](x F) uint64 {
	if unsafe.Sizeof(x) == 4 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func fromBits[F Float](b uint64) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(math.Float32frombits(uint32(b)))
	}
	return F(math.Float64frombits(b))
}

// Add adds the terms. It does not allocate. Thousands of terms in one call cost
// several times less each than a few do, and borrow about 17 KB of stack for
// float32 or 100 KB for float64.
func (e *Exact[F]) Add(xs ...F) {
	if len(xs) >= binsFrom32 {
		xs = e.addBinned(xs)
	}
	fraction, top := layout[F]()
	for _, x := range xs {
		b := toBits(x)
		exponent, size := b>>fraction&top, b&(1<<fraction-1)
		switch exponent {
		case top:
			e.special += x
			continue
		case 0:
		default:
			exponent, size = exponent-1, size|1<<fraction
		}
		e.deposit(size, uint(exponent), b>>fraction > top)
	}
}

// addBinned adds the terms that are quicker to add through bins, and returns the
// rest. The functions that hold the bins are never inlined, so that a short Add
// does not grow the stack.
func (e *Exact[F]) addBinned(xs []F) (rest []F) {
	data := unsafe.Pointer(unsafe.SliceData(xs))
	if unsafe.Sizeof(F(0)) == 4 {
		e.addBinned32(unsafe.Slice((*uint32)(data), len(xs)))
		return nil
	}
	if len(xs) < binsFrom64 {
		return xs
	}
	n := len(xs) - len(xs)%group64
	e.addBinned64(unsafe.Slice((*uint64)(data), n))
	return xs[n:]
}

// deposit adds or subtracts size × 2^shift.
func (e *Exact[F]) deposit(size uint64, shift uint, negative bool) {
	sign := int64(1)
	if negative {
		sign = -1
	}
	d := e.digits[shift/digitBits:][:3]
	shift %= digitBits
	low, high := size<<shift, size>>1>>(63-shift)
	d[0] += sign * int64(low&digitMask)
	d[1] += sign * int64(low>>digitBits)
	d[2] += sign * int64(high)
	e.deposits++
	if e.deposits >= carryEvery {
		e.carry()
	}
}

// Merge adds the terms that other holds.
func (e *Exact[F]) Merge(other *Exact[F]) {
	for i, d := range &other.digits {
		e.digits[i] += d
	}
	e.special += other.special
	e.carry()
}

// carry brings every digit but the last, which keeps the sign, into [0, 2^32).
func (e *Exact[F]) carry() {
	for i := range digitCount - 1 {
		e.digits[i+1] += e.digits[i] >> digitBits
		e.digits[i] &= digitMask
	}
	e.deposits = 0
}

// Sum returns the F nearest to the sum, with ties to even.
func (e *Exact[F]) Sum() F {
	fraction, top := layout[F]()
	if e.special != e.special {
		// Processors disagree on the bits of Inf - Inf, so return one fixed NaN.
		return fromBits[F](top<<fraction | 1<<(fraction-1))
	}
	if e.special != 0 {
		return e.special
	}
	size := *e
	size.carry()
	if size.digits[digitCount-1] >= 0 {
		return size.round()
	}
	for i := range size.digits {
		size.digits[i] = -size.digits[i]
	}
	size.carry()
	return -size.round()
}

// round rounds a carried sum that is not negative.
func (e *Exact[F]) round() F {
	fraction, top := layout[F]()
	last := digitCount - 1
	for last > 0 && e.digits[last] == 0 {
		last--
	}
	length := last*digitBits + bits.Len64(uint64(e.digits[last]))
	dropped := max(length-int(fraction)-1, 0)
	if uint64(dropped) >= top {
		return fromBits[F](top << fraction)
	}
	var kept uint64
	for i := length - 1; i >= dropped; i-- {
		kept = kept<<1 | e.bit(i)
	}
	if dropped > 0 && e.bit(dropped-1) == 1 && (kept&1 == 1 || e.anyBelow(dropped-1)) {
		kept++
	}
	// The leading bit of kept, and any carry out of it, adds into the exponent.
	return fromBits[F](min(uint64(dropped)<<fraction+kept, top<<fraction))
}

func (e *Exact[F]) bit(i int) uint64 {
	return uint64(e.digits[i/digitBits]) >> (i % digitBits) & 1
}

func (e *Exact[F]) anyBelow(i int) bool {
	rest := e.digits[i/digitBits] & (1<<(i%digitBits) - 1)
	for _, d := range e.digits[:i/digitBits] {
		rest |= d
	}
	return rest != 0
}
