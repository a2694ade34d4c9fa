package detmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

const benchLen = 1 << 12

var (
	sink [benchLen]float32
	// noBits is zero, which the compiler cannot know.
	noBits uint32
)

// uniform returns arguments spread evenly from lo to hi, in both widths.
//
// The throughput loops give math the wide ones. Widening in the loop would be
// unfair to it on amd64, where that instruction waits for the previous result.
func uniform(seed uint64, lo, hi float64) (xs *[benchLen]float32, wide *[benchLen]float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	xs, wide = new([benchLen]float32), new([benchLen]float64)
	for i := range xs {
		xs[i] = float32(lo + float64(rng.Float64()*(hi-lo)))
		wide[i] = float64(xs[i])
	}
	return xs, wide
}

// after returns x, but only once the processor knows previous.
func after(previous, x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) | math.Float32bits(previous)&noBits)
}

func versus(b *testing.B, name string, ours, std func(n uint)) {
	b.Run(name+"/detmath", func(b *testing.B) { ours(uint(b.N)) })
	b.Run(name+"/math", func(b *testing.B) { std(uint(b.N)) })
}

// latency times calls that each wait for the one before.
func latency(b *testing.B, name string, xs *[benchLen]float32, ours func(float32) float32, std func(float64) float64) {
	versus(b, name+"/latency", func(n uint) {
		var y float32
		for i := range n {
			y = ours(after(y, xs[i%benchLen]))
		}
	}, func(n uint) {
		var y float32
		for i := range n {
			y = float32(std(float64(after(y, xs[i%benchLen]))))
		}
	})
}

var angleRanges = []struct {
	name string
	size float64
}{{"half", 0.5}, {"pi", math.Pi}, {"1e6", 1e6}, {"1e30", 1e30}}

func BenchmarkSin(b *testing.B) {
	for _, r := range angleRanges {
		xs, wide := uniform(1, -r.size, r.size)
		versus(b, r.name+"/throughput", func(n uint) {
			for i := range n {
				sink[i%benchLen] = Sin(xs[i%benchLen])
			}
		}, func(n uint) {
			for i := range n {
				sink[i%benchLen] = float32(math.Sin(wide[i%benchLen]))
			}
		})
		latency(b, r.name, xs, Sin, math.Sin)
	}
}

func BenchmarkCos(b *testing.B) {
	for _, r := range angleRanges {
		xs, wide := uniform(1, -r.size, r.size)
		versus(b, r.name+"/throughput", func(n uint) {
			for i := range n {
				sink[i%benchLen] = Cos(xs[i%benchLen])
			}
		}, func(n uint) {
			for i := range n {
				sink[i%benchLen] = float32(math.Cos(wide[i%benchLen]))
			}
		})
		latency(b, r.name, xs, Cos, math.Cos)
	}
}

func BenchmarkExp(b *testing.B) {
	xs, wide := uniform(1, -20, 20)
	versus(b, "20/throughput", func(n uint) {
		for i := range n {
			sink[i%benchLen] = Exp(xs[i%benchLen])
		}
	}, func(n uint) {
		for i := range n {
			sink[i%benchLen] = float32(math.Exp(wide[i%benchLen]))
		}
	})
	latency(b, "20", xs, Exp, math.Exp)
}

func BenchmarkLog(b *testing.B) {
	xs, wide := uniform(1, 0, 100)
	versus(b, "100/throughput", func(n uint) {
		for i := range n {
			sink[i%benchLen] = Log(xs[i%benchLen])
		}
	}, func(n uint) {
		for i := range n {
			sink[i%benchLen] = float32(math.Log(wide[i%benchLen]))
		}
	})
	latency(b, "100", xs, Log, math.Log)
}

func BenchmarkAtan2(b *testing.B) {
	ys, wideYs := uniform(1, -1, 1)
	xs, wideXs := uniform(2, -1, 1)
	versus(b, "1/throughput", func(n uint) {
		for i := range n {
			sink[i%benchLen] = Atan2(ys[i%benchLen], xs[i%benchLen])
		}
	}, func(n uint) {
		for i := range n {
			sink[i%benchLen] = float32(math.Atan2(wideYs[i%benchLen], wideXs[i%benchLen]))
		}
	})
	versus(b, "1/latency", func(n uint) {
		var z float32
		for i := range n {
			z = Atan2(after(z, ys[i%benchLen]), xs[i%benchLen])
		}
	}, func(n uint) {
		var z float32
		for i := range n {
			z = float32(math.Atan2(float64(after(z, ys[i%benchLen])), wideXs[i%benchLen]))
		}
	})
}
