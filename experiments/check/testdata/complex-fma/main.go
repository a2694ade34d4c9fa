// A complex product fuses inside the compiler's own expansion; no cast stops it.
package main

import (
	"fmt"
	"math"
)

var turn = complex(0.9998, 0.0199)

func main() {
	z := complex(1.25, 0.3)
	for t := 1; t <= 200; t++ {
		z *= turn // want fma
		fmt.Printf("tick %d checksum %016x\n", t, math.Float64bits(real(z))^math.Float64bits(imag(z))<<1)
	}
}
