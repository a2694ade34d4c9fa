package exact

import "math/big"

// The functions here are built from those of exact.go, by identities in which
// nothing cancels.

// Tan returns the tangent of x.
func Tan(x *big.Float) *big.Float { return zero().Quo(Sin(x), Cos(x)) }

// Atan returns the arctangent of x.
func Atan(x *big.Float) *big.Float { return Atan2(x, New(1)) }

// Asin returns the arcsine of x, as 2 arctan(x/(1 + √(1-x²))).
func Asin(x *big.Float) *big.Float {
	cos := zero().Sqrt(zero().Mul(plus(zero().Neg(x), 1), plus(x, 1)))
	return scale(Atan2(x, plus(cos, 1)), 1)
}

// Acos returns the arccosine of x, as 2 arcsin √((1-x)/2).
func Acos(x *big.Float) *big.Float {
	return scale(Asin(zero().Sqrt(scale(plus(zero().Neg(x), 1), -1))), 1)
}

// Exp2 returns 2^x, for |x| up to 2^20.
func Exp2(x *big.Float) *big.Float { return Exp(zero().Mul(x, Ln2)) }

// Expm1 returns e^x - 1, for |x| up to 2^20.
func Expm1(x *big.Float) *big.Float {
	if x.MantExp(nil) > 0 {
		return plus(Exp(x), -1)
	}
	sum, term := zero(), zero().Set(x)
	for n := int64(2); matters(term, sum); n++ {
		sum.Add(sum, term)
		term.Mul(term, x).Quo(term, integer(n))
	}
	return sum
}

// Sinh returns the hyperbolic sine of x, for |x| up to 2^20.
func Sinh(x *big.Float) *big.Float { return scale(zero().Sub(Expm1(x), Expm1(zero().Neg(x))), -1) }

// Cosh returns the hyperbolic cosine of x, for |x| up to 2^20.
func Cosh(x *big.Float) *big.Float { return scale(zero().Add(Exp(x), Exp(zero().Neg(x))), -1) }

// Tanh returns the hyperbolic tangent of x, for |x| up to 2^19.
func Tanh(x *big.Float) *big.Float {
	e := Expm1(scale(x, 1))
	return e.Quo(e, plus(e, 2))
}

// Log2 returns the binary logarithm of x.
func Log2(x *big.Float) *big.Float { return zero().Quo(Log(x), Ln2) }

var ln10 = Log(New(10))

// Log10 returns the decimal logarithm of x.
func Log10(x *big.Float) *big.Float { return zero().Quo(Log(x), ln10) }

// Log1p returns log(1 + x), which for a small x is 2 artanh(x/(2+x)).
func Log1p(x *big.Float) *big.Float {
	if x.MantExp(nil) > -2 {
		return Log(plus(x, 1))
	}
	return scale(oddSeries(zero().Quo(x, plus(x, 2)), +1, prec), 1)
}

// Pow returns x^y, for x > 0 and |y log x| up to 2^20.
func Pow(x, y *big.Float) *big.Float { return Exp(zero().Mul(y, Log(x))) }

// Cbrt returns the cube root of x, for x other than zero.
func Cbrt(x *big.Float) *big.Float {
	root := Pow(zero().Abs(x), ratio(1, 3))
	return root.Mul(root, integer(int64(x.Sign())))
}

// Hypot returns √(x² + y²).
func Hypot(x, y *big.Float) *big.Float {
	return zero().Sqrt(zero().Add(zero().Mul(x, x), zero().Mul(y, y)))
}

func plus(x *big.Float, y float64) *big.Float { return zero().Add(x, New(y)) }
