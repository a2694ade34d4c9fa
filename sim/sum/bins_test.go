package sum_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/sim/sum"
)

// format describes a float type to tests that run on both.
type format[F sum.Float] struct {
	least, most F
	low, high   int // the range of exponents, subnormals included
	round       func(*big.Float) (F, big.Accuracy)
}

var (
	single = format[float32]{math.SmallestNonzeroFloat32, math.MaxFloat32, -149, 127, (*big.Float).Float32}
	double = format[float64]{math.SmallestNonzeroFloat64, math.MaxFloat64, -1074, 1023, (*big.Float).Float64}
)

func TestLongSumsRoundAsMathBigDoes(t *testing.T) {
	single.testLongSums(t)
	double.testLongSums(t)
}

func (f format[F]) testLongSums(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for trial := range 60 {
		spread := []int{1, 3, 40, f.high - f.low}[r.IntN(4)]
		room := f.high - f.low - spread + 1
		low := f.low + []int{0, min(20, room), room, r.IntN(room)}[r.IntN(4)]
		xs := make([]F, []int{1020, 8188, 20000}[r.IntN(3)]+r.IntN(12))
		for i := range xs {
			xs[i] = F(math.Ldexp(r.Float64(), low+r.IntN(spread)+1)) * []F{1, 1, 1, -1, 0}[r.IntN(5)]
		}
		want, _ := f.round(bigSum(xs))
		if got := exactInTwoParts(xs, r.IntN(2)*r.IntN(len(xs))); got != want {
			t.Fatalf("%T, trial %d: got %x, want %x", xs, trial, got, want)
		}
		// Rounding hides the low bits. Taking the terms back one by one does not.
		var e sum.Exact[F]
		e.Add(xs...)
		for _, x := range xs {
			e.Add(-x)
		}
		if e.Sum() != 0 {
			t.Fatalf("%T, trial %d: %x is left", xs, trial, e.Sum())
		}
	}
}

func TestFullBinsLoseNothing(t *testing.T) {
	single.testFullBins(t)
	double.testFullBins(t)
}

func (f format[F]) testFullBins(t *testing.T) {
	const n = 1<<21 + 5
	for _, x := range []F{f.most, -f.most, f.least} {
		var e sum.Exact[F]
		e.Add(slices.Repeat([]F{x}, n)...)
		want, _ := f.round(new(big.Float).SetPrec(100).Mul(big.NewFloat(float64(x)), big.NewFloat(n)))
		if e.Sum() != want {
			t.Errorf("%d times %x: got %x, want %x", n, x, e.Sum(), want)
		}
		e.Add(slices.Repeat([]F{-x}, n-1)...)
		if e.Sum() != x {
			t.Errorf("%x is left, want %x", e.Sum(), x)
		}
	}
}

func TestLongSumsOfSpecialTerms(t *testing.T) {
	testSpecialTerms[float32](t)
	testSpecialTerms[float64](t)
}

func testSpecialTerms[F sum.Float](t *testing.T) {
	inf, nan := F(math.Inf(1)), F(math.NaN())
	for _, terms := range [][]F{{inf}, {-inf}, {nan}, {-nan}, {inf, -inf}, {inf, nan}} {
		want := sum.Ordered(terms)
		for _, copies := range []int{1, 3 << 12} { // enough to wrap a bin that is not emptied
			for _, at := range []int{0, 5001, 10000} {
				xs := slices.Insert(slices.Repeat([]F{1}, 10000), at, slices.Repeat(terms, copies)...)
				if got := exactInTwoParts(xs, 0); got != want && (got == got || want == want) {
					t.Errorf("%d times %v at %d: got %v", copies, terms, at, got)
				}
			}
		}
	}
}

func TestExactDoesNotAllocate(t *testing.T) {
	xs32, xs64 := make([]float32, 10000), make([]float64, 10000)
	if n := testing.AllocsPerRun(10, func() {
		var a sum.Exact[float32]
		var b sum.Exact[float64]
		a.Add(xs32...)
		b.Add(xs64...)
		a.Add(1)
		b.Add(float64(a.Sum()))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
