package fp_test

import (
	"fmt"

	"github.com/ulplab/ulplab/sim/fp"
)

// In float64, 0.1 + 0.2 is the neighbour of 0.3.
func ExampleDistance64() {
	a, b := 0.1, 0.2
	ulps, _ := fp.Distance64(a+b, 0.3)
	fmt.Println(ulps, fp.Nudge64(0.3, 1))
	// Output: 1 0.30000000000000004
}
