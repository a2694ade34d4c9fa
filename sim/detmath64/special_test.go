package detmath64

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

var (
	inf       = math.Inf(1)
	minusZero = math.Copysign(0, -1)
	theNaN    = math.Float64frombits(0x7FF8000000000001)

	// landmarks has both signs of every kind of argument that a special case names.
	landmarks = withNegatives(
		0, smallest, 0x1p-1022, 1e-300, 0.25, 0.5, 1-0x1p-53, 1, 1+0x1p-52, 1.5, 2, 2.5, 3, 4, 2000, 2001,
		1<<52-0.5, 1<<52+1, 1<<53-1, 1<<53, 1<<53+2, 1<<63, 1<<64, 1e300, largest, inf,
		theNaN, math.Float64frombits(0x7FF8<<48), math.Float64frombits(0x7FF0<<48|1), math.Float64frombits(1<<63-1),
	)
)

func withNegatives(xs ...float64) []float64 {
	for _, x := range xs {
		xs = append(xs, math.Float64frombits(math.Float64bits(x)^1<<63))
	}
	return xs
}

func expect(t *testing.T, got, want float64, call string, arguments ...any) {
	t.Helper()
	if math.Float64bits(got) != math.Float64bits(want) {
		t.Errorf("%s = %v (%#x), want %v", fmt.Sprintf(call, arguments...), got, math.Float64bits(got), want)
	}
}

