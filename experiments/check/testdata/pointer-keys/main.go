// A map's keys are pointers. Its values are only summed, but no order can be forced on it.
package main

import "fmt"

type body struct{ mass uint64 }

func main() {
	awake := map[*body]bool{{3}: true, {5}: true}
	var h uint64
	for tick := range 20 {
		h *= 1099511628211
		for b := range awake { // want untried
			h += b.mass
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h)
	}
}
