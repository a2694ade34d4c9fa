package lanes

import (
	"cmp"
	"slices"

	"github.com/ulplab/ulplab/sim/fp"
)

// Soft runs the models on a software unit. It is the portable twin of every faster
// way to compute in another arithmetic. Each Store is one assignment of docs/models.md.
type Soft struct{ fp.Unit }

type reg = fp.Reg

// Plus is one addition of a sum.
func (u Soft) Plus(a, b float32) float32 { return u.Store(u.Add(reg(a), reg(b))) }

// advance is x += rate*dt.
func (u Soft) advance(x *float32, rate float32) {
	*x = u.Store(u.MulAdd(reg(rate), reg(Dt), reg(*x)))
}

// way returns p minus q, and its squared length.
func (u Soft) way(p, q Vec) (d [3]float32, l float32) {
	d = [3]float32{u.Plus(p.X, -q.X), u.Plus(p.Y, -q.Y), u.Plus(p.Z, -q.Z)}
	return d, u.Dot(d, d)
}

// Bounce is [Path.Bounce] on the unit.
func (u Soft) Bounce(b *Bodies, lo, hi int) {
	for i := lo; i < hi; i++ {
		b.VY[i] = u.Plus(b.VY[i], gravity)
		u.advance(&b.X[i], b.VX[i])
		u.advance(&b.Y[i], b.VY[i])
		u.advance(&b.Z[i], b.VZ[i])
		if b.Y[i] < -Wall {
			b.Y[i], b.VY[i] = -Wall, u.Store(u.Mul(reg(-b.VY[i]), reg(restitution)))
		}
	}
}

// Pull is [Path.Pull] on the unit.
func (u Soft) Pull(b *Bodies, lo, hi int, c Vec) {
	columns := b.Columns()
	for i := lo; i < hi; i++ {
		d, l := u.way(c, Vec{b.X[i], b.Y[i], b.Z[i]})
		r := u.Store(u.Div(1, u.Sqrt(reg(l))))
		for axis := range d {
			var direction float32
			if l > minNormal {
				direction = u.Store(u.Mul(reg(d[axis]), reg(r)))
			}
			u.advance(&columns[3+axis][i], direction)
			u.advance(&columns[axis][i], columns[3+axis][i])
		}
	}
}

// Push is [Path.Push] on the unit. The strict search finds the candidates, so
// the grid must be loose.
func (u Soft) Push(g *Grid, c *Contacts, lo, hi int) {
	n := Portable.searchAll(g, c, lo, hi)
	for start, end := 0, 0; start < n; start = end {
		s := c.self[start]
		for end < n && c.self[end] == s {
			end++
		}
		slices.SortFunc(c.other[start:end], func(a, b int32) int { return cmp.Compare(g.body[a], g.body[b]) })
		var a [3]float32
		for _, o := range c.other[start:end] {
			d, l := u.way(Vec{g.x[s], g.y[s], g.z[s]}, Vec{g.x[o], g.y[o], g.z[o]})
			if !(l < g.reach*g.reach && l > minNormal) {
				continue
			}
			length := reg(u.Store(u.Sqrt(reg(l))))
			force := u.Div(u.Mul(reg(stiffness), u.Sub(reg(g.reach), length)), length)
			for axis := range a {
				a[axis] = u.Store(u.MulAdd(reg(d[axis]), force, reg(a[axis])))
			}
		}
		g.push[g.home[s]] = Vec{a[0], a[1], a[2]}
	}
}

// Move is [Path.Move] on the unit.
func (u Soft) Move(g *Grid, b *Bodies, lo, hi int) {
	columns := b.Columns()
	for i := lo; i < hi; i++ {
		a := g.push[g.place[i]]
		for axis, rate := range [3]float32{a.X, a.Y, a.Z} {
			p, v := &columns[axis][i], &columns[3+axis][i]
			u.advance(v, rate)
			u.advance(p, *v)
			if *p > Wall || *p < -Wall {
				*p, *v = max(min(*p, Wall), -Wall), -*v
			}
		}
	}
}
