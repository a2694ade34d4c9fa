// Command platform draws its random numbers in a uint, which has 32 bits on 386. No
// experiment of ulplab's shows that, so it names no cause. A uint64 mends it.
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
