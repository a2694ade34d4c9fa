package sum

import "math"

const (
	// From this many terms, the bins repay the cost of clearing and reading them.
	binsFrom64 = 1 << 13
	lanes64    = 3
	// The bins are checked for room once in this many terms.
	group64 = 2 * lanes64
)

// bins64 sums the significands of float64 terms by sign and exponent, their top
// 12 bits, in lanes as [bins32] does. A significand leaves no room for a count,
// so a bin is instead emptied once it reaches 2^63, after 1024 terms or more.
type bins64 [lanes64][1<<12 + 8]uint64

// heads64[x>>52] is what to take from the bits x to leave their significand,
// with a leading 1 unless the exponent is 0. Looking it up is quicker than
// computing it, and needs no branch for zeros.
var heads64 = func() (heads [1 << 12]uint64) {
	for head := range uint64(len(heads)) {
		heads[head] = (head - min(head&0x7FF, 1)) << 52
	}
	return heads
}()

// addBinned64 adds terms given as float64 bits, whose number is a multiple of
// group64.
//
//go:noinline
func (e *Exact[F]) addBinned64(xs []uint64) {
	var bins bins64
	special := false
	drain := func(size, head uint64) {
		if exponent := uint(head & 0x7FF); exponent == 0x7FF {
			special = true
		} else {
			e.deposit(size, max(exponent, 1)-1, head > 0x7FF)
		}
	}
	for rest := xs; len(rest) > 0; {
		n := bins.fill(rest)
		for i, x := range rest[n-group64 : n] {
			if bin := &bins[i%lanes64][x>>52]; *bin >= 1<<63 {
				drain(*bin, x>>52)
				*bin = 0
			}
		}
		rest = rest[n:]
	}
	for head := range uint64(1 << 12) {
		// Every bin is below 2^63, so two can be added.
		if size := bins[0][head] + bins[1][head]; size != 0 {
			drain(size, head)
		}
		if size := bins[2][head]; size != 0 {
			drain(size, head)
		}
	}
	if special { // a bin cannot tell NaN from infinity
		for _, x := range xs {
			if x>>52&0x7FF == 0x7FF {
				e.special += F(math.Float64frombits(x))
			}
		}
	}
}

// fill adds groups of terms until one brings a bin to 2^63 or none is left, and
// returns the number of terms added. It makes no calls, which keeps the loop in
// registers.
func (bins *bins64) fill(xs []uint64) int {
	heads := &heads64
	add := func(lane int, x uint64) uint64 {
		bin := bins[lane][x>>52] + (x - heads[x>>52])
		bins[lane][x>>52] = bin
		return bin
	}
	i := 0
	for ; i < len(xs)-(group64-1); i += group64 {
		all := add(0, xs[i])
		all |= add(1, xs[i+1])
		all |= add(2, xs[i+2])
		all |= add(0, xs[i+3])
		all |= add(1, xs[i+4])
		all |= add(2, xs[i+5])
		if int64(all) < 0 {
			return i + group64
		}
	}
	return i
}
