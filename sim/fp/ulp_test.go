package fp_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/fp"
)

var (
	inf     = math.Inf(1)
	negZero = math.Copysign(0, -1)
)

// The counts follow from IEEE 754: a binade has 2^23 or 2^52 values.
func TestDistanceAtTheEdges(t *testing.T) {
	const tiny32, tiny64 = math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64
	for _, c := range []struct {
		a32, b32 float64
		want32   uint64
		a64, b64 float64
		want64   uint64
	}{
		{0, negZero, 0, 0, negZero, 0},
		{-tiny32, tiny32, 2, -tiny64, tiny64, 2},
		{negZero, 0x1p-126, 1 << 23, negZero, 0x1p-1022, 1 << 52},
		{1, 2, 1 << 23, -1, -2, 1 << 52},
		{-1, 1, 254 << 23, -1, 1, 2046 << 52},
		{math.MaxFloat32, inf, 1, math.MaxFloat64, inf, 1},
		{inf, inf, 0, -inf, -inf, 0},
		{-inf, inf, 510 << 23, inf, -inf, 4094 << 52},
	} {
		if got, ok := fp.Distance32(float32(c.a32), float32(c.b32)); !ok || got != c.want32 {
			t.Errorf("Distance32(%g, %g) = %d, %t, want %d", c.a32, c.b32, got, ok, c.want32)
		}
		if got, ok := fp.Distance64(c.a64, c.b64); !ok || got != c.want64 {
			t.Errorf("Distance64(%g, %g) = %d, %t, want %d", c.a64, c.b64, got, ok, c.want64)
		}
	}
	for _, other := range []float64{0, inf, math.NaN()} {
		_, ok32 := fp.Distance32(float32(other), float32(math.NaN()))
		_, ok64 := fp.Distance64(math.NaN(), other)
		if ok32 || ok64 {
			t.Errorf("NaN has a distance from %g", other)
		}
	}
}

func TestDistanceCountsNextafterSteps(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		// Shifting right favours subnormals and the neighbours of zero.
		a32 := -math.Float32frombits(r.Uint32N(0x7F000000) >> r.IntN(32))
		a64 := -math.Float64frombits(r.Uint64N(0x7FE0000000000000) >> r.IntN(64))
		b32, b64, steps := a32, a64, r.Uint64N(50)
		for range steps {
			b32, b64 = math.Nextafter32(b32, float32(inf)), math.Nextafter(b64, inf)
		}
		d32, _ := fp.Distance32(b32, a32)
		d64, _ := fp.Distance64(a64, b64)
		if d32 != steps || d64 != steps || fp.Nudge32(a32, -int32(steps)) != b32 || fp.Nudge64(a64, -int64(steps)) != b64 {
			t.Fatalf("%d steps from %g and %g: distances %d and %d", steps, a32, a64, d32, d64)
		}
	}
}

func TestNudgeStopsAtInfinity(t *testing.T) {
	if got := fp.Nudge32(-math.MaxFloat32, math.MaxInt32); got != float32(-inf) {
		t.Errorf("got %g", got)
	}
	for _, c := range []struct {
		x, want float64
		n       int64
	}{{-math.MaxFloat64, -inf, math.MaxInt64}, {math.SmallestNonzeroFloat64, -inf, math.MinInt64}, {1, 1 + 0x1p-51, 2}} {
		if got := fp.Nudge64(c.x, c.n); got != c.want {
			t.Errorf("Nudge64(%g, %d) = %g", c.x, c.n, got)
		}
	}
	if got := fp.Nudge32(float32(math.NaN()), -1<<23); got == got {
		t.Errorf("NaN became %g", got)
	}
}
