package fp

import (
	"cmp"
	"math"
	"math/big"
)

// X87 emulates the x87 unit, rounding to nearest. Its value is the precision
// control: the bits of significand that each result keeps, which the hardware
// allows to be 24, 53 or 64. 0 means 64. Whatever that is, the exponent has 15 bits.
//
// Results below 2^-16382, which the hardware rounds as subnormals, keep their
// full precision here. No float64 comes near that in fewer than 15 products.
type X87 uint

// Extended is the content of an x87 register. The zero value is NaN.
type Extended struct{ value *big.Float }

// Load puts x in a register, exactly.
func (X87) Load(x float64) Extended {
	if x != x {
		return Extended{}
	}
	return Extended{big.NewFloat(x)}
}

// Add returns a + b.
func (p X87) Add(a, b Extended) Extended { return p.apply((*big.Float).Add, a, b) }

// Sub returns a - b.
func (p X87) Sub(a, b Extended) Extended { return p.apply((*big.Float).Sub, a, b) }

// Mul returns a × b.
func (p X87) Mul(a, b Extended) Extended { return p.apply((*big.Float).Mul, a, b) }

// Div returns a / b.
func (p X87) Div(a, b Extended) Extended { return p.apply((*big.Float).Quo, a, b) }

// Sqrt returns the square root of a.
func (p X87) Sqrt(a Extended) Extended {
	return p.apply(func(z, x, _ *big.Float) *big.Float {
		// big's root may be off in its last bit, and a root is never that near a tie.
		return z.Set(new(big.Float).SetPrec(200).Sqrt(x))
	}, a, a)
}

func (p X87) apply(op func(z, x, y *big.Float) *big.Float, a, b Extended) (result Extended) {
	const maxExponent = 16384
	if a.value == nil || b.value == nil {
		return Extended{}
	}
	defer func() {
		if r := recover(); r != nil {
			if _, nan := r.(big.ErrNaN); !nan {
				panic(r)
			}
		}
	}()
	z := op(new(big.Float).SetPrec(uint(cmp.Or(p, 64))), a.value, b.value)
	if z.MantExp(nil) > maxExponent {
		z.SetInf(z.Signbit())
	}
	return Extended{z}
}

// Float64 stores the register to memory as a double, which rounds it again.
func (e Extended) Float64() float64 {
	if e.value == nil {
		return math.NaN()
	}
	x, _ := e.value.Float64()
	return x
}

// Float32 stores the register to memory as a float.
func (e Extended) Float32() float32 {
	if e.value == nil {
		return float32(math.NaN())
	}
	x, _ := e.value.Float32()
	return x
}

// String returns the register's value to 21 digits, which tell any two apart.
func (e Extended) String() string {
	if e.value == nil {
		return "NaN"
	}
	return e.value.Text('e', 20)
}
