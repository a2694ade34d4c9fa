package detmath

import (
	"math"
	"math/bits"
)

// Sin and Cos write an angle as k steps of π/256, plus r radians of at most
// half a step. Only k modulo a full turn matters.
const (
	fullTurn    = 512
	quarterTurn = fullTurn / 4

	// Below 2^-12, x²/2 is under 2^-25: sin x rounds to x, and cos x to 1.
	tinyAngleBits = (127 - 12) << 23
	// An angle needs reduceLarge from 2^16 on, and reduceHuge from 2^32.
	largeAngleBits = (127 + 16) << 23
	hugeAngleBits  = (127 + 32) << 23
)

// reduce splits an angle below 2^16 into k and r. The 23 bits of k and the 30
// of sinStepHi fit a float64, so the difference that cancels is exact.
func reduce(x float64) (k uint32, r float64) {
	n, k := nearest(float64(x * (256 / math.Pi)))
	return k, x - float64(n*sinStepHi) - float64(n*sinStepLo)
}

// reduceLarge splits an angle below 2^32 into k and r. Here k is too long to
// multiply exactly, but the 24 bits of x times 29 of 256/π fit a float64.
func reduceLarge(x float64) (k uint32, r float64) {
	n, k := nearest(float64(x * (256 / math.Pi)))
	steps := float64(x*stepsPerRadianHi) - n + float64(x*stepsPerRadianMid) + float64(x*stepsPerRadianLo)
	return k, float64(steps * (math.Pi / 256))
}

// reduceHuge splits a finite angle of 2^32 or more into k and r.
//
// With |x| = m·2^e for an integer m, the bits of 2^e/2π before the point add
// only whole turns. So m times the 128 bits after the point, left to overflow,
// is the fraction of a turn to within 2^-104.
func reduceHuge(x float32) (k uint32, r float64) {
	b := math.Float32bits(x)
	m := uint64(b&(1<<23-1) | 1<<23)
	skip := b>>23&0xFF - (127 + 23) + 64 // e, and the word before the point
	w, s := turnsPerRadian[skip/64:][:3], skip%64
	hi, lo := bits.Mul64(m, w[1]<<s|w[2]>>(64-s))
	_, upper := bits.Mul64(m, w[0]<<s|w[1]>>(64-s))
	hi += upper

	// The top 9 bits count steps. The next 64, read as signed, are the way from
	// the nearest step.
	k = uint32((hi + 1<<54) >> 55)
	r = float64(float64(int64(hi<<9|lo>>55)) * (math.Pi / 256 / (1 << 64)))
	if x < 0 {
		return -k, -r
	}
	return k, r
}

// sinSteps returns sin(a + r) for a = kπ/256, as
//
//	sin a + sin a·(cos r - 1) + cos a·sin r.
//
// For |r| ≤ π/512, the Taylor series of cos r to r⁴ and of sin r to r⁵ both
// have a relative error below 2^-53.
func sinSteps(k uint32, r float64) float64 {
	sinA, cosA := sinTable[k%fullTurn], sinTable[(k+quarterTurn)%fullTurn]
	r2 := float64(r * r)
	cosR1 := float64(r2 * (float64(r2*(1.0/24)) - 1.0/2))
	sinR := r + float64(float64(r*r2)*(float64(r2*(1.0/120))-1.0/6))
	return sinA + (float64(sinA*cosR1) + float64(cosA*sinR))
}
