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

// fault records the first fault. It is generic so that the operands are boxed,
// which allocates, only for the fault that is kept.
func fault[T Num | int64 | float64](c *Calc, cause error, operation string, operands ...T) {
	if c.err != nil {
		return
	}
	list := fmt.Sprint(operands[0])
	for _, x := range operands[1:] {
		list += ", " + fmt.Sprint(x)
	}
	c.err = fmt.Errorf("fixed: %s(%s): %w", operation, list, cause)
}
