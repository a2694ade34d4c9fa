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

	// Sum the Taylor series of arctan at the k/64 nearest to a/b. Adding shift
	// rounds to that. The distance d is exact and at most 2^-7, so the series to
	// d⁷ has a relative error below 2^-54.
	const shift = 3 << 45
	slope := a / b
	sum := slope + shift
	c := &atanTable[uint32(math.Float64bits(sum))]
	d := slope - (sum - shift)
	d2 := float64(d * d)
	d4 := float64(d2 * d2)
	low := float64(d2 * (c[2] + float64(d*c[3])))
	high := float64(d4 * (c[4] + float64(d*c[5]) + float64(d2*(c[6]+float64(d*c[7])))))
	angle := c[0] + float64(d*c[1]) + (low + high)

	// c[0] is at most about twice the angle, and d·c[1] about once. So in units
	// of 2^-53 of the angle, each of them is off by 2, the slope by 1, the two
	// large sums by 2 and the rest of the series by under 1. Unfolding never
	// shrinks the angle and adds under 2. These 10 units are at most 10·2^-29 ULP
	// of a float32, on top of the last rounding.
	o := &octants[yBits>>31<<2|xBits>>31<<1|(xSize-ySize)>>31]
	return float32(o.axis + float64(o.sign*angle))
}

// octants says how to unfold an angle. Each pair is for |y| ≤ |x|, then for
// |y| > |x|.
var octants = [8]struct{ axis, sign float64 }{
	{0, +1}, {math.Pi / 2, -1}, // +y, +x
	{math.Pi, -1}, {math.Pi / 2, +1}, // +y, -x
	{math.Float64frombits(1 << 63), -1}, {-math.Pi / 2, +1}, // -y, +x: from -0, to keep the sign of zero
	{-math.Pi, +1}, {-math.Pi / 2, -1}, // -y, -x
}
