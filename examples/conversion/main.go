// Command conversion keeps the grid cell of a body that escapes. Once its position
// no longer fits an int32, each kind of machine makes up its own cell. Clamping
// the position first fixes it.
package main

import "fmt"

func main() {
	x := 1.0
	for tick := range 201 {
		cell := int32(x)
		fmt.Printf("tick %d body 0 x=%v cell=%d age=%d\n", tick, x, cell, int32(float64(tick)/3))
		x *= 1.2
	}
}
