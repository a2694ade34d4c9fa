package sim

import (
	"math"
	"math/bits"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/sum"
)

// These are the steps of package sum, where the control register cannot give them
// another arithmetic. Those that take a unit are for float32 only.

func softPlus[F Float](u fp.Unit, a, b F) F { return F(u.Add(fp.Reg(a), fp.Reg(b))) }

func softTree[F Float](u fp.Unit, xs []F) F {
	if len(xs) <= 1 {
		return sum.Tree(xs)
	}
	k := 1 << (bits.Len(uint(len(xs)-1)) - 1)
	return softPlus(u, softTree(u, xs[:k]), softTree(u, xs[k:]))
}

// otherKahan is [sum.Kahan] in another arithmetic.
type otherKahan[F Float] struct{ sum, excess F }

func (k *otherKahan[F]) set(sum, excess F) {
	k.sum, k.excess = sum, excess
	if excess-excess != 0 {
		k.excess = 0 // an infinite sum has no error to carry
	}
}

func (k *otherKahan[F]) addOn(u fp.Unit, xs []F) {
	for _, x := range xs {
		y := softPlus(u, x, -k.excess)
		t := softPlus(u, k.sum, y)
		k.set(t, softPlus(u, softPlus(u, t, -k.sum), -y))
	}
}

func (k *otherKahan[F]) addWide(xs []F) {
	for _, x := range xs {
		y := x - k.excess
		t := k.sum + y
		k.set(t, F((float64(t)-float64(k.sum))-float64(y)))
	}
}

// roundExact rounds an exact sum once, in an arithmetic, and leaves e spoilt. It works
// on bits, so that it does not matter how the control register is set.
func roundExact[F Float](e *sum.Exact[F], a fp.Arith) F {
	control, _ := a.Control()
	near := e.Sum()
	negative, size := signAndSize(near)
	if control.FlushResults && size < leastNormal[F]() {
		return withSize(near, 0)
	}
	if control.Rounding == fp.Nearest {
		return near
	}
	// What is left after taking off the nearest float says on which side of it the sum lies.
	e.Add(-near)
	rest := e.Sum()
	if rest == 0 || rest != rest {
		return near
	}
	beyond := (rest < 0) == negative // the sum is further from zero than near
	away := control.Rounding == fp.Up && !negative || control.Rounding == fp.Down && negative
	switch {
	case beyond && away:
		size++
	case !beyond && !away:
		size--
	}
	return withSize(near, size)
}

// signAndSize splits x into its sign and its other bits.
func signAndSize[F Float](x F) (negative bool, size uint64) {
	if is32[F]() {
		raw := math.Float32bits(float32(x))
		return raw>>31 == 1, uint64(raw &^ (1 << 31))
	}
	raw := math.Float64bits(float64(x))
	return raw>>63 == 1, raw &^ (1 << 63)
}

// withSize returns the float that has x's sign, and size as its other bits.
func withSize[F Float](x F, size uint64) F {
	if is32[F]() {
		return F(math.Float32frombits(math.Float32bits(float32(x))&(1<<31) | uint32(size)))
	}
	return F(math.Float64frombits(math.Float64bits(float64(x))&(1<<63) | size))
}

// leastNormal returns the bits of the smallest normal F.
func leastNormal[F Float]() uint64 {
	if is32[F]() {
		return 1 << 23
	}
	return 1 << 52
}
