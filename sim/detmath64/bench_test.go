package detmath64

import (
	"math"
	"math/rand/v2"
	"testing"
)

const benchLen = 1 << 12

var sink [benchLen]float64

func draw(s source) (xs, ys *[benchLen]float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	xs, ys = new([benchLen]float64), new([benchLen]float64)
	for i := range xs {
		xs[i], ys[i] = s(rng)
	}
	return xs, ys
}

// BenchmarkUnary times independent calls through a function value.
func BenchmarkUnary(b *testing.B) {
	sumOf := func(f func(float64) (float64, float64)) func(float64) float64 {
		return func(x float64) float64 {
			sin, cos := f(x)
			return sin + cos
		}
	}
	turn := even(-math.Pi, math.Pi)
	for _, c := range []struct {
		name      string
		ours, std func(float64) float64
		arguments source
	}{
		{"Sin", Sin, math.Sin, turn},
		{"Sin1e8", Sin, math.Sin, even(-1e8, 1e8)},
		{"Sin1e30", Sin, math.Sin, even(-1e30, 1e30)},
		{"Cos", Cos, math.Cos, turn},
		{"Sincos", sumOf(Sincos), sumOf(math.Sincos), turn},
		{"Tan", Tan, math.Tan, turn},
		{"Asin", Asin, math.Asin, even(-1, 1)},
		{"Acos", Acos, math.Acos, even(-1, 1)},
		{"Atan", Atan, math.Atan, even(-3, 3)},
		{"Sinh", Sinh, math.Sinh, even(-5, 5)},
		{"Cosh", Cosh, math.Cosh, even(-5, 5)},
		{"Tanh", Tanh, math.Tanh, even(-5, 5)},
		{"Exp", Exp, math.Exp, even(-20, 20)},
		{"Exp2", Exp2, math.Exp2, even(-20, 20)},
		{"Expm1", Expm1, math.Expm1, even(-2, 2)},
		{"Log", Log, math.Log, even(0, 100)},
		{"Log2", Log2, math.Log2, even(0, 100)},
		{"Log10", Log10, math.Log10, even(0, 100)},
		{"Log1p", Log1p, math.Log1p, even(-0.5, 2)},
		{"Cbrt", Cbrt, math.Cbrt, even(-100, 100)},
	} {
		xs, _ := draw(c.arguments)
		loop := func(f func(float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := range uint(b.N) {
					sink[i%benchLen] = f(xs[i%benchLen])
				}
			}
		}
		b.Run(c.name+"/detmath64", loop(c.ours))
		b.Run(c.name+"/math", loop(c.std))
	}
}

// BenchmarkBinary is BenchmarkUnary for the functions of two arguments.
func BenchmarkBinary(b *testing.B) {
	always := func(x float64) source { return func(*rand.Rand) (float64, float64) { return x, 0 } }
	for _, c := range []struct {
		name      string
		ours, std func(x, y float64) float64
		arguments source
	}{
		{"Atan2", Atan2, math.Atan2, both(even(-1, 1), even(-1, 1))},
		{"Hypot", Hypot, math.Hypot, both(even(-1, 1), even(-1, 1))},
		{"Pow", Pow, math.Pow, both(even(0, 10), even(-10, 10))},
		{"PowSquare", Pow, math.Pow, both(even(0, 10), always(2))},
		{"PowCube", Pow, math.Pow, both(even(0, 10), always(3))},
	} {
		xs, ys := draw(c.arguments)
		loop := func(f func(x, y float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := range uint(b.N) {
					sink[i%benchLen] = f(xs[i%benchLen], ys[i%benchLen])
				}
			}
		}
		b.Run(c.name+"/detmath64", loop(c.ours))
		b.Run(c.name+"/math", loop(c.std))
	}
}
