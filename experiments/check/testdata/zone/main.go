// The hour of a fixed moment is read in the local zone.
package main

import (
	"fmt"
	"time"
)

func main() {
	var h uint64
	for tick := range 20 {
		h = h*1099511628211 + 1
		if tick == 9 {
			h += uint64(time.Unix(1_000_000, 0).Minute())
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h)
	}
}
