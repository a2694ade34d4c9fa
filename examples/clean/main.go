// Command clean is a chain of springs that gives the same bits everywhere. Each
// worker writes only its own links, every product is rounded by a conversion, and
// the square root is one of the functions that IEEE 754 fixes.
package main

import (
	"fmt"
	"math"
	"runtime"
	"sync"
)

const links = 12

func main() {
	var x, v [links]float64
	for i := range x {
		x[i] = math.Sqrt(float64(i))
	}
	workers := runtime.GOMAXPROCS(0)
	for tick := range 201 {
		for i := range x {
			fmt.Printf("tick %d body %d x=%v v=%v\n", tick, i, x[i], v[i])
		}
		var group sync.WaitGroup
		for w := range workers {
			group.Go(func() {
				for i := w; i < links; i += workers {
					left, right := x[(i+links-1)%links]-x[i], x[(i+1)%links]-x[i]
					v[i] += float64(0.1 * (left + right))
				}
			})
		}
		group.Wait()
		for i := range x {
			x[i] += float64(0.1 * v[i])
		}
	}
}
