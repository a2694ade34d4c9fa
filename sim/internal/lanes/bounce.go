package lanes

// Bounce advances bodies lo to hi-1 by one tick under gravity, over a floor.
func (p Path) Bounce(b *Bodies, lo, hi int) {
	mid := p.split(lo, hi)
	if mid > lo {
		bounceAVX2(b, lo, mid)
	}
	x, y, z := b.X[mid:hi], b.Y[mid:hi], b.Z[mid:hi]
	vx, vy, vz := b.VX[mid:hi], b.VY[mid:hi], b.VZ[mid:hi]
	for i := range x {
		x[i] += float32(vx[i] * Dt)
		z[i] += float32(vz[i] * Dt)
		v := vy[i] + gravity
		h := y[i] + float32(v*Dt)
		if h < -Wall {
			h, v = -Wall, v*-restitution
		}
		y[i], vy[i] = h, v
	}
}
