// Partial sums are added as their goroutines finish. The split is fixed.
package main

import (
	"fmt"
	"math"
)

func main() {
	total := 0.0
	for t := 1; t <= 200; t++ {
		parts := make(chan float64, 4)
		for p := range 4 {
			go func() {
				s := 0.0
				for i := range 3000 {
					s += 1 / float64(1+t+i*(p+1))
				}
				parts <- s
			}()
		}
		for range 4 {
			total += <-parts // want candidate
		}
		fmt.Printf("tick %d checksum %016x\n", t, math.Float64bits(total))
	}
}
