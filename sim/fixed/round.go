package fixed

import "math/bits"

// roundUp returns what must be added to kept to round kept + rest × 2^-64 to
// the nearest integer, with ties to even.
func roundUp(kept, rest uint64) uint64 {
	_, carry := bits.Add64(rest, 1<<63-1, kept&1)
	return carry
}

// shiftRounded returns the integer nearest to x × 2^-n, with ties to even, for
// n in [1, 64].
func shiftRounded(x uint64, n uint) uint64 {
	return x>>n + roundUp(x>>n, x<<(64-n))
}

// signed returns ±(size + up) units and true, or the nearer of Min and Max and
// false if that is out of range.
func signed(size, up uint64, negative bool) (Num, bool) {
	size, carry := bits.Add64(size, up, 0)
	n, limit := Num(size), Max
	if negative {
		n, limit = -n, Min
	}
	if carry != 0 || size > uint64(limit) {
		return limit, false
	}
	return n, true
}

// saturated returns the end of the range that has the given sign.
func saturated(negative bool) Num {
	if negative {
		return Min
	}
	return Max
}
