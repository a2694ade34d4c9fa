package detmath

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/internal/exact"
)

var atan2Points = flag.Int("atan2.points", 1<<20, "how many points TestAtan2Error tries")

// atan2Bound is the documented error bound in ULPs.
const atan2Bound = 0.50000002

func TestAtan2SpecialCases(t *testing.T) {
	values := withNegatives(0, math.SmallestNonzeroFloat32, 1, 3, math.MaxFloat32, inf)
	values = append(values, someNaNs...)
	for _, y := range values {
		for _, x := range values {
			want := float32(math.Atan2(float64(y), float64(x)))
			if want != want {
				want = theNaN
			}
			if got := Atan2(y, x); !same(got, want) {
				t.Errorf("Atan2(%v, %v) = %v (%#x), want %v", y, x, got, math.Float32bits(got), want)
			}
		}
	}
}

func withNegatives(xs ...float32) []float32 {
	for _, x := range xs {
		xs = append(xs, -x)
	}
	return xs
}

// math/big measures the first points, and after them each one for which
// math.Atan2 does not show that the result is well inside half an ULP.
func TestAtan2Error(t *testing.T) {
	const margin = 0x1p-40
	rng := rand.New(rand.NewPCG(3, 0))
	var worst float64
	var measured, notNearest int
	for i := range *atan2Points {
		y, x := moderate(rng), moderate(rng)
		switch i % 4 {
		case 0: // Any finite sizes, so results underflow too.
			y = math.Float32frombits(rng.Uint32N(infBits) | rng.Uint32()&signBit)
			x = math.Float32frombits((1 + rng.Uint32N(infBits-1)) | rng.Uint32()&signBit)
		case 1: // Halfway between table entries, where the series is at its worst.
			slope := (float32(rng.Int32N(128)-64) + 0.5) / 64
			y = math.Float32frombits(math.Float32bits(x*slope) + rng.Uint32N(4096) - 2048)
		}
		got, near := Atan2(y, x), math.Atan2(float64(y), float64(x))
		if i >= 2000 && same(got, float32(near*(1-margin))) && same(got, float32(near*(1+margin))) {
			continue
		}
		truth := exact.Atan2(exact.New(float64(y)), exact.New(float64(x)))
		ulps := exact.ULPs(got, truth)
		if !(ulps <= atan2Bound) {
			t.Fatalf("Atan2(%x, %x) = %x is off by %.10f ULP", y, x, got, ulps)
		}
		if want, _ := truth.Float32(); !same(got, want) {
			notNearest++
		}
		worst = max(worst, ulps)
		measured++
	}
	t.Logf("%d points, %d measured with math/big, %d not the nearest float32, worst error %.10f ULP",
		*atan2Points, measured, notNearest, worst)
}

// The slope is a midpoint of two subnormals, and the angle only just under it.
func TestAtan2AtATie(t *testing.T) {
	const y, x = 3 * math.SmallestNonzeroFloat32, 2
	if ulps := exact.ULPs(Atan2(y, x), exact.Atan2(exact.New(y), exact.New(x))); ulps > atan2Bound {
		t.Errorf("off by %.10f ULP", ulps)
	}
}
