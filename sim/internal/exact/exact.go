// Package exact evaluates elementary functions with math/big, straight from
// their series. It is the source of the tables of detmath and detmath64, and the
// judge of their results.
//
// Arguments must be finite, within the range of a float64 and in the domain of
// the function. Results have a relative error below 2^-120, and below 2^-150
// for the functions and the arguments of detmath.
package exact

import (
	"math"
	"math/big"
)

const (
	// prec is the working precision in bits.
	prec = 192
	// guardPrec is how many bits after the point a remainder is computed to.
	guardPrec = 320
	// widePrec leaves guardPrec bits of an angle after 2^1024 of it has cancelled.
	widePrec = 1024 + guardPrec
)

// Pi and Ln2 are good to over 1300 bits. They must not be modified.
var (
	Pi  = machin()
	Ln2 = scale(oddSeries(ratio(1, 3), +1, widePrec), 1)
)

// New returns x at the working precision.
func New(x float64) *big.Float { return zero().SetFloat64(x) }

// Sin returns the sine of x.
func Sin(x *big.Float) *big.Float {
	if x.Sign() == 0 {
		return zero().Set(x) // The series would lose the sign of -0.
	}
	return sinQuarters(x, 0)
}

// Cos returns the cosine of x.
func Cos(x *big.Float) *big.Float { return sinQuarters(x, 1) }

// sinQuarters returns sin(x + nπ/2).
func sinQuarters(x *big.Float, n int64) *big.Float {
	k, r := divide(x, scale(Pi, -1))
	quadrant := k.And(k.Add(k, big.NewInt(n)), big.NewInt(3)).Int64()
	term, power := zero().Set(r), int64(1)
	if quadrant&1 == 1 {
		term, power = New(1), 0
	}
	step := zero().Mul(r, r)
	step.Neg(step)
	sum := zero()
	for ; matters(term, sum); power += 2 {
		sum.Add(sum, term)
		term.Mul(term, step).Quo(term, integer((power+1)*(power+2)))
	}
	if quadrant >= 2 {
		sum.Neg(sum)
	}
	return sum
}

// Exp returns e^x, for |x| up to 2^20.
func Exp(x *big.Float) *big.Float {
	k, r := divide(x, Ln2)
	sum, term := zero(), New(1)
	for n := int64(1); matters(term, sum); n++ {
		sum.Add(sum, term)
		term.Mul(term, r).Quo(term, integer(n))
	}
	return scale(sum, int(k.Int64()))
}

// Log returns the natural logarithm of x, from log m = 2 artanh((m-1)/(m+1)).
func Log(x *big.Float) *big.Float {
	m := zero()
	e := x.MantExp(m)
	if m.Cmp(New(0.75)) < 0 {
		m, e = scale(m, 1), e-1
	}
	z := zero().Quo(zero().Sub(m, New(1)), zero().Add(m, New(1)))
	return zero().Add(scale(oddSeries(z, +1, prec), 1), zero().Mul(integer(int64(e)), Ln2))
}

// Atan2 returns the angle of the point (x, y), for x other than zero.
func Atan2(y, x *big.Float) *big.Float {
	// Each t/(1 + √(1+t²)) halves the angle, which shortens the series.
	const halvings = 3
	t := zero().Quo(y, x)
	for range halvings {
		d := zero().Mul(t, t)
		d.Sqrt(d.Add(d, New(1)))
		t.Quo(t, d.Add(d, New(1)))
	}
	angle := scale(oddSeries(t, -1, prec), halvings)
	switch {
	case x.Sign() > 0:
		return angle
	case y.Signbit():
		return angle.Sub(angle, Pi)
	}
	return angle.Add(angle, Pi)
}

// ULPs returns |got - want| in units of the spacing of float32 at want.
func ULPs(got float32, want *big.Float) float64 {
	d, _ := scale(zero().Sub(New(float64(got)), want), -ulpExp(want)).Float64()
	return math.Abs(d)
}

// ULPs64 returns |got - want| in units of the spacing of float64 at want.
func ULPs64(got float64, want *big.Float) float64 {
	spacing := -1074
	if want.Sign() != 0 {
		spacing = max(want.MantExp(nil)-53, spacing)
	}
	d, _ := scale(zero().Sub(New(got), want), -spacing).Float64()
	return math.Abs(d)
}

// TieDistance returns how many ULPs lie between y and the nearest midpoint of
// two float32 values. The smaller it is, the harder y is to round.
func TieDistance(y *big.Float) float64 {
	_, r := divide(scale(zero().Abs(y), -ulpExp(y)), New(1))
	d, _ := r.Sub(r, New(0.5)).Float64()
	return math.Abs(d)
}

// ulpExp returns log2 of the spacing of float32 at y.
func ulpExp(y *big.Float) int { return max(y.MantExp(nil)-24, -149) }

// machin returns π as 16 arctan(1/5) - 4 arctan(1/239).
func machin() *big.Float {
	a := scale(oddSeries(ratio(1, 5), -1, widePrec), 4)
	return a.Sub(a, scale(oddSeries(ratio(1, 239), -1, widePrec), 2))
}

// oddSeries sums z + sign·z³/3 + z⁵/5 + sign·z⁷/7 + …, which is artanh z for a
// sign of +1 and arctan z for -1.
func oddSeries(z *big.Float, sign int64, bits uint) *big.Float {
	fresh := func() *big.Float { return new(big.Float).SetPrec(bits) }
	sum, term, power, step := fresh(), fresh(), fresh().Set(z), fresh().Mul(z, z)
	step.Mul(step, integer(sign))
	for n := int64(1); matters(power, sum); n += 2 {
		sum.Add(sum, term.Quo(power, integer(n)))
		power.Mul(power, step)
	}
	return sum
}

// divide returns x/d truncated to an integer k, and x - k·d.
func divide(x, d *big.Float) (k *big.Int, r *big.Float) {
	bits := uint(guardPrec + max(x.MantExp(nil), 0))
	d = new(big.Float).SetPrec(bits).Set(d)
	q := new(big.Float).SetPrec(bits).Quo(x, d)
	k, _ = q.Int(nil)
	return k, zero().Sub(x, q.Mul(q.SetInt(k), d))
}

// matters reports whether adding term can still change sum.
func matters(term, sum *big.Float) bool {
	return term.Sign() != 0 && (sum.Sign() == 0 || term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec())-2)
}

func zero() *big.Float                     { return new(big.Float).SetPrec(prec) }
func integer(n int64) *big.Float           { return new(big.Float).SetInt64(n) }
func scale(x *big.Float, e int) *big.Float { return new(big.Float).SetMantExp(x, e) }

func ratio(a, b int64) *big.Float {
	return new(big.Float).SetPrec(widePrec).Quo(integer(a), integer(b))
}
