package fixed

import "math/bits"

// Calc does arithmetic and remembers its first fault, so a formula needs one
// check of [Calc.Err], at its end. The zero value is ready. Give each goroutine
// its own.
//
// Every result is the Num nearest to the exact one, with ties to even. If that
// lies outside [Min, Max], the result is the nearer of the two and the fault is
// [ErrOverflow]. Operations after a fault work as usual. Only the first fault
// allocates.
type Calc struct {
	err error
}

// Add returns a + b.
func (c *Calc) Add(a, b Num) Num {
	s := a + b
	if (s^a)&(s^b) < 0 {
		return c.overflow("Add", a, b, a < 0)
	}
	return s
}

// Sub returns a - b.
func (c *Calc) Sub(a, b Num) Num {
	d := a - b
	if (a^b)&(a^d) < 0 {
		return c.overflow("Sub", a, b, a < 0)
	}
	return d
}

// Neg returns -a. Only Min overflows.
func (c *Calc) Neg(a Num) Num {
	if a == Min {
		c.fault(ErrOverflow, "Neg", a)
		return Max
	}
	return -a
}

// Mul returns a × b.
func (c *Calc) Mul(a, b Num) Num {
	negative := a^b < 0
	high, low := bits.Mul64(a.size(), b.size())
	size := high<<fractionBits | low>>fractionBits
	n, ok := signed(size, roundUp(size, low<<fractionBits), negative)
	if !ok || high>>fractionBits != 0 {
		return c.overflow("Mul", a, b, negative)
	}
	return n
}

// Div returns a / b.
//
// Special cases, each with the fault [ErrDivideByZero]:
//
//	Div(a, 0) = Max for a > 0
//	Div(a, 0) = Min for a < 0
//	Div(0, 0) = 0
func (c *Calc) Div(a, b Num) Num {
	negative := a^b < 0
	if b == 0 {
		c.fault(ErrDivideByZero, "Div", a, b)
		if a == 0 {
			return 0
		}
		return saturated(negative)
	}
	high, low, divisor := a.size()>>fractionBits, a.size()<<fractionBits, b.size()
	if high >= divisor { // the quotient needs more than 64 bits
		return c.overflow("Div", a, b, negative)
	}
	size, rest := bits.Div64(high, low, divisor)
	// Round up if 2 × rest is above the divisor, or equals it and size is odd.
	_, up := bits.Sub64(divisor, 2*rest, size&1)
	n, ok := signed(size, up, negative)
	if !ok {
		return c.overflow("Div", a, b, negative)
	}
	return n
}

// Sqrt returns the square root of a. For a < 0 it returns 0, with the fault
// [ErrDomain].
func (c *Calc) Sqrt(a Num) Num {
	if a <= 0 {
		if a < 0 {
			c.fault(ErrDomain, "Sqrt", a)
		}
		return 0
	}
	// In units the result is the root of a × 2^32. From above, Newton's step
	// falls to the floor of that root, which exceeds high, as Div64 requires.
	high, low := uint64(a)>>fractionBits, uint64(a)<<fractionBits
	root := uint64(1) << ((bits.Len64(uint64(a)) + fractionBits + 1) / 2)
	for {
		quotient, _ := bits.Div64(high, low, root)
		if quotient >= root {
			break
		}
		root = (root + quotient) / 2
	}
	// (root + ½)² is root² + root + ¼, so there are no ties. The remainder is
	// at most 2 × root, so the low words suffice.
	if low-root*root > root {
		root++
	}
	return Num(root)
}

func (c *Calc) overflow(operation string, a, b Num, negative bool) Num {
	c.fault(ErrOverflow, operation, a, b)
	return saturated(negative)
}
