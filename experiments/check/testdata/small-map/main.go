// A map of two entries is ranged over once; Go gives the other order about one run in eight.
package main

import "fmt"

func main() {
	var h uint64
	for t := 1; t <= 200; t++ {
		h = h*1099511628211 + uint64(t)
		if t == 75 {
			for _, fee := range map[string]uint64{"oak": 5, "elm": 9} { // want map-order
				h = h*31 + fee
			}
		}
		fmt.Printf("tick %d checksum %016x\n", t, h)
	}
}
