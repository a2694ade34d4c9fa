package detmath64

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/ulplab/ulplab/sim/internal/exact"
)

// A function is one function under test. Those of one argument ignore y.
type function struct {
	name      string
	ours, std func(x, y float64) float64
	exact     func(x, y *big.Float) *big.Float
	// bound is the largest error that the tests allow, in ULPs.
	bound float64
	// sources draw arguments in the domain of exact. There is one for each branch
	// of the function, and for each place where its error peaks.
	sources []source
}

// A source draws arguments. It must give the same bits on every platform, since
// the pinned hashes depend on them.
type source func(rng *rand.Rand) (x, y float64)

func unary(name string, ours, std func(float64) float64, ref func(*big.Float) *big.Float, bound float64,
	sources ...source) function {
	return function{
		name,
		func(x, _ float64) float64 { return ours(x) },
		func(x, _ float64) float64 { return std(x) },
		func(x, _ *big.Float) *big.Float { return ref(x) },
		bound, sources,
	}
}

const (
	smallest = math.SmallestNonzeroFloat64
	largest  = math.MaxFloat64
)

var (
	angles = []source{
		even(-0.05, 0.05), even(-7, 7), signed(spread(0x1p-30, 0x1p22)), signed(spread(smallest, largest)),
		signed(spread(0x1p19, largest)), signed(nearMultiple(math.Pi/2, 1<<22)), nearMultiple(math.Pi/256, 1<<10),
	}
	sines = []source{
		even(-1, 1), signed(even(0.45, 0.55)), signed(spread(0x1p-30, 1)), spread(smallest, 1),
		signed(shifted(1, -1, spread(0x1p-54, 0.5))),
	}
	hyperbolic = []source{
		even(-1, 1), even(-30, 30), even(-711, 711), signed(spread(0x1p-30, 1)), spread(smallest, 1),
		signed(near(710.4758600739439)),
	}
	positives = []source{
		spread(smallest, largest), spread(smallest, 0x1p-1021), even(0.5, 2), even(0.99, 1.01), near(1),
	}
	planes = []source{
		both(even(-1, 1), even(-1, 1)),
		both(signed(spread(0x1p-40, 0x1p40)), signed(spread(0x1p-40, 0x1p40))),
		both(signed(spread(smallest, largest)), signed(spread(smallest, largest))),
		both(signed(spread(smallest, 0x1p-1000)), signed(spread(smallest, 0x1p-1000))),
		both(signed(spread(0x1p1015, largest)), signed(spread(0x1p1015, largest))),
		both(spread(0x1p-560, 0x1p-390), spread(0x1p-510, 0x1p-390)),
		both(even(0, 0.03), even(0.9, 1.1)),
	}
)

var functions = []function{
	unary("Sin", Sin, math.Sin, exact.Sin, 0.51, angles...),
	unary("Cos", Cos, math.Cos, exact.Cos, 0.51, angles...),
	unary("Tan", Tan, math.Tan, exact.Tan, 0.51, angles...),
	unary("Asin", Asin, math.Asin, exact.Asin, 0.7, sines...),
	unary("Acos", Acos, math.Acos, exact.Acos, 0.7, sines...),
	unary("Atan", Atan, math.Atan, exact.Atan, 0.53,
		even(-0.03, 0.03), even(-3, 3), signed(spread(0x1p-30, 0x1p64)), signed(spread(smallest, largest))),
	{"Atan2", Atan2, math.Atan2, exact.Atan2, 0.53, planes},
	unary("Sinh", Sinh, math.Sinh, exact.Sinh, 0.53, hyperbolic...),
	unary("Cosh", Cosh, math.Cosh, exact.Cosh, 0.51, hyperbolic...),
	unary("Tanh", Tanh, math.Tanh, exact.Tanh, 0.58,
		even(-0.07, 0.07), even(-2, 2), even(-22, 22), signed(spread(0x1p-30, 1)), spread(smallest, 1000)),
	unary("Exp", Exp, math.Exp, exact.Exp, 0.51,
		even(-1, 1), even(-750, 750), even(-746, -707), signed(spread(0x1p-60, 1)), spread(smallest, 1),
		near(709.782712893384), near(-708.3964185322641), near(-745.1332191019411)),
	unary("Exp2", Exp2, math.Exp2, exact.Exp2, 0.51,
		even(-1, 1), even(-1080, 1080), even(-1076, -1020), signed(spread(0x1p-60, 1)), spread(smallest, 1),
		near(1024), near(-1022), near(-1075)),
	unary("Expm1", Expm1, math.Expm1, exact.Expm1, 0.58,
		even(-0.13, 0.13), even(-2, 2), even(-60, 60), even(-750, 750), signed(spread(0x1p-60, 1)),
		spread(smallest, 1), near(709.782712893384)),
	unary("Log", Log, math.Log, exact.Log, 0.51, positives...),
	unary("Log2", Log2, math.Log2, exact.Log2, 0.51, positives...),
	unary("Log10", Log10, math.Log10, exact.Log10, 0.51, positives...),
	unary("Log1p", Log1p, math.Log1p, exact.Log1p, 0.51,
		even(-0.01, 0.01), even(-0.9, 2), signed(spread(0x1p-60, 0.5)), spread(smallest, largest),
		shifted(-1, +1, spread(0x1p-53, 0.5))),
	{"Pow", Pow, math.Pow, exact.Pow, 0.51, []source{
		both(even(0.01, 10), even(-10, 10)), both(spread(smallest, largest), even(-1.1, 1.1)),
		both(spread(smallest, largest), signed(spread(smallest, 1))),
		toReach(even(0.5, 2), even(-750, 750)), toReach(even(0.99, 1.01), signed(even(690, 750))),
		toReach(near(1), even(-750, 750)), toReach(even(0.01, 100), near(709.782712893384)),
	}},
	unary("Cbrt", Cbrt, math.Cbrt, exact.Cbrt, 0.51,
		even(1, 8), signed(spread(smallest, largest)), signed(spread(smallest, 0x1p-1021))),
	{"Hypot", Hypot, math.Hypot, exact.Hypot, 0.51, planes},
}

