// Command workers sums its flock in one part for each worker. It has no race and
// repeats itself, but the rounding depends on where the parts end. Parts of a
// fixed size fix it.
package main

import (
	"fmt"
	"runtime"
	"sync"
)

func centre(x []float32, workers int) (sum float32) {
	parts := make([]float32, workers)
	var group sync.WaitGroup
	for w := range workers {
		group.Go(func() {
			for _, at := range x[w*len(x)/workers : (w+1)*len(x)/workers] {
				parts[w] += at
			}
		})
	}
	group.Wait()
	for _, part := range parts {
		sum += part
	}
	return sum / float32(len(x))
}

func main() {
	x := make([]float32, 1000)
	for i := range x {
		x[i] = float32(i*i%97) / 7
	}
	for tick := range 201 {
		fmt.Printf("tick %d body 0 x=%.9g\n", tick, x[0])
		c := centre(x, runtime.GOMAXPROCS(0))
		for i := range x {
			x[i] += (c - x[i]) / 50
		}
	}
}
