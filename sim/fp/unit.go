package fp

import "math"

// Unit does float32 arithmetic in software, with the same bits on every host.
// The zero value is [Strict]. Code written once against a Unit runs in any
// arithmetic:
//
//	v = u.Store(u.MulAdd(Reg(a), Reg(dt), Reg(v))) // v += a*dt
//
// The bits of a NaN are the host's.
type Unit struct {
	rounding                   Rounding
	fuse, wide, wideDot, flush bool
}

// Reg is a value in a register: a float32 that was loaded with Reg(x), or the
// result of one of a Unit's operations. Only under [Wide] can it hold more than
// a float32.
type Reg float64

// Add returns a + b.
func (u Unit) Add(a, b Reg) Reg {
	if u.wide {
		return a + b
	}
	return u.sum(u.input(a), u.input(b))
}

// Sub returns a - b.
func (u Unit) Sub(a, b Reg) Reg { return u.Add(a, -b) }

// Mul returns a × b. The product of two float32 is exact in a float64.
func (u Unit) Mul(a, b Reg) Reg { return u.result(float64(u.input(a) * u.input(b))) }

// Div returns a / b. Rounding a quotient or a root of float32 values to float64
// first does no harm, since 53 ≥ 2×24 + 2 (Figueroa, 1995).
func (u Unit) Div(a, b Reg) Reg { return u.result(u.input(a) / u.input(b)) }

// Sqrt returns the square root of a.
func (u Unit) Sqrt(a Reg) Reg { return u.result(math.Sqrt(u.input(a))) }

// MulAdd returns a×b + c, which only [FMA] rounds once.
func (u Unit) MulAdd(a, b, c Reg) Reg {
	if u.fuse {
		return u.sum(float64(a*b), float64(c))
	}
	return u.Add(u.Mul(a, b), c)
}

// Dot returns (a[0]×b[0] + a[1]×b[1]) + a[2]×b[2].
func (u Unit) Dot(a, b [3]float32) float32 {
	u.wide = u.wide || u.wideDot
	sum := u.Mul(Reg(a[0]), Reg(b[0]))
	sum = u.MulAdd(Reg(a[1]), Reg(b[1]), sum)
	return u.Store(u.MulAdd(Reg(a[2]), Reg(b[2]), sum))
}

// Store assigns a register to a float32 variable.
func (u Unit) Store(r Reg) float32 { return float32(r) }

// Round returns x as a float32, in the unit's rounding mode.
func (u Unit) Round(x float64) float32 {
	u.wide = false
	return float32(u.result(x))
}

const minNormal = 0x1p-126

func (u Unit) input(r Reg) float64 {
	if u.flush && math.Abs(float64(r)) < minNormal {
		return math.Copysign(0, float64(r))
	}
	return float64(r)
}

// sum rounds a + b once. The float64 sum is made odd if it is inexact, which
// keeps what a second rounding needs to know (Boldo and Melquiond, 2008).
func (u Unit) sum(a, b float64) Reg {
	s := a + b
	if s == 0 && u.rounding == Down {
		return Reg(math.Float64frombits((math.Float64bits(a) | math.Float64bits(b)) & (1 << 63))) // in this mode x - x is -0
	}
	fromB := s - a
	lost := (a - (s - fromB)) + (b - fromB) // NaN if s is not finite
	if bits := math.Float64bits(s); bits&1 == 0 && (lost < 0 || lost > 0) {
		s = math.Float64frombits(bits + 1)
		if (lost > 0) != (s > 0) {
			s = math.Float64frombits(bits - 1)
		}
	}
	return u.result(s)
}

func (u Unit) result(x float64) Reg {
	if u.wide {
		return Reg(x)
	}
	// x86 asks whether the result would be tiny if the exponent had no bound.
	if u.flush && math.Abs(float64(float32(x*0x1p64))) < minNormal*0x1p64 {
		return Reg(math.Copysign(0, x))
	}
	near := float32(x)
	switch over, under := float64(near) > x, float64(near) < x; {
	case over && (u.rounding == Down || u.rounding == TowardZero && x > 0):
		near = math.Nextafter32(near, float32(math.Inf(-1)))
	case under && (u.rounding == Up || u.rounding == TowardZero && x < 0):
		near = math.Nextafter32(near, float32(math.Inf(1)))
	}
	return Reg(near)
}

// FMA32 returns a×b + c, rounded once. float32(math.FMA(…)) rounds twice, and
// is sometimes wrong.
func FMA32(a, b, c float32) float32 {
	// The product is exact in a float64. Rounding the sum a second time can go wrong
	// only if the first rounding left it halfway between two float32.
	const dropped, halfway = 1<<29 - 1, 1 << 28
	s := float64(float64(a)*float64(b)) + float64(c)
	if math.Float64bits(s)&dropped != halfway && math.Abs(s) >= minNormal {
		return float32(s)
	}
	return float32(Unit{fuse: true}.MulAdd(Reg(a), Reg(b), Reg(c)))
}