// Package math is the judge wherever an argument is zero, infinite or NaN, and
// wherever its result is NaN. The other results differ by rounding.
func TestSpecialCasesMatchMath(t *testing.T) {
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	for _, f := range functions {
		ys := []float64{1}
		if f.name == "Atan2" || f.name == "Pow" || f.name == "Hypot" {
			ys = landmarks
		}
		for _, x := range landmarks {
			for _, y := range ys {
				got, want := f.ours(x, y), f.std(x, y)
				switch {
				// On s390x under QEMU, math.Log10 turns some NaNs into -Inf.
				case math.IsNaN(want) || f.name == "Log10" && math.IsNaN(x):
					expect(t, got, theNaN, "%s(%v, %v)", f.name, x, y)
				case special(x) || special(y):
					expect(t, got, want, "%s(%v, %v)", f.name, x, y)
				case math.IsNaN(got):
					t.Errorf("%s(%v, %v) = NaN, want about %v", f.name, x, y, want)
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	up := func(x float64) float64 { return math.Nextafter(x, inf) }
	for i, c := range [][2]float64{
		{Acos(1), 0}, {Acos(-1), math.Pi}, {Asin(1), math.Pi / 2}, {Asin(-1), -math.Pi / 2}, {Atan(1), math.Pi / 4},
		{Log(1), 0}, {Log2(1), 0}, {Log10(1), 0}, {Log1p(-1), -inf}, {Exp(1), math.E}, {Log(math.E), 1},
		{Exp(up(709.782712893384)), inf}, {Expm1(up(709.782712893384)), inf}, {Exp(largest), inf},
		{Exp(-745.1332191019411), smallest}, {Exp(-up(745.1332191019411)), 0}, {Exp(-largest), 0},
		{Exp2(1024), inf}, {Exp2(-1075), 0}, {Exp2(up(-1075)), smallest}, {Expm1(-largest), -1},
		{Sinh(-up(710.4758600739439)), -inf}, {Cosh(-up(710.4758600739439)), inf},
		{Sinh(-largest), -inf}, {Cosh(-largest), inf}, {Tanh(-largest), -1},
		{Pow(2, 1024), inf}, {Pow(-2, 1025), -inf}, {Pow(2, -1075), 0}, {Pow(-2, -1077), minusZero},
		{Pow(up(1), largest), inf}, {Pow(up(1), -largest), 0}, {Pow(largest, largest), inf},
		{Pow(-1, 1<<53-1), -1}, {Pow(-1, 1<<53), 1}, {Pow(-1, largest), 1}, {Pow(-1, 1<<52+1), -1},
		{Hypot(largest, largest), inf}, {Hypot(largest, 1), largest}, {Hypot(smallest, smallest), smallest},
		{Atan2(-smallest, -largest), -math.Pi}, {Atan2(-smallest, largest), minusZero},
	} {
		expect(t, c[0], c[1], "case %d", i)
	}
	for i, y := range []float64{Exp(709.782712893384), Sinh(710.4758600739439), Cosh(710.4758600739439)} {
		if y > largest {
			t.Errorf("case %d overflows at the last argument that should not", i)
		}
	}
}

func TestPowersOfTwoAndTen(t *testing.T) {
	for e := -1074; e <= 1023; e++ {
		power := math.Ldexp(1, e)
		expect(t, Exp2(float64(e)), power, "Exp2(%d)", e)
		expect(t, Pow(2, float64(e)), power, "Pow(2, %d)", e)
		expect(t, Pow(0.5, float64(-e)), power, "Pow(0.5, %d)", -e)
		expect(t, Log2(power), float64(e), "Log2(%x)", power)
	}
	for e := -307; e <= 308; e++ {
		power, err := strconv.ParseFloat(fmt.Sprintf("1e%d", e), 64)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, Log10(power), float64(e), "Log10(%v)", power)
	}
}

func TestIntegerPowersAreExact(t *testing.T) {
	for base := int64(-300); base <= 300; base++ {
		power := big.NewInt(base)
		for n := 1; n <= 200 && base != 0; n++ {
			want, accuracy := new(big.Float).SetInt(power).Float64()
			if accuracy != big.Exact {
				break
			}
			expect(t, Pow(float64(base), float64(n)), want, "Pow(%d, %d)", base, n)
			if base > 0 {
				expect(t, Pow(float64(base*base), float64(n)/2), want, "Pow(%d, %d/2)", base*base, n)
			}
			power.Mul(power, big.NewInt(base))
		}
	}
}

func TestPowMatchesArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x, _ := signed(spread(smallest, largest))(rng)
		expect(t, Pow(x, 1), x, "Pow(%x, 1)", x)
		expect(t, Pow(x, 2), x*x, "Pow(%x, 2)", x)
		expect(t, Pow(x, -1), 1/x, "Pow(%x, -1)", x)
		expect(t, Pow(math.Abs(x), 0.5), math.Sqrt(math.Abs(x)), "Pow(|%x|, 0.5)", x)
	}
}

func TestRootsAreExact(t *testing.T) {
	for _, e := range []int{-358, -1, 0, 300} {
		for n := int64(1); n*n*n < 1<<53; n += 1 + n/1000 {
			cube := math.Ldexp(float64(-n*n*n), 3*e)
			expect(t, Cbrt(cube), math.Ldexp(float64(-n), e), "Cbrt(%x)", cube)
		}
	}
	for _, e := range []int{-1074, -420, 0, 380, 960} {
		// Euclid's formula gives right triangles with whole sides.
		for m := int64(2); m < 1<<26; m += 1 + m/8 {
			for n := int64(1); n < m; n += 1 + n/2 {
				p, q := math.Ldexp(float64(m*m-n*n), e), math.Ldexp(float64(2*m*n), e)
				expect(t, Hypot(p, q), math.Ldexp(float64(m*m+n*n), e), "Hypot(%x, %x)", p, q)
				expect(t, Hypot(-p, 0), p, "Hypot(%x, 0)", -p)
			}
		}
	}
}

func TestSincosIsSinAndCos(t *testing.T) {
	check := func(x, _ float64) {
		sin, cos := Sincos(x)
		expect(t, sin, Sin(x), "the sine of Sincos(%x)", x)
		expect(t, cos, Cos(x), "the cosine of Sincos(%x)", x)
	}
	function{sources: angles}.each(20000, check)
	for _, x := range landmarks {
		check(x, 0)
	}
}

func TestSymmetry(t *testing.T) {
	signs := map[string]float64{
		"Sin": -1, "Tan": -1, "Asin": -1, "Atan": -1, "Atan2": -1, "Sinh": -1, "Tanh": -1, "Cbrt": -1,
		"Cos": 1, "Cosh": 1, "Hypot": 1,
	}
	for _, f := range functions {
		if signs[f.name] == 0 {
			continue
		}
		f.each(5000, func(x, y float64) {
			expect(t, f.ours(-x, y), signs[f.name]*f.ours(x, y), "%s(%x, %x)", f.name, -x, y)
		})
	}
}
