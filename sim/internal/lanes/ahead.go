package lanes

import (
	"bytes"
	"unsafe"
)

// Ahead takes the ordered sum of the positions while Pull writes them. By itself
// that sum leaves the processor idle, as each addition waits for the last.
//
// Anyone may write to the positions between two steps, so it keeps a copy to tell
// whether the sum still holds.
type Ahead struct {
	x, y, z []float32
	sum     Vec
}

// lag is how many bodies the sum stays behind, so that it never waits for one.
const lag = 8 * Width

// NewAhead returns nil where it would not pay: without assembly, or with more bodies
// than stay in the cache.
func (p Path) NewAhead(n int) *Ahead {
	if p == Portable || n < 2*lag || n > 1<<14 {
		return nil
	}
	copies := NewBodies(n) // at the origin, so their sum is 0
	return &Ahead{x: copies.X, y: copies.Y, z: copies.Z}
}

// Sum returns [AddPositions] of all bodies, from 0.
func (a *Ahead) Sum(b *Bodies) Vec {
	if sameBits(a.x, b.X) && sameBits(a.y, b.Y) && sameBits(a.z, b.Z) {
		return a.sum
	}
	return AddPositions(Vec{}, b, 0, len(b.X))
}

// Pull is [Path.Pull] of all bodies.
func (a *Ahead) Pull(b *Bodies, c Vec) {
	n := len(b.X)
	mid := n - n%Width
	pullAheadAVX2(b, a, mid, c.X, c.Y, c.Z)
	Portable.Pull(b, mid, n, c)
	a.sum = AddPositions(a.sum, b, mid-lag, n)
	copy(a.x[mid:], b.X[mid:])
	copy(a.y[mid:], b.Y[mid:])
	copy(a.z[mid:], b.Z[mid:])
}

func sameBits(a, b []float32) bool {
	raw := func(s []float32) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), 4*len(s)) }
	return bytes.Equal(raw(a), raw(b))
}
