package sum_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/sim/sum"
)

func kahanOf[F sum.Float](xs ...F) *sum.Kahan[F] {
	var k sum.Kahan[F]
	k.Add(xs...)
	return &k
}

func TestKahanMergeKeepsTheErrorBound(t *testing.T) {
	testKahanMerge[float32](t, 0x1p-24)
	testKahanMerge[float64](t, 0x1p-53)
}

// Kahan's bound is twice the unit roundoff times the sum of the magnitudes.
func testKahanMerge[F sum.Float](t *testing.T, roundoff float64) {
	r := rand.New(rand.NewPCG(11, 12))
	for range 50 {
		xs := make([]F, 2000)
		for i := range xs {
			xs[i] = F(math.Ldexp(r.Float64(), r.IntN(20)))
		}
		var k sum.Kahan[F]
		for block := range slices.Chunk(xs, 1+r.IntN(1<<r.IntN(11))) {
			k.Merge(kahanOf(block...))
		}
		want := bigSum(xs)
		miss := new(big.Float).Sub(want, big.NewFloat(float64(k.Sum())))
		if relative, _ := miss.Quo(miss, want).Float64(); math.Abs(relative) > 2*roundoff {
			t.Fatalf("%T: relative error %g", xs, relative)
		}
	}
}

func TestKahanMergeSpecialCases(t *testing.T) {
	const most = math.MaxFloat32
	inf := float32(math.Inf(1))
	for _, c := range []struct {
		a, b []float32
		want float32
	}{
		{nil, nil, 0},
		{nil, []float32{3}, 3},
		{[]float32{3}, nil, 3},
		{[]float32{1 << 25, 1}, []float32{-1 << 25, 0.5}, 1.5}, // only the compensations remain
		{[]float32{most}, []float32{most}, inf},
		{[]float32{1}, []float32{-inf}, -inf},
		{[]float32{inf}, []float32{-inf}, inf - inf},
	} {
		k := kahanOf(c.a...)
		k.Merge(kahanOf(c.b...))
		if got := k.Sum(); got != c.want && (got == got || c.want == c.want) {
			t.Errorf("%v and %v: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}
