package sum

import "math"

const (
	// From this many terms, the bins repay the cost of clearing and reading them.
	binsFrom32 = 1 << 10
	// A bin counts its terms from this bit up, and sums their fractions below it.
	countShift = 44
	// Neither field can overflow with this many terms, even over all lanes.
	block32 = 1<<(64-countShift) - 1
)

// bins32 sums float32 terms by sign and exponent, their top 9 bits. Terms that
// share those need no shifting, so each costs one integer addition.
//
// Successive terms go to different lanes, so that equal exponents do not wait
// for each other. The padding keeps the lanes in different cache sets.
type bins32 [4][1<<9 + 8]uint64

// addBinned32 adds terms given as float32 bits.
//
//go:noinline
func (e *Exact[F]) addBinned32(xs []uint32) {
	for len(xs) > 0 {
		var bins bins32
		n := min(len(xs), block32)
		bins.fill(xs[:n])
		xs = xs[n:]
		for head := range uint(1 << 9) {
			bin := bins[0][head] + bins[1][head] + bins[2][head] + bins[3][head]
			if bin == 0 {
				continue
			}
			count, fractions := bin>>countShift, bin&(1<<countShift-1)
			switch exponent, negative := head&0xFF, head > 0xFF; exponent {
			case 0xFF: // an infinity, or NaN if any term had a fraction
				e.special += F(math.Float32frombits(uint32(head)<<23 | uint32(min(fractions, 1))<<22))
			case 0:
				e.deposit(fractions, 0, negative)
			default:
				e.deposit(count<<23+fractions, exponent-1, negative)
			}
		}
	}
}

// fill adds at most block32 terms to empty bins.
func (bins *bins32) fill(xs []uint32) {
	const fraction, one = 1<<23 - 1, 1 << countShift
	i := 0
	for ; i < len(xs)-3; i += 4 {
		a, b, c, d := xs[i], xs[i+1], xs[i+2], xs[i+3]
		bins[0][a>>23] += uint64(a&fraction) | one
		bins[1][b>>23] += uint64(b&fraction) | one
		bins[2][c>>23] += uint64(c&fraction) | one
		bins[3][d>>23] += uint64(d&fraction) | one
	}
	for _, x := range xs[i:] {
		bins[0][x>>23] += uint64(x&fraction) | one
	}
}
