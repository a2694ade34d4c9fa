package detmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

const benchLen = 1 << 12

var sink [benchLen]float32

// uniform returns arguments spread evenly from lo to hi.
func uniform(seed uint64, lo, hi float64) *[benchLen]float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	var xs [benchLen]float32
	for i := range xs {
		xs[i] = float32(lo + float64(rng.Float64()*(hi-lo)))
	}
	return &xs
}

// versus times two loops. Each makes a direct call, as a user's code would.
func versus(b *testing.B, name string, ours, std func(n int)) {
	b.Run(name+"/detmath", func(b *testing.B) { ours(b.N) })
	b.Run(name+"/math", func(b *testing.B) { std(b.N) })
}

var angleRanges = []struct {
	name string
	size float64
}{{"small", 0.5}, {"turn", math.Pi}, {"million", 1e6}, {"huge", 1e30}}

func BenchmarkSin(b *testing.B) {
	for _, r := range angleRanges {
		xs := uniform(1, -r.size, r.size)
		versus(b, r.name, func(n int) {
			for i := range uint(n) {
				sink[i%benchLen] = Sin(xs[i%benchLen])
			}
		}, func(n int) {
			for i := range uint(n) {
				sink[i%benchLen] = float32(math.Sin(float64(xs[i%benchLen])))
			}
		})
	}
}

func BenchmarkCos(b *testing.B) {
	for _, r := range angleRanges {
		xs := uniform(1, -r.size, r.size)
		versus(b, r.name, func(n int) {
			for i := range uint(n) {
				sink[i%benchLen] = Cos(xs[i%benchLen])
			}
		}, func(n int) {
			for i := range uint(n) {
				sink[i%benchLen] = float32(math.Cos(float64(xs[i%benchLen])))
			}
		})
	}
}

func BenchmarkExp(b *testing.B) {
	xs := uniform(1, -20, 20)
	versus(b, "uniform", func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = Exp(xs[i%benchLen])
		}
	}, func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = float32(math.Exp(float64(xs[i%benchLen])))
		}
	})
}

func BenchmarkLog(b *testing.B) {
	xs := uniform(1, 0, 100)
	versus(b, "uniform", func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = Log(xs[i%benchLen])
		}
	}, func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = float32(math.Log(float64(xs[i%benchLen])))
		}
	})
}

func BenchmarkAtan2(b *testing.B) {
	ys, xs := uniform(1, -1, 1), uniform(2, -1, 1)
	versus(b, "uniform", func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = Atan2(ys[i%benchLen], xs[i%benchLen])
		}
	}, func(n int) {
		for i := range uint(n) {
			sink[i%benchLen] = float32(math.Atan2(float64(ys[i%benchLen]), float64(xs[i%benchLen])))
		}
	})
}
