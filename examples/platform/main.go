// Command platform keeps a hash in a uint, which has 32 bits on 386. No experiment of
// ulplab's shows that, so it lists the line only as a candidate. A uint64 fixes it.
package main

import "fmt"

func main() {
	seed, x := uint(1), 0
	for tick := range 201 {
		fmt.Printf("tick %d body 0 x=%d\n", tick, x)
		seed = seed * 48271 % 2147483647
		x += int(seed%7) - 3
	}
}
