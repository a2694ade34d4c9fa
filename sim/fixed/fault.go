package fixed

import (
	"errors"
	"fmt"
)

// The error of a [Calc] wraps one of these.
var (
	ErrOverflow     = errors.New("overflow")
	ErrDivideByZero = errors.New("division by zero")
	ErrDomain       = errors.New("operand outside the domain")
)

// Err returns the first fault, or nil if there was none. Its text names the
// operation and the operands. To forget a fault, assign Calc{}.
func (c *Calc) Err() error { return c.err }

// fault records the first fault of an operation on one or two Nums.
func (c *Calc) fault(cause error, operation string, operands ...Num) {
	if c.err != nil {
		return
	}
	list := operands[0].String()
	for _, x := range operands[1:] {
		list += ", " + x.String()
	}
	c.err = fmt.Errorf("fixed: %s(%s): %w", operation, list, cause)
}

func (c *Calc) intFault(i int64) {
	if c.err == nil {
		c.err = fmt.Errorf("fixed: FromInt(%d): %w", i, ErrOverflow)
	}
}

func (c *Calc) floatFault(cause error, x float64) {
	if c.err == nil {
		c.err = fmt.Errorf("fixed: FromFloat(%v): %w", x, cause)
	}
}
