package lanes

// Push computes the accelerations of slots lo to hi-1 of a sorted grid.
func (p Path) Push(g *Grid, c *Contacts, lo, hi int) {
	n := p.searchAll(g, c, lo, hi)
	self, other := c.self[:n], c.other[:n]
	orderContacts(self, other, g.body, 3) // the first two may stay swapped, as a+b = b+a

	x, y, z, push, home, reach := g.x, g.y, g.z, g.push, g.home, g.reach
	for k, s := range self {
		o := other[k]
		dx, dy, dz := x[s]-x[o], y[s]-y[o], z[s]-z[o]
		d := sqrt(squaredLength(dx, dy, dz))
		f := stiffness * (reach - d) / d
		a := &push[home[s]]
		a.X += float32(dx * f)
		a.Y += float32(dy * f)
		a.Z += float32(dz * f)
	}
}

// orderContacts puts each body's contacts in the order in which the model adds
// them: by ascending body. It skips the bodies that have fewer than least.
func orderContacts(self, other, body []int32, least int) {
	for k := least - 1; k < len(self); k++ {
		s, start := self[k], k-least+1
		if self[start] != s {
			continue
		}
		for k < len(self) && self[k] == s {
			k++
		}
		group := other[start:k]
		for i := 1; i < len(group); i++ {
			o, j := group[i], i
			for ; j > 0 && body[group[j-1]] > body[o]; j-- {
				group[j] = group[j-1]
			}
			group[j] = o
		}
	}
}

// Move advances bodies lo to hi-1 by one tick under the accelerations that
// Push left in g.
func (p Path) Move(g *Grid, b *Bodies, lo, hi int) {
	kick(g, b, lo, hi)
	p.drift(b.X[lo:hi], b.VX[lo:hi])
	p.drift(b.Y[lo:hi], b.VY[lo:hi])
	p.drift(b.Z[lo:hi], b.VZ[lo:hi])
}

// kick changes the velocities by those accelerations.
func kick(g *Grid, b *Bodies, lo, hi int) {
	vx, vy, vz := b.VX[lo:hi], b.VY[lo:hi], b.VZ[lo:hi]
	for i, place := range g.place[lo:hi] {
		a := &g.push[place]
		vx[i] += float32(a.X * Dt)
		vy[i] += float32(a.Y * Dt)
		vz[i] += float32(a.Z * Dt)
	}
}

// drift moves one axis and reflects it at the walls.
func (p Path) drift(x, v []float32) {
	mid := p.split(0, len(x))
	if mid > 0 {
		driftAVX2(x[:mid], v[:mid])
	}
	for i := mid; i < len(x); i++ {
		x[i], v[i] = reflect(x[i]+float32(v[i]*Dt), v[i])
	}
}

// reflect turns back a body that is beyond a wall.
func reflect(x, v float32) (float32, float32) {
	switch {
	case x > Wall:
		return Wall, -v
	case x < -Wall:
		return -Wall, -v
	}
	return x, v
}
