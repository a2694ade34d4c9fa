package sum_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ulplab/ulplab/internal/testenv"
	"github.com/ulplab/ulplab/sim/sum"
)

func bigSum[F sum.Float](xs []F) *big.Float {
	total := new(big.Float).SetPrec(2300)
	for _, x := range xs {
		total.Add(total, big.NewFloat(float64(x)))
	}
	return total
}

func exactInTwoParts[F sum.Float](xs []F, cut int) F {
	var a, b sum.Exact[F]
	a.Add(xs[cut:]...)
	b.Add(xs[:cut]...)
	a.Merge(&b)
	return a.Sum()
}

func TestExactRoundsAsMathBigDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 4000 {
		// Few significant bits and nearby exponents make ties and cancellation
		// common. The centre reaches the subnormals and overflow.
		centre := []float64{-1, 1, r.Float64()*2 - 1}[r.IntN(3)]
		var xs32 []float32
		var xs64 []float64
		for range r.IntN(12) {
			m := float64(r.Int64()>>r.IntN(64)) * []float64{1, -1}[r.IntN(2)]
			m, _ = math.Frexp(m)
			xs32 = append(xs32, float32(math.Ldexp(float64(float32(m))/2, int(centre*128)-r.IntN(30)*r.IntN(2))))
			xs64 = append(xs64, math.Ldexp(m/2, int(centre*1024)-r.IntN(60)*r.IntN(2)))
		}
		cut := r.IntN(len(xs32) + 1)
		if want, _ := bigSum(xs32).Float32(); exactInTwoParts(xs32, cut) != want {
			t.Fatalf("%x: got %x, want %x", xs32, exactInTwoParts(xs32, cut), want)
		}
		if want, _ := bigSum(xs64).Float64(); exactInTwoParts(xs64, cut) != want {
			t.Fatalf("%x: got %x, want %x", xs64, exactInTwoParts(xs64, cut), want)
		}
	}
}

func TestExactSpecialCases(t *testing.T) {
	const most = math.MaxFloat32
	inf := float32(math.Inf(1))
	for _, c := range []struct {
		xs   []float32
		want uint32
	}{
		{nil, 0},
		{[]float32{-1, 1}, 0},
		{[]float32{most, most, 1, -most, -most}, 0x3F800000},
		{[]float32{most, 0x1p103}, 0x7F800000}, // the tie rounds to even: up
		{[]float32{most, 0x1p103, -0x1p-149}, 0x7F7FFFFF},
		{[]float32{1, -inf}, 0xFF800000},
		{[]float32{inf, -inf}, 0x7FC00000},
		{[]float32{1, float32(math.NaN())}, 0x7FC00000},
	} {
		if got := math.Float32bits(exactInTwoParts(c.xs, len(c.xs)/2)); got != c.want {
			t.Errorf("%v: got %08X, want %08X", c.xs, got, c.want)
		}
	}
}

// 2^24 + 1 is not a float32, so each method loses its own share of the ones.
func TestMethodsOnOneLargeTerm(t *testing.T) {
	xs := []float32{1 << 24, 1, 1, 1, 1, 1, 1, 1, 1}
	var k sum.Kahan[float32]
	k.Add(xs...)
	got := []float32{sum.Ordered(xs) - 1<<24, sum.Tree(xs[:8]) - 1<<24, k.Sum() - 1<<24}
	if !slices.Equal(got, []float32{0, 6, 8}) {
		t.Errorf("ordered, tree and Kahan kept %v of the ones", got)
	}
	k.Add(float32(math.Inf(1)), 1)
	if !math.IsInf(float64(k.Sum()), 1) {
		t.Errorf("Kahan with an infinite term gave %v", k.Sum())
	}
}

func TestTreeOfBlocksIsTheTreeOfAll(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var xs []float32
	for range 300 {
		xs = append(xs, r.Float32())
		var blocks []float32
		for block := range slices.Chunk(xs, 1<<r.IntN(6)) {
			blocks = append(blocks, sum.Tree(block))
		}
		if sum.Tree(blocks) != sum.Tree(xs) {
			t.Fatalf("%d terms: %v, but %v in blocks", len(xs), sum.Tree(xs), sum.Tree(blocks))
		}
	}
}

// Each term adds nearly 2^32 to one digit, so that without carries an int64 would overflow.
func TestBillionsOfShortAddsLoseNothing(t *testing.T) {
	testenv.OnlyInFull(t)
	const term, calls, perCall = 1<<53 - 1, 1<<22 + 1, 512
	terms := slices.Repeat([]float64{math.Ldexp(term, -1074+64)}, perCall)
	var e sum.Exact[float64]
	for range calls {
		e.Add(terms...)
	}
	want := terms[0] * (calls * perCall) // a product is rounded once too
	if e.Sum() != want {
		t.Errorf("got %v, want %v", e.Sum(), want)
	}
}
