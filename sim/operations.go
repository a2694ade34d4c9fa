package sim

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/extended"
)

// operations says how products are added.
type operations struct{ mulAdd, dot form }

// form is a way to add a product to a sum.
type form uint8

const (
	plain    form = iota // each is rounded, as the control register says
	fused                // only the sum is rounded
	widened              // in the next wider format, and rounded at the end
	emulated             // as plain, on the unit that stands in for the register
)

func operationsFor(s *stage) operations {
	switch {
	case s.emulation != nil:
		return operations{emulated, emulated}
	case s.settings.Arith == fp.FMA:
		return operations{fused, fused}
	case s.settings.Arith == fp.Wide:
		return operations{widened, widened}
	case s.settings.Arith == fp.WideDot:
		return operations{plain, widened}
	}
	return operations{}
}

func is32[F Float]() bool { return unsafe.Sizeof(F(0)) == 4 }

// MulAdd returns a×b + c. The product is rounded first on every platform, whereas Go
// may fuse a plain a*b + c. With the arithmetic fma it is fused. With wide the whole is
// computed in a wider format: float64 for float32, and the x87's 80 bits for float64.
func (e *Env[F]) MulAdd(a, b, c F) F {
	if e.operations.mulAdd != plain {
		return e.mulAdd(a, b, c)
	}
	return F(a*b) + c
}

func (e *Env[F]) mulAdd(a, b, c F) F {
	e.usage.steps.arith.raise()
	switch {
	case e.operations.mulAdd == fused:
		return fma(a, b, c)
	case e.operations.mulAdd == emulated:
		return F(e.emulation.MulAdd(fp.Reg(a), fp.Reg(b), fp.Reg(c)))
	case is32[F]():
		return F(float64(float64(a)*float64(b)) + float64(c))
	}
	return F(extended.Product(float64(a), float64(b)).Add(extended.From(float64(c))).Float64())
}

func fma[F Float](a, b, c F) F {
	if is32[F]() {
		return F(fp.FMA32(float32(a), float32(b), float32(c)))
	}
	return F(math.FMA(float64(a), float64(b), float64(c)))
}

// Dot returns (a[0]×b[0] + a[1]×b[1]) + …, for slices of one length. With the arithmetic
// fma, each product after the first is fused. With wide and wide-dot, the whole is
// computed in the wider format of [Env.MulAdd].
func (e *Env[F]) Dot(a, b []F) F {
	switch {
	case len(a) != len(b):
		panic(fmt.Sprintf("Env.Dot needs slices of one length, not of %d and %d", len(a), len(b)))
	case len(a) == 0:
		return 0
	case e.operations.dot != plain:
		return e.dot(a, b)
	}
	total := F(a[0] * b[0])
	for i := 1; i < len(a); i++ {
		total += F(a[i] * b[i])
	}
	return total
}

func (e *Env[F]) dot(a, b []F) F {
	if len(a) > 1 {
		e.usage.steps.arith.raise()
	}
	if e.operations.dot == widened {
		return wideDot(a, b)
	}
	total := F(a[0] * b[0])
	if e.operations.dot == emulated {
		total = F(e.emulation.Mul(fp.Reg(a[0]), fp.Reg(b[0])))
	}
	for i := 1; i < len(a); i++ {
		total = e.mulAdd(a[i], b[i], total)
	}
	return total
}

func wideDot[F Float](a, b []F) F {
	if is32[F]() {
		total := float64(float64(a[0]) * float64(b[0]))
		for i := 1; i < len(a); i++ {
			total += float64(float64(a[i]) * float64(b[i]))
		}
		return F(total)
	}
	total := extended.Product(float64(a[0]), float64(b[0]))
	for i := 1; i < len(a); i++ {
		total = total.Add(extended.Product(float64(a[i]), float64(b[i])))
	}
	return F(total.Float64())
}
