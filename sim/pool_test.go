package sim_test

import (
	"sync/atomic"
	"testing"

	"github.com/ulplab/ulplab/sim"
)

func TestPoolRunsEveryItemOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 7, 200} {
		pool := sim.NewPool(workers)
		busy := make([]atomic.Bool, pool.Workers())
		for n := 0; n < 5000; n += 127 {
			if n > 4500 {
				pool.Close()
			}
			visits := make([]int, n)
			pool.Run(n, func(worker, lo, hi int) {
				if busy[worker].Swap(true) || lo%sim.ChunkSize != 0 || hi != min(lo+sim.ChunkSize, n) {
					t.Errorf("worker %d was busy, or got items %d to %d of %d", worker, lo, hi, n)
				}
				for i := lo; i < hi; i++ {
					visits[i]++
				}
				busy[worker].Store(false)
			})
			for i, v := range visits {
				if v != 1 {
					t.Fatalf("%d workers, %d items: item %d ran %d times", workers, n, i, v)
				}
			}
		}
	}
}

// Chunk 0 waits for chunk 2 to start. With two workers that forces the other
// one to finish chunk 1 first, however they are scheduled.
func TestPoolSeesChunksOutOfOrder(t *testing.T) {
	pool := sim.NewPool(2)
	defer pool.Close()
	for range 2000 {
		lastStarted := make(chan struct{})
		got := pool.Run(3*sim.ChunkSize, func(_, lo, _ int) {
			switch lo / sim.ChunkSize {
			case 0:
				<-lastStarted
			case 2:
				close(lastStarted)
			}
		})
		if got != (sim.Dispatch{Shared: true, OutOfOrder: true}) {
			t.Fatalf("got %+v", got)
		}
	}
	if got := sim.NewPool(1).Run(1000, func(_, _, _ int) {}); got != (sim.Dispatch{}) {
		t.Errorf("one worker: got %+v", got)
	}
}
