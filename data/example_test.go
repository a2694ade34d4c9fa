package data_test

import (
	"fmt"
	"log"

	"github.com/ulplab/ulplab/data"
)

// Any simulation that keeps its state in slices is a stream, which can be compared or recorded.
func ExampleSimulate() {
	x := []float64{1, 10}
	halve := func() { x[0], x[1] = x[0]/2, x[1]/2 }
	for frame, err := range data.Frames(data.Simulate("halving", 2, halve, data.NewColumn("x", x))) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(frame.Tick, data.Values[float64](frame.Columns[0]))
	}
	// Output:
	// 0 [1 10]
	// 1 [0.5 5]
	// 2 [0.25 2.5]
}

func ExampleValue() {
	v := data.NewColumn("x", []float32{0.1}).At(0)
	fmt.Println(v, v.Hex(), v.Float())
	// Output: 0.1 0x3DCCCCCD 0.10000000149011612
}
