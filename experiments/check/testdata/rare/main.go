// These choices seldom go the other way by themselves.
package main

import (
	"fmt"
	"math/rand"
	"time"
)

func main() {
	var h uint64
	for tick := range 10 {
		h = h*1099511628211 + 1
		start := time.Now()
		if time.Since(start) < 100*time.Millisecond { // want clock
			h += 7
		}
		if tick == 5 && rand.Intn(100_000_000) == 0 { // want random
			h += 9
		}
		spawned := map[int]bool{0: true}
		for id := range spawned { // want map-order
			spawned[min(id+1, 1)] = true
			h++
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h)
	}
}
