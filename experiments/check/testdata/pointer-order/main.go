// Contacts are ordered by address. Bodies of two sizes come from different spans.
package main

import (
	"fmt"
	"reflect"
	"sort"
)

type body interface{ id() uint64 }
type ball struct{ n, r uint64 }
type mesh struct {
	n     uint64
	verts []int
	next  *mesh
}

func (b *ball) id() uint64 { return b.n }
func (m *mesh) id() uint64 { return m.n }

var scratch []byte

func main() {
	var bodies []body
	var h uint64
	for t := uint64(1); t <= 200; t++ {
		for range 8 {
			bodies = append(bodies, &ball{n: t}, &mesh{n: t + 1000})
		}
		scratch = make([]byte, 1<<17)
		if len(bodies) > 400 {
			bodies = append([]body(nil), bodies[16:]...)
		}
		order := append([]body(nil), bodies...)
		sort.Slice(order, func(i, j int) bool {
			return reflect.ValueOf(order[i]).Pointer() < reflect.ValueOf(order[j]).Pointer() // want candidate
		})
		for _, b := range order {
			h = h*1099511628211 + b.id()
		}
		fmt.Printf("tick %d checksum %016x\n", t, h)
	}
}