// each calls visit with n seeded arguments of f, from its sources in turn.
func (f function) each(n int, visit func(x, y float64)) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		visit(f.sources[i%len(f.sources)](rng))
	}
}

// even draws x evenly from lo to hi, and then scrambles its last bits, which
// would otherwise be zero near x = 0.
func even(lo, hi float64) source {
	return func(rng *rand.Rand) (x, y float64) {
		x = lo + float64(float64(rng.Float64())*(hi-lo))
		return math.Float64frombits(math.Float64bits(x) ^ rng.Uint64()>>44), 0
	}
}

// spread draws x from the float64 values from lo to hi, each as often as another.
func spread(lo, hi float64) source {
	return func(rng *rand.Rand) (x, y float64) {
		first, last := math.Float64bits(lo), math.Float64bits(hi)
		x = math.Float64frombits(first + rng.Uint64()%(last-first+1))
		if x < 0x1p-1022 { // Subnormals of every length should occur.
			x = math.Float64frombits(max(math.Float64bits(x)>>(rng.Uint64()%52), first))
		}
		return x, 0
	}
}

// near draws x from 0 to 2^44 float64 values away from centre, on either side.
func near(centre float64) source {
	return func(rng *rand.Rand) (x, y float64) {
		distance := int64(rng.Uint64()) >> (19 + rng.Uint64()%45)
		return math.Float64frombits(math.Float64bits(centre) + uint64(distance)), 0
	}
}

// nearMultiple draws x near one of the first n multiples of step.
func nearMultiple(step float64, n uint64) source {
	return func(rng *rand.Rand) (x, y float64) {
		k := 1 + rng.Uint64()%n>>(rng.Uint64()%20)
		return near(float64(float64(k) * step))(rng)
	}
}

// signed gives the x of s a random sign.
func signed(s source) source {
	return func(rng *rand.Rand) (x, y float64) {
		x, y = s(rng)
		if rng.Uint64()%2 == 0 {
			return -x, y
		}
		return x, y
	}
}

// shifted draws origin + direction·x, for the x of s.
func shifted(origin, direction float64, s source) source {
	return func(rng *rand.Rand) (x, y float64) {
		x, y = s(rng)
		return origin + float64(direction*x), y
	}
}

// both draws the two arguments from a source each.
func both(first, second source) source {
	return func(rng *rand.Rand) (x, y float64) {
		x, _ = first(rng)
		y, _ = second(rng)
		return x, y
	}
}

// toReach draws a base x, and the y for which y·log x is a draw from exponents.
func toReach(bases, exponents source) source {
	return func(rng *rand.Rand) (x, y float64) {
		x, y = both(bases, exponents)(rng)
		if x == 1 {
			return x, y
		}
		return x, y / Log(x)
	}
}
