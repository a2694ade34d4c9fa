package chart_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/analysis/chart"
	"github.com/ulplab/ulplab/data"
)

// A comparison becomes a chart, whose title states what it shows. Save would write it as PNG, SVG or PDF.
func ExampleAbsoluteGrowth() {
	doubling := func(name string, x float64) data.Stream {
		state := []float64{x}
		return data.Simulate(name, 40, func() { state[0] *= 2 }, data.NewColumn("x", state))
	}
	c, err := analysis.Compare(context.Background(), analysis.Options{}, doubling("a", 0), doubling("b", 0x1p-30))
	if err != nil {
		log.Fatal(err)
	}
	growth := chart.AbsoluteGrowth(c)
	growth.Width = 85 * chart.Millimetre
	fmt.Println(growth.Title)
	// Output: The difference shows at tick 24; it doubles every 1 tick
}
