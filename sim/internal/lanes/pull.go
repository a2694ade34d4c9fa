package lanes

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float32 }

// AddPositions adds the positions of bodies lo to hi-1 to s, one at a time.
// Each addition waits for the last; see [Ahead].
func AddPositions(s Vec, b *Bodies, lo, hi int) Vec {
	x, y, z := b.X[lo:hi], b.Y[lo:hi], b.Z[lo:hi]
	for i := range x {
		s.X += x[i]
		s.Y += y[i]
		s.Z += z[i]
	}
	return s
}

// Pull advances bodies lo to hi-1 by one tick of unit acceleration towards c.
func (p Path) Pull(b *Bodies, lo, hi int, c Vec) {
	mid := p.split(lo, hi)
	if mid > lo {
		pullAVX2(b, lo, mid, c.X, c.Y, c.Z)
	}
	x, y, z := b.X[mid:hi], b.Y[mid:hi], b.Z[mid:hi]
	vx, vy, vz := b.VX[mid:hi], b.VY[mid:hi], b.VZ[mid:hi]
	for i := range x {
		dx, dy, dz := c.X-x[i], c.Y-y[i], c.Z-z[i]
		var u Vec
		if l := squaredLength(dx, dy, dz); l > minNormal {
			r := 1 / sqrt(l)
			u = Vec{dx * r, dy * r, dz * r}
		}
		vx[i] += float32(u.X * Dt)
		vy[i] += float32(u.Y * Dt)
		vz[i] += float32(u.Z * Dt)
		x[i] += float32(vx[i] * Dt)
		y[i] += float32(vy[i] * Dt)
		z[i] += float32(vz[i] * Dt)
	}
}

// sqrt is correctly rounded: float64 has enough bits to make the second
// rounding harmless.
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
