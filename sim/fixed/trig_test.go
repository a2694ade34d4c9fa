package fixed_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/ulplab/ulplab/sim/fixed"
)

// The reference values are integers in units of 2^-precision.
const precision = 192

// bigPi is Machin's 16 atan(1/5) - 4 atan(1/239).
func bigPi() *big.Int {
	pi := new(big.Int)
	for _, c := range [][2]int64{{16, 5}, {-4, 239}} {
		power := new(big.Int).Lsh(big.NewInt(c[0]), precision)
		power.Quo(power, big.NewInt(c[1]))
		for n := int64(1); power.Sign() != 0; n += 2 {
			pi.Add(pi, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-c[1]*c[1]))
		}
	}
	return pi
}

func widen(n fixed.Num) *big.Int { return new(big.Int).Lsh(big.NewInt(int64(n)), precision-32) }

// bigCosSin sums the series of exp(ix).
func bigCosSin(n fixed.Num, pi *big.Int) (cos, sin *big.Int) {
	x := widen(n)
	x.Rem(x, new(big.Int).Lsh(pi, 1))
	parts := [2]*big.Int{new(big.Int), new(big.Int)}
	term := widen(fixed.One)
	for k := int64(0); term.BitLen() > 64; k++ {
		parts[k%2].Add(parts[k%2], term)
		term.Rsh(term.Mul(term, x), precision).Quo(term, big.NewInt(k+1))
		if k%2 == 1 {
			term.Neg(term)
		}
	}
	return parts[0], parts[1]
}

// miss returns |got - want| in units of 2^-32.
func miss(got fixed.Num, want *big.Int) float64 {
	d, _ := new(big.Int).Sub(widen(got), want).Float64()
	return math.Abs(math.Ldexp(d, 32-precision))
}

func TestPiIsNearest(t *testing.T) {
	if d := miss(fixed.Pi, bigPi()); d > 0.5 {
		t.Errorf("Pi is %v units from π", d)
	}
}

func TestSinAndCosKeepTheirErrorBound(t *testing.T) {
	pi := bigPi()
	xs := operands(10000)
	// Around the multiples of π/4, where the quadrant or the series changes.
	for k := int64(1); k < 1<<31; k += 1 + k/20 {
		x := new(big.Int).Mul(pi, big.NewInt(k))
		n := fixed.Num(x.Rsh(x, precision-30).Int64())
		xs = append(xs, n-1, n, n+1)
	}
	var worst float64
	for _, x := range xs {
		cos, sin := bigCosSin(x, pi)
		s, c := fixed.Sin(x), fixed.Cos(x)
		worst = max(worst, miss(s, sin), miss(c, cos))
		if worst >= 0.500001 {
			t.Fatalf("Sin and Cos of %v are %v and %v: %v units off", x, s, c, worst)
		}
		if x != fixed.Min && (fixed.Sin(-x) != -s || fixed.Cos(-x) != c) {
			t.Fatalf("Sin or Cos is not symmetric at %v", x)
		}
	}
	t.Logf("largest error at %d angles: %.8f units", len(xs), worst)
}
