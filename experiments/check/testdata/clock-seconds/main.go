// A record is stamped with the wall clock, in seconds.
package main

import (
	"fmt"
	"time"
)

func main() {
	var h uint64
	for t := 1; t <= 200; t++ {
		h = h*1099511628211 + uint64(t)
		if t == 60 {
			h += uint64(time.Now().Unix()) // want clock
		}
		fmt.Printf("tick %d checksum %016x\n", t, h)
	}
}
