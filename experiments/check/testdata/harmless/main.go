// Full of maps, clocks, random numbers and selects, none of which reaches the output.
package main

import (
	"context"
	crand "crypto/rand"
	"fmt"
	"maps"
	"math/rand"
	randv2 "math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sort"
	"sync"
	"time"
)

type cell struct{ x, y int }

type counts[K comparable] map[K]int

func (c counts[K]) total() (n int) {
	for _, v := range c {
		n += v
	}
	return n
}

func largest[M ~map[K]int, K comparable](m M) (most int) {
	for v := range maps.Values(m) {
		most = max(most, v)
	}
	return most
}

var started = time.Now()

func drain(ctx context.Context, a, b <-chan int) (sum int) {
outer:
	for a != nil || b != nil {
		select {
		case v, ok := <-a:
			if !ok {
				a = nil
				continue outer
			}
			sum += v
		case v, ok := <-b:
			if !ok {
				b = nil
				break
			}
			sum += v
		case <-ctx.Done():
			break outer
		case <-time.After(time.Minute):
			panic("stuck")
		}
	}
	return sum
}

func first(a, b chan error) error {
	select {
	case err := <-a:
		return err
	case b <- nil:
		return nil
	}
}

func filled(n int) chan int {
	c := make(chan int, n)
	for i := range n {
		c <- i
	}
	close(c)
	return c
}

func main() {
	ctx, cancel := context.WithDeadline(context.Background(), time.Now().Add(time.Hour))
	defer cancel()
	own := rand.New(rand.NewSource(7))
	grid := counts[cell]{}
	names := map[string]int{"a": 1, "b": 2, "c": 3}
	var shared sync.Map
	var h uint64
	for tick := range 60 {
		begin := time.Now()
		grid[cell{own.Intn(5), own.Intn(5)}]++
		shared.Store(tick%4, tick)
		for k, v := range grid {
			if v > 3 {
				delete(grid, k)
			}
		}
		var keys []string
		var name string
		for name = range names {
			keys = append(keys, name)
		}
		sort.Strings(keys)
		for _, k := range append(keys, slices.Sorted(maps.Keys(names))...) {
			h = h*31 + uint64(names[k])
		}
		shared.Range(func(_, v any) bool {
			h += uint64(v.(int))
			return true
		})
		for _, k := range reflect.ValueOf(names).MapKeys() {
			h += uint64(k.Len())
		}
		shuffled := rand.Perm(9)
		randv2.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		slices.Sort(shuffled)
		time.Sleep(randv2.N(10 * time.Microsecond))
		h = h*1099511628211 + uint64(grid.total()+largest(grid)+shuffled[3]+drain(ctx, filled(3), filled(4)))
		if first(nil, make(chan error, 1)) != nil {
			h++
		}
		fmt.Printf("%s tick %d checksum %016x took %v\n", time.Now().Format(time.RFC3339Nano), tick, h, time.Since(begin))
	}
	id := make([]byte, 8)
	crand.Read(id)
	fmt.Fprintf(os.Stderr, "session %x ended after %v\n", id, time.Since(started))
}
