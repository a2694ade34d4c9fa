// Each form of a loop over a map reaches the output. The last lines say what any order must give.
package main

import (
	"fmt"
	"maps"
	"slices"
)

type id int16

type world struct{ Ships map[id]uint64 }

var h uint64

func mix(n uint64) { h = h*1099511628211 + n }

func fleet() map[id]uint64 { return map[id]uint64{1: 10, 2: 20, 3: 30} }

func generic[M ~map[string]V, V ~uint64](m M) {
	for _, v := range m { // want map-order
		mix(uint64(v))
	}
}

func main() {
	for tick := range 3 {
		w := world{fleet()}
		for k := range w.Ships { // want map-order
			mix(uint64(k))
		}
		for key, ok := range fleet() { // want map-order
			mix(uint64(key) + ok)
		}
		var last id
		var value uint64
		for last, value = range w.Ships { // want map-order
		}
		mix(uint64(last) + value)
	outer:
		for _, v := range w.Ships { // want map-order
			for range 2 {
				mix(v)
				continue outer
			}
		}
		for v := range maps.Values(w.Ships) { // want map-order
			mix(v)
		}
		for k, v := range maps.All(w.Ships) { // want map-order
			mix(uint64(k) * v)
		}
		mix(uint64(slices.Collect(maps.Keys(w.Ships))[0])) // want map-order
		generic(map[string]uint64{"a": 1, "b": 2})

		replaced := 0
		for _, v := range w.Ships { // want map-order
			w.Ships = nil
			mix(v)
			replaced += int(v)
		}
		cleared, left := 0, fleet()
		for _, v := range left { // want map-order
			clear(left)
			mix(v)
			cleared++
		}
		pending, alias := fleet(), &w
		swap := func() { pending = nil }
		for _, v := range pending { // want map-order
			swap()
			mix(v)
			replaced += int(v)
		}
		w.Ships = fleet()
		for _, v := range w.Ships { // want map-order
			alias.Ships = nil
			h = h*31 + v
			replaced += int(v)
		}
		if replaced != 180 || cleared != 1 {
			panic("a loop has changed its meaning")
		}
		fmt.Printf("tick %d checksum %016x\n", tick, h)
	}
}
