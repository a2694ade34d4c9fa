// The last body's y depends on the worker count from tick 12. State is printed only when it is asked for.
package main

import (
	"fmt"
	"os"
	"strconv"
)

func setting(name string, otherwise int) int {
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		return otherwise
	}
	return n
}

func main() {
	from, to := setting("ULPLAB_DUMP_FROM", 0), setting("ULPLAB_DUMP_TO", -1)
	var bodies [3]struct{ x, y int }
	for tick := range 20 {
		h := uint64(1)
		for i := range bodies {
			b := &bodies[i]
			b.x, b.y = b.x+i, b.y+2
			if tick == 12 && i == 2 {
				b.y += setting("ULPLAB_WORKERS", 1)
			}
			h = (h*1099511628211+uint64(b.x))*1099511628211 + uint64(b.y)
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h)
		for i, b := range bodies {
			if from <= tick && tick <= to {
				fmt.Printf("tick %d entity %d x=%d y=%d\n", tick, i, b.x, b.y)
			}
		}
	}
}
