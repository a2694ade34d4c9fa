package detmath

import "math"

// Atan2 returns the angle of the point (x, y) in radians, from -π to π. It is
// within 0.50000002 ULP of the true angle, and has the sign of y.
//
// Special cases, as for [math.Atan2], with the first match applying:
//
//	Atan2(y, NaN)     = NaN
//	Atan2(NaN, x)     = NaN
//	Atan2(±0, x)      = ±0    for x > 0, and for +0
//	Atan2(±0, x)      = ±π    for x < 0, and for -0
//	Atan2(±Inf, +Inf) = ±π/4
//	Atan2(±Inf, -Inf) = ±3π/4
//	Atan2(±Inf, x)    = ±π/2
//	Atan2(y, ±0)      = π/2   with the sign of y
//	Atan2(y, +Inf)    = 0     with the sign of y
//	Atan2(y, -Inf)    = π     with the sign of y
func Atan2(y, x float32) float32 {
	xBits, yBits := math.Float32bits(x), math.Float32bits(y)
	xSize, ySize := xBits&^signBit, yBits&^signBit

	// Fold the point into the first octant, where its angle is arctan(a/b).
	short, long := min(xSize, ySize), max(xSize, ySize)
	a, b := float64(math.Float32frombits(short)), float64(math.Float32frombits(long))
	if long-1 >= infBits-1 {
		switch {
		case long > infBits:
			return nan()
		case short == infBits:
			a, b = 1, 1
		default:
			a, b = 0, 1
		}
	}

	// For the c = k/64 nearest to a/b, arctan(a/b) is arctan c + arctan u, with
	// u = (a - cb)/(b + ca). Only the division rounds. For |u| ≤ 2^-7, the Taylor
	// series to u⁷ has a relative error below 2^-59.
	n, k := nearest(float64(a*64) / b)
	c := float64(n * (1.0 / 64))
	u := (a - float64(c*b)) / (b + float64(c*a))
	u2 := float64(u * u)
	p := float64(u2*(1.0/5-float64(u2*(1.0/7)))) - 1.0/3
	angle := atanTable[k] + (u + float64(float64(u*u2)*p))

	// The table entry is at most about twice the angle, and arctan u about once.
	// So in units of 2^-53 of the angle, the entry is off by 2, arctan u by 2 and
	// their sum by 1. Unfolding never shrinks the angle and adds under 3. These
	// 8 units are at most 2^-26 ULP of a float32, on top of the last rounding.
	o := &octants[xBits>>31<<1|(xSize-ySize)>>31]
	size := float32(o.axis + float64(o.sign*angle))
	return math.Float32frombits(math.Float32bits(size) | yBits&signBit)
}

// octants says how to unfold an angle into the upper half plane.
var octants = [4]struct{ axis, sign float64 }{
	{0, +1},           // x positive, |y| ≤ |x|
	{math.Pi / 2, -1}, // x positive, |y| > |x|
	{math.Pi, -1},     // x negative, |y| ≤ |x|
	{math.Pi / 2, +1}, // x negative, |y| > |x|
}
