package fixed_test

import (
	"fmt"

	"github.com/ulplab/ulplab/sim/fixed"
)

func Example() {
	var c fixed.Calc
	x, y := c.FromFloat(0.75), fixed.One
	fmt.Println(c.Sqrt(c.Add(c.Mul(x, x), c.Mul(y, y))))
	fmt.Println(fixed.Sin(fixed.One), fixed.Cos(fixed.Pi))
	fmt.Println(c.Err())
	// Output:
	// 1.25
	// 0.8414709847 -1
	// <nil>
}

func ExampleCalc_Err() {
	var c fixed.Calc
	x := c.FromInt(50000)
	fmt.Println(c.Mul(x, x) == fixed.Max)
	fmt.Println(c.Err())
	// Output:
	// true
	// fixed: Mul(50000, 50000): overflow
}
