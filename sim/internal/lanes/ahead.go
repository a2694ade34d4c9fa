package lanes

// Ahead hides the ordered sum of the positions behind other work. By itself that sum
// leaves the processor idle, as each addition waits for the last.
//
// About three quarters of it are taken while Pull writes the positions. Anyone may write
// to those between two steps, so it keeps a copy, and the last quarter is taken while
// checking that they are unchanged.
type Ahead struct {
	x, y, z []float32
	//lint:ignore U1000 only the assembly uses it
	sum     Vec // of the first three quarters
	quarter int // a whole number of vectors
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
	return &Ahead{x: copies.X, y: copies.Y, z: copies.Z, quarter: (n - lag) / (4 * Width) * Width}
}

// Sum returns [AddPositions] of all bodies, from 0.
func (a *Ahead) Sum(b *Bodies) Vec {
	var sum Vec
	unchanged := resumeAVX2(b, a, 3*a.quarter, &sum)
	if unchanged {
		return AddPositions(sum, b, 4*a.quarter, len(b.X))
	}
	return AddPositions(Vec{}, b, 0, len(b.X))
}

// Pull is [Path.Pull] of all bodies.
func (a *Ahead) Pull(b *Bodies, c Vec) {
	mid := lag + 4*a.quarter
	pullAheadAVX2(b, a, mid, c.X, c.Y, c.Z)
	vectors.Pull(b, mid, len(b.X), c)
}
