package lanes

import "math"

// The checksum h = h*31 + bits is linear: of n bodies, body i adds
// (961x + 31y + z) × perBody^(n-1-i). The vector code takes a block at a time
// and reads those powers from a table.
const (
	perBody = 31 * 31 * 31
	block   = 1024
)

// weights holds the halves of perBody^(block-1-i) at index i.
var weights = func() (w struct{ low, high [block]uint32 }) {
	power := uint64(1)
	for i := block - 1; i >= 0; i-- {
		w.low[i], w.high[i] = uint32(power), uint32(power>>32)
		power *= perBody
	}
	return w
}()

// Checksum continues the position checksum h over bodies lo to hi-1.
func (p Path) Checksum(h uint64, b *Bodies, lo, hi int) uint64 {
	for mid := p.split(lo, hi); lo < mid; {
		n := min(mid-lo, block)
		low, high := &weights.low[block-n], &weights.high[block-n]
		h = h*perBody*(uint64(*high)<<32|uint64(*low)) + checksumAVX2(b, lo, lo+n, low, high)
		lo += n
	}
	x, y, z := b.X[lo:hi], b.Y[lo:hi], b.Z[lo:hi]
	for i := range x {
		h = h*perBody + (bitsOf(x[i])*961 + bitsOf(y[i])*31 + bitsOf(z[i]))
	}
	return h
}

func bitsOf(x float32) uint64 { return uint64(math.Float32bits(x)) }
