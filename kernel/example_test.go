package kernel_test

import (
	"strconv"

	"github.com/ulplab/ulplab/kernel"
)

// A notebook shows a slider for n. Elsewhere only its first position is printed.
func ExampleSliders() {
	kernel.Sliders(func(n int) int { return n * n }, kernel.Over("n", 3, 4, 5))
	// Output:
	// Sliders, at n=3
	// 9
}

// A sweep of the notebook makes a column of each metric.
func ExampleMetric() {
	kernel.Metric("energy", kernel.Must(strconv.ParseFloat("1.5", 64)))
	kernel.TickMetric("first_split", 0, false)
	// Output:
	// energy = 1.5
	// first_split = never
}
