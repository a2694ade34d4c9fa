package sum_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/sum"
)

func BenchmarkSum(b *testing.B) {
	b.Run("float32", func(b *testing.B) { benchmarkSum[float32](b, 100) })
	b.Run("float64", func(b *testing.B) { benchmarkSum[float64](b, 1000) })
}

// benchmarkSum times Ordered and Exact on the same terms: uniform in [0, 1),
// wide with both signs and exponents up to ±reach, and narrow with one exponent.
func benchmarkSum[F sum.Float](b *testing.B, reach int) {
	r := rand.New(rand.NewPCG(9, 10))
	uniform, wide, narrow := make([]F, 1e6), make([]F, 1e6), make([]F, 1e6)
	for i := range uniform {
		uniform[i] = F(r.Float64())
		narrow[i] = 1 + uniform[i]/2
		wide[i] = F(math.Ldexp(r.NormFloat64(), r.IntN(2*reach)-reach))
	}
	for _, data := range []struct {
		name string
		xs   []F
	}{{"uniform", uniform}, {"wide", wide}, {"narrow", narrow}} {
		for _, n := range []int{1, 128, 1e4, 1e6} {
			xs := data.xs[:n]
			name := fmt.Sprintf("data=%s/terms=%d/method=", data.name, n)
			b.Run(name+"ordered", func(b *testing.B) {
				for b.Loop() {
					ordered(xs)
				}
			})
			b.Run(name+"exact", func(b *testing.B) {
				var e sum.Exact[F]
				for b.Loop() {
					e.Add(xs...)
					if n > 128 { // short inputs are timed as parts of a longer sum
						e.Sum()
					}
				}
			})
		}
	}
}

// Inlined into a b.Loop body, the running sum could be kept in memory, which
// would flatter Exact.
//
//go:noinline
func ordered[F sum.Float](xs []F) F { return sum.Ordered(xs) }
