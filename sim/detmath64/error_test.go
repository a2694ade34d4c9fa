package detmath64

import (
	"flag"
	"math"
	"math/big"
	"testing"

	"github.com/ulplab/ulplab/sim/internal/exact"
)

var points = flag.Int("points", 0, "how many arguments of each function TestError compares with math/big")

// ulps returns the error of f at x and y. An infinite result has none if the true
// value rounds to it, and is otherwise judged as if it were 2^1024.
func (f function) ulps(x, y float64) float64 {
	got, want := f.ours(x, y), f.exact(exact.New(x), exact.New(y))
	rounded, _ := want.Float64()
	switch {
	case math.IsNaN(got) || math.Signbit(got) != math.Signbit(rounded):
		return math.Inf(1)
	case math.IsInf(got, 0) && got == rounded:
		return 0
	case math.IsInf(got, 0):
		return exact.ULPs64(math.Copysign(0x1p1023, got), new(big.Float).SetMantExp(want, -1))
	}
	return exact.ULPs64(got, want)
}

func TestError(t *testing.T) {
	n := 5000
	switch {
	case *points > 0:
		n = *points
	case testing.Short():
		n = 200
	}
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			var worst, worstX, worstY float64
			misrounded := 0
			f.each(n, func(x, y float64) {
				ulps := f.ulps(x, y)
				if ulps > worst {
					worst, worstX, worstY = ulps, x, y
				}
				if ulps > 0.5 {
					misrounded++
				}
			})
			t.Logf("worst %.4f ULP at (%x, %x); %d of %d not the nearest", worst, worstX, worstY, misrounded, n)
			if worst > f.bound {
				t.Errorf("the error is over the bound of %v ULP", f.bound)
			}
		})
	}
}

// closestAngles returns, for each binade of float64 from 1 on, an angle that is
// extremely close to a multiple of π/2. For m·2^e to be one, m must be the
// denominator of a convergent of the continued fraction of 2^e/(π/2).
func closestAngles(stride int) []float64 {
	var closest []float64
	for e := -52; e <= 971; e += stride {
		rest := new(big.Float).Quo(big.NewFloat(math.Ldexp(2, e)), exact.Pi)
		previous, m := big.NewInt(0), big.NewInt(1)
		whole, _ := rest.Int(nil)
		for m.BitLen() <= 53 {
			rest.Quo(big.NewFloat(1), rest.Sub(rest, new(big.Float).SetInt(whole)))
			whole, _ = rest.Int(nil)
			previous, m = m, previous.Add(previous, new(big.Int).Mul(whole, m))
		}
		closest = append(closest, math.Ldexp(float64(previous.Int64()), e))
	}
	return closest
}

func TestAnglesNearestToQuarterTurns(t *testing.T) {
	stride := 1
	if testing.Short() {
		stride = 17
	}
	// The first of these is the closest of all, at 2^-60.9 radians.
	hard := append([]float64{6381956970095103 * 0x1p797, largest}, closestAngles(stride)...)
	for _, f := range functions[:3] {
		for _, x := range hard {
			ulps := max(f.ulps(x, 0), f.ulps(-x, 0))
			if ulps > f.bound {
				t.Errorf("%s(±%x) is off by %.3f ULP", f.name, x, ulps)
			}
		}
	}
}

// Each function changes its method at a few arguments, all short in binary.
func TestSeams(t *testing.T) {
	seams := []float64{
		smallest, 0x1p-1022, 0x1p-60, 0x1p-54, 0x1p-27, 0x1p-9, 0x1p-7, 1.0 / 16, 1.0 / 32, 0.25, 0.5, 1,
		20, 24, 50, 709.782712893384, 710.4758600739439, 745.1332191019411, 746, 1022, 1024, 1074, 1075,
	}
	for _, f := range functions {
		for _, seam := range seams {
			for _, size := range []float64{math.Nextafter(seam, 0), seam, math.Nextafter(seam, largest)} {
				for _, x := range []float64{size, -size} {
					const y = 1.5
					if x == 0 || math.IsNaN(f.std(x, y)) || f.name == "Log1p" && x == -1 {
						continue
					}
					ulps := f.ulps(x, y)
					if ulps > f.bound {
						t.Errorf("%s(%x, %x) is off by %.3f ULP", f.name, x, y, ulps)
					}
				}
			}
		}
	}
}
