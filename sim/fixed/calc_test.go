package fixed_test

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ulplab/ulplab/sim/fixed"
)

var edges = []fixed.Num{
	0, 1, 2, 3, fixed.One / 2, fixed.One - 1, fixed.One, fixed.One + 1, 2 * fixed.One, fixed.Pi,
	1<<48 - 1, 1 << 48, 1<<48 + 1, 1 << 62, fixed.Max - 1, fixed.Max, fixed.Min,
}

// operands returns the edges with both signs, then n numbers of every length.
// Their trailing zeros make ties common.
func operands(n int) []fixed.Num {
	var xs []fixed.Num
	for _, x := range edges {
		xs = append(xs, x, -x)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		xs = append(xs, fixed.Num(r.Uint64())>>r.IntN(64)<<(r.IntN(40)*r.IntN(2)))
	}
	return xs
}

func rat(n fixed.Num) *big.Rat { return big.NewRat(int64(n), 1<<32) }

// nearest rounds x to a Num, with ties to even, and saturates.
func nearest(x *big.Rat) (fixed.Num, error) {
	q, rest := new(big.Int).DivMod(new(big.Int).Lsh(x.Num(), 32), x.Denom(), new(big.Int))
	if side := rest.Lsh(rest, 1).Cmp(x.Denom()); side > 0 || side == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	switch {
	case q.IsInt64():
		return fixed.Num(q.Int64()), nil
	case q.Sign() < 0:
		return fixed.Min, fixed.ErrOverflow
	}
	return fixed.Max, fixed.ErrOverflow
}

// check compares a result and its fault with the exact value, and resets c.
func check(t *testing.T, c *fixed.Calc, got fixed.Num, exact *big.Rat, call ...any) {
	if want, err := nearest(exact); got != want || !errors.Is(c.Err(), err) {
		t.Helper()
		t.Fatalf("%v: got %v, %v; want %v, %v", call, got, c.Err(), want, err)
	}
	*c = fixed.Calc{}
}

func TestArithmeticRoundsAsMathBigDoes(t *testing.T) {
	var c fixed.Calc
	xs := operands(170)
	for _, a := range xs {
		x := rat(a)
		check(t, &c, c.Neg(a), new(big.Rat).Neg(x), "Neg", a)
		for _, b := range xs {
			y := rat(b)
			check(t, &c, c.Add(a, b), new(big.Rat).Add(x, y), "Add", a, b)
			check(t, &c, c.Sub(a, b), new(big.Rat).Sub(x, y), "Sub", a, b)
			check(t, &c, c.Mul(a, b), new(big.Rat).Mul(x, y), "Mul", a, b)
			if b != 0 {
				check(t, &c, c.Div(a, b), new(big.Rat).Quo(x, y), "Div", a, b)
			}
		}
	}
}

func TestSqrtRoundsAsMathBigDoes(t *testing.T) {
	var c fixed.Calc
	for _, a := range operands(20000) {
		if a >= 0 {
			root, _ := new(big.Float).SetPrec(200).Sqrt(new(big.Float).SetRat(rat(a))).Rat(nil)
			check(t, &c, c.Sqrt(a), root, "Sqrt", a)
		}
	}
}

func TestConversionsRoundAsMathBigDoes(t *testing.T) {
	var c fixed.Calc
	for _, i := range []int64{1<<31 - 1, 1 << 31, -1 << 31, -1<<31 - 1} {
		check(t, &c, c.FromInt(i), big.NewRat(i, 1), "FromInt", i)
	}
	for _, n := range operands(3000) {
		check(t, &c, c.FromInt(int64(n)), big.NewRat(int64(n), 1), "FromInt", int64(n))
		for _, scale := range []int{-1074, -96, -64, -34, -33, -32, -31, 0, 900} {
			x := math.Ldexp(float64(n), scale)
			check(t, &c, c.FromFloat(x), new(big.Rat).SetFloat64(x), "FromFloat", x)
		}
		if want, _ := rat(n).Float64(); math.Float64bits(n.Float()) != math.Float64bits(want) {
			t.Fatalf("Num(%d).Float() = %x, want %x", n, n.Float(), want)
		}
	}
}

func TestStringIsTheShortestDecimalThatReadsBack(t *testing.T) {
	for _, n := range operands(3000) {
		var want string
		for places := 0; ; places++ {
			want = rat(n).FloatString(places)
			x, _ := new(big.Rat).SetString(want)
			if back, err := nearest(x); back == n && err == nil {
				break
			}
		}
		// FloatString takes a tie away from zero, and either side reads back.
		got := n.String()
		x, _ := new(big.Rat).SetString(got)
		if back, _ := nearest(x); back != n || len(got) != len(want) {
			t.Fatalf("Num(%d) is %s, want %s", n, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	var c fixed.Calc
	expect := func(got, want fixed.Num, cause error, text string) {
		t.Helper()
		c.Mul(fixed.Max, fixed.Max) // a later fault must not replace the first
		if got != want || !errors.Is(c.Err(), cause) || c.Err().Error() != "fixed: "+text {
			t.Errorf("got %v, %v; want %v, %s", got, c.Err(), want, text)
		}
		c = fixed.Calc{}
	}
	expect(c.Div(fixed.One, 0), fixed.Max, fixed.ErrDivideByZero, "Div(1, 0): division by zero")
	expect(c.Div(-fixed.One, 0), fixed.Min, fixed.ErrDivideByZero, "Div(-1, 0): division by zero")
	expect(c.Div(0, 0), 0, fixed.ErrDivideByZero, "Div(0, 0): division by zero")
	expect(c.Sqrt(-1), 0, fixed.ErrDomain, "Sqrt(-0.0000000002): operand outside the domain")
	expect(c.Neg(fixed.Min), fixed.Max, fixed.ErrOverflow, "Neg(-2147483648): overflow")
	expect(c.FromInt(1<<31), fixed.Max, fixed.ErrOverflow, "FromInt(2147483648): overflow")
	expect(c.FromFloat(math.Inf(1)), fixed.Max, fixed.ErrOverflow, "FromFloat(+Inf): overflow")
	expect(c.FromFloat(math.Inf(-1)), fixed.Min, fixed.ErrOverflow, "FromFloat(-Inf): overflow")
	expect(c.FromFloat(math.NaN()), 0, fixed.ErrDomain, "FromFloat(NaN): operand outside the domain")
}

func TestOnlyTheFirstFaultAllocates(t *testing.T) {
	var faulted fixed.Calc
	faulted.Sqrt(-1)
	x := fixed.Pi
	if n := testing.AllocsPerRun(10, func() {
		var c fixed.Calc
		x = c.Sqrt(c.Div(c.Mul(x, x), c.Sub(c.FromInt(3), c.Neg(c.FromFloat(0.1)))))
		x = c.Add(fixed.Sin(x), fixed.Cos(x))
		faulted.Add(fixed.Max, fixed.Max)
		faulted.Div(x, 0)
		faulted.FromFloat(1e300)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
