package lanes

import "github.com/ulplab/ulplab/sim/fp"

// Hard computes in the arithmetics fma, wide and wide-dot with the processor's own
// instructions. It gives the bits of [Soft], which also takes the bodies that do
// not fill a vector.
type Hard struct {
	soft Soft
	loops
	fused, wide bool // neither, for wide-dot
}

// loops is the assembly of one arithmetic.
type loops struct {
	bounce func(b *Bodies, lo, hi int)
	pull   func(b *Bodies, lo, hi int, cx, cy, cz float32)
	drift  func(p, v []float32)
}

// vectors is the only path on which there is a Hard.
const vectors Path = true

// NewHard returns nil for any other arithmetic, and where the path or the
// processor lacks the instructions.
func (p Path) NewHard(a fp.Arith) *Hard {
	if p == Portable || !hasFMA {
		return nil
	}
	h := &Hard{soft: Soft{a.Unit()}, fused: a == fp.FMA, wide: a == fp.Wide}
	switch a {
	case fp.FMA:
		h.loops = loops{bounceFusedAVX2, pullFusedAVX2, driftFusedAVX2}
	case fp.Wide:
		h.loops = loops{bounceWideAVX2, pullWideAVX2, driftWideAVX2}
	case fp.WideDot:
		h.loops = loops{bounceAVX2, pullWideDotAVX2, driftAVX2}
	default:
		return nil
	}
	return h
}

// Bounce is [Soft.Bounce].
func (h *Hard) Bounce(b *Bodies, lo, hi int) {
	mid := vectors.split(lo, hi)
	if mid > lo {
		h.bounce(b, lo, mid)
	}
	h.soft.Bounce(b, mid, hi)
}

// Pull is [Soft.Pull].
func (h *Hard) Pull(b *Bodies, lo, hi int, c Vec) {
	mid := vectors.split(lo, hi)
	if mid > lo {
		h.pull(b, lo, mid, c.X, c.Y, c.Z)
	}
	h.soft.Pull(b, mid, hi, c)
}

// Push is [Soft.Push], and likewise needs a loose grid.
func (h *Hard) Push(g *Grid, c *Contacts, lo, hi int) {
	n := vectors.searchAll(g, c, lo, hi)
	self, other := c.self[:n], c.other[:n]
	orderContacts(self, other, g.body, 2) // a fused or wide sum rounds its first term alone

	reach := g.reach
	for k, s := range self {
		o := other[k]
		d := Vec{g.x[s] - g.x[o], g.y[s] - g.y[o], g.z[s] - g.z[o]}
		l := h.squaredLength(d)
		touches := l < reach*reach && l > minNormal
		if !touches {
			continue
		}
		length, a := sqrt(l), &g.push[g.home[s]]
		if h.wide {
			*a = wideAdd(*a, d, float64(stiffness)*(float64(reach)-float64(length))/float64(length))
		} else {
			*a = h.add(*a, d, stiffness*(reach-length)/length)
		}
	}
}

// Move is [Soft.Move].
func (h *Hard) Move(g *Grid, b *Bodies, lo, hi int) {
	mid := vectors.split(lo, hi)
	for i := lo; i < mid; i++ {
		v := h.add(Vec{b.VX[i], b.VY[i], b.VZ[i]}, g.push[g.place[i]], Dt)
		b.VX[i], b.VY[i], b.VZ[i] = v.X, v.Y, v.Z
	}
	if mid > lo {
		h.drift(b.X[lo:mid], b.VX[lo:mid])
		h.drift(b.Y[lo:mid], b.VY[lo:mid])
		h.drift(b.Z[lo:mid], b.VZ[lo:mid])
	}
	h.soft.Move(g, b, mid, hi)
}

func (h *Hard) squaredLength(d Vec) float32 {
	if h.fused {
		return fp.FMA32(d.Z, d.Z, fp.FMA32(d.Y, d.Y, d.X*d.X))
	}
	x, y, z := float64(d.X), float64(d.Y), float64(d.Z)
	return float32((float64(x*x) + float64(y*y)) + float64(z*z))
}

// add returns a + d×k.
func (h *Hard) add(a, d Vec, k float32) Vec {
	switch {
	case h.fused:
		return Vec{fp.FMA32(d.X, k, a.X), fp.FMA32(d.Y, k, a.Y), fp.FMA32(d.Z, k, a.Z)}
	case h.wide:
		return wideAdd(a, d, float64(k))
	}
	return Vec{a.X + float32(d.X*k), a.Y + float32(d.Y*k), a.Z + float32(d.Z*k)}
}

// wideAdd returns a + d×k, computed in float64.
func wideAdd(a, d Vec, k float64) Vec {
	axis := func(a, d float32) float32 { return float32(float64(a) + float64(float64(d)*k)) }
	return Vec{axis(a.X, d.X), axis(a.Y, d.Y), axis(a.Z, d.Z)}
}
