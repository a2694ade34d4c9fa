// Each kind of choice reaches the output, beside harmless ones, and so does a fused product.
package main

import (
	crand "crypto/rand"
	"fmt"
	"maps"
	"math"
	"math/rand"
	randv2 "math/rand/v2"
	"slices"
	"time"
)

type pair struct{ a, b int }

func main() {
	fees := map[string]uint64{"oak": 5, "elm": 9, "ash": 2}
	contacts := map[pair]uint64{{1, 2}: 3, {2, 1}: 4}
	start := time.Now() // want clock
	var h uint64
	x := 0.3
	for tick := range 40 {
		x = x*1.01 + 0.1 // want fma
		for _, fee := range fees {
			h += fee
		}
		switch tick {
		case 10:
			for _, depth := range contacts { // want map-order
				h = h*31 + depth
			}
		case 12:
			h += uint64(slices.Collect(maps.Keys(fees))[0][0]) // want map-order
		case 14:
			h += uint64(rand.Intn(1000)) // want random
		case 16:
			h += randv2.Uint64() // want random
		case 18:
			var b [8]byte
			crand.Read(b[:]) // want random
			h += uint64(b[0])<<8 + uint64(b[1])
		case 20:
			h += uint64(time.Since(start)) // want clock
		case 22:
			a, b := make(chan uint64, 1), make(chan uint64, 1)
			a <- 1
			select { // want select
			case v := <-a:
				h += v
			case b <- 2:
			}
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h^math.Float64bits(x))
	}
}
