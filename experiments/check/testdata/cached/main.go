// The fused product is in a dependency from the module cache.
package main

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r2"
)

func main() {
	v := r2.Vec{X: 0.3, Y: 0.7}
	for tick := range 30 {
		v.X = r2.Dot(v, r2.Vec{X: 0.93, Y: 0.11}) // want caller
		fmt.Printf("tick %d body 0 x=%.17g\n", tick, v.X)
	}
}
