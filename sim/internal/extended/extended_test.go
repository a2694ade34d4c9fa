package extended

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/fp"
)

// awkward draws numbers whose products and sums cancel, tie, overflow and underflow.
func awkward(r *rand.Rand) float64 {
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64, math.SmallestNonzeroFloat64, 1, -1}
	if r.IntN(20) == 0 {
		return special[r.IntN(len(special))]
	}
	fraction := []uint64{r.Uint64(), 1 << r.IntN(52), ^uint64(1 << r.IntN(52)), r.Uint64() << r.IntN(52)}[r.IntN(4)]
	exponent := []int{r.IntN(3), r.IntN(140) - 70, r.IntN(2100) - 1075, r.IntN(40) - 550}[r.IntN(4)]
	x := math.Ldexp(math.Float64frombits(0x3FF<<52|fraction&(1<<52-1)), exponent)
	return math.Copysign(x, float64(r.IntN(2))-0.5)
}

// fp.X87 computes with math/big, and is itself tested against the hardware.
func TestSumsOfProductsAreThoseOfTheX87(t *testing.T) {
	const x87 = fp.X87(64)
	r := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		a, b, c, d, e := awkward(r), awkward(r), awkward(r), awkward(r), awkward(r)
		switch r.IntN(4) {
		case 0:
			c, d = -b, fp.Nudge64(a, r.Int64N(3))
		case 1:
			d, e = 0, -(a * b)
		}
		got := Product(a, b).Add(Product(c, d)).Add(From(e)).Float64()
		products := x87.Add(x87.Mul(x87.Load(a), x87.Load(b)), x87.Mul(x87.Load(c), x87.Load(d)))
		want := x87.Add(products, x87.Load(e)).Float64()
		bothNaN := math.IsNaN(got) && math.IsNaN(want)
		if math.Float64bits(got) != math.Float64bits(want) && !bothNaN {
			t.Fatalf("%x × %x + %x × %x + %x: got %x, want %x", a, b, c, d, e, got, want)
		}
	}
}
