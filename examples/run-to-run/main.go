// Command run-to-run sums the pull of its planets in the order of a map, which Go
// varies on purpose. Ranging over sorted keys fixes it.
package main

import "fmt"

func main() {
	planets := map[int]float64{}
	for id := range 50 {
		planets[id] = 10 / float64(id+3)
	}
	x, v := 0.3, 0.0
	for tick := range 201 {
		fmt.Printf("tick %d body 0 x=%v v=%v\n", tick, x, v)
		for _, at := range planets {
			v += (at - x) / 999
		}
		x += v / 7
	}
}
