package detmath64

import (
	"math"
	"math/rand/v2"
	"testing"
)

// pinned holds a hash of each function's results on amd64. TestError says that
// the results are right, and these that they are the same everywhere. A new hash
// changes the course of users' simulations.
var pinned = map[string]uint64{
	"Sin":   0xf5d36e70065b5046,
	"Cos":   0x46de06ee07ec25ca,
	"Tan":   0x1d73b4e01c0a71c9,
	"Asin":  0x97d18265b7044da1,
	"Acos":  0x2699c68b88cc8f5d,
	"Atan":  0x3f07a2471375d669,
	"Atan2": 0xacd547b6037c591c,
	"Sinh":  0x408635b04459432b,
	"Cosh":  0xc46237128c5be85f,
	"Tanh":  0x064641cfb11b227d,
	"Exp":   0xb909a45ddca6a096,
	"Exp2":  0x61aabf697bf700c7,
	"Expm1": 0x97b9c5679115fd28,
	"Log":   0x8ae8ad5695908d77,
	"Log2":  0xfa591b30f8d69f20,
	"Log10": 0x9b86af2d07ed6edd,
	"Log1p": 0x3a9c461c72a38578,
	"Pow":   0x179da81623014eac,
	"Cbrt":  0xc658fa235981af59,
	"Hypot": 0x63fcc08faddaa188,
}

func TestPinnedHashes(t *testing.T) {
	for _, f := range functions {
		var hash uint64
		mix := func(x, y float64) {
			hash = (hash ^ math.Float64bits(f.ours(x, y))) * 0x9E3779B97F4A7C15
			hash ^= hash >> 32
		}
		f.each(1<<17, mix)
		rng := rand.New(rand.NewPCG(3, 4))
		for range 1 << 14 {
			mix(math.Float64frombits(rng.Uint64()), math.Float64frombits(rng.Uint64()))
		}
		for _, x := range landmarks {
			for _, y := range landmarks {
				mix(x, y)
			}
		}
		if hash != pinned[f.name] {
			t.Errorf("%q: %#016x, want %#016x", f.name, hash, pinned[f.name])
		}
	}
}
