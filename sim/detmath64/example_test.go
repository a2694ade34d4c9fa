package detmath64_test

import (
	"fmt"

	"github.com/ulplab/ulplab/sim/detmath64"
)

func Example() {
	fmt.Println(detmath64.Sin(1), detmath64.Log(2), detmath64.Atan2(1, -1))
	// Output: 0.8414709848078965 0.6931471805599453 2.356194490192345
}

// The caller's own products need a conversion too, or arm64 fuses them with the sum.
func ExampleSincos() {
	x, y := 3.0, 4.0
	sin, cos := detmath64.Sincos(0.5)
	x, y = float64(x*cos)-float64(y*sin), float64(x*sin)+float64(y*cos)
	fmt.Printf("%.6f %.6f\n", x, y)
	// Output: 0.715046 4.948607
}

// A huge angle is as accurate as a small one.
func ExampleSin() {
	fmt.Println(detmath64.Sin(1e22))
	// Output: -0.8522008497671888
}

// A result that a float64 can hold is exact.
func ExamplePow() {
	fmt.Println(detmath64.Pow(-3, 5), detmath64.Pow(16, 0.75), detmath64.Pow(10, 22))
	// Output: -243 8 1e+22
}
