package detmath64

import "math"

// Tan returns the tangent of x radians.
//
// Special cases:
//
//	Tan(±0)   = ±0
//	Tan(±Inf) = NaN
//	Tan(NaN)  = NaN
//
// With x = a + r as in [Sin], it is (sin a + cos a·tan r)/(cos a - sin a·tan r),
// from the table of Sin for a and the Taylor series of tan r.
//
//go:noinline
func Tan(x float64) float64 {
	switch size := math.Abs(x); {
	case size < tinyAngle:
		return x
	case !(size <= math.MaxFloat64):
		return math.NaN()
	}
	k, rHead, rTail := reduceAngle(x)

	// For |r| ≤ π/256, the terms after r⁹ add up to less than 2^-70 of r.
	r := rHead + rTail
	r2 := float64(r * r)
	p := 17.0/315 + float64(r2*(62.0/2835))
	p = 1.0/3 + float64(r2*(2.0/15)) + float64(float64(r2*r2)*p)
	tanTail := rTail + float64(float64(r*r2)*p)

	// These are sin x and cos x, both divided by cos r.
	above, aboveLo := sinParts(k, rHead, tanTail, 0)
	below, belowLo := sinParts(k+quarterTurn, rHead, tanTail, 0)
	return divide(above, aboveLo, below, belowLo)
}
