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

// loops are the inner loops of one arithmetic.
type loops struct {
	bounce func(b *Bodies, lo, hi int)
	pull   func(b *Bodies, lo, hi int, cx, cy, cz float32)
	kick   func(g *Grid, b *Bodies, lo, hi int)
	drift  func(p, v []float32)
}

// NewHard returns nil for any other arithmetic, and where the path or the
// processor lacks the instructions.
func (p Path) NewHard(a fp.Arith) *Hard {
	if p == Portable || !hasFMA {
		return nil
	}
	h := &Hard{soft: Soft{a.Unit()}, fused: a == fp.FMA, wide: a == fp.Wide}
	switch a {
	case fp.FMA:
		h.loops = loops{bounceFusedAVX2, pullFusedAVX2, kickFusedAVX2, driftFusedAVX2}
	case fp.Wide:
		h.loops = loops{bounceWideAVX2, pullWideAVX2, wideKick, driftWideAVX2}
	case fp.WideDot:
		h.loops = loops{bounceAVX2, pullWideDotAVX2, kick, driftAVX2}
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
	if h.fused && n > 0 {
		pushFusedAVX2(g, c, n)
		return
	}
	reach := g.reach
	for k, s := range self {
		o := other[k]
		d := Vec{g.x[s] - g.x[o], g.y[s] - g.y[o], g.z[s] - g.z[o]}
		l := wideSquaredLength(d)
		touches := l < reach*reach && l > minNormal
		if !touches {
			continue
		}
		length, a := sqrt(l), &g.push[g.home[s]]
		if h.wide {
			*a = wideAdd(*a, d, float64(stiffness)*(float64(reach)-float64(length))/float64(length))
		} else {
			force := stiffness * (reach - length) / length
			*a = Vec{a.X + float32(d.X*force), a.Y + float32(d.Y*force), a.Z + float32(d.Z*force)}
		}
	}
}

// Move is [Soft.Move].
func (h *Hard) Move(g *Grid, b *Bodies, lo, hi int) {
	mid := vectors.split(lo, hi)
	if mid > lo {
		h.kick(g, b, lo, mid)
		h.drift(b.X[lo:mid], b.VX[lo:mid])
		h.drift(b.Y[lo:mid], b.VY[lo:mid])
		h.drift(b.Z[lo:mid], b.VZ[lo:mid])
	}
	h.soft.Move(g, b, mid, hi)
}

func wideKick(g *Grid, b *Bodies, lo, hi int) {
	for i := lo; i < hi; i++ {
		v := wideAdd(Vec{b.VX[i], b.VY[i], b.VZ[i]}, g.push[g.place[i]], float64(Dt))
		b.VX[i], b.VY[i], b.VZ[i] = v.X, v.Y, v.Z
	}
}

func wideSquaredLength(d Vec) float32 {
	x, y, z := float64(d.X), float64(d.Y), float64(d.Z)
	return float32((float64(x*x) + float64(y*y)) + float64(z*z))
}

// wideAdd returns a + d×k, computed in float64.
func wideAdd(a, d Vec, k float64) Vec {
	axis := func(a, d float32) float32 { return float32(float64(a) + float64(float64(d)*k)) }
	return Vec{axis(a.X, d.X), axis(a.Y, d.Y), axis(a.Z, d.Z)}
}
