package pool

import (
	"sync/atomic"
	"testing"
)

func TestPoolRunsEveryItemOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 7, 200} {
		pool := New(workers)
		busy := make([]atomic.Bool, pool.Workers())
		for n := 0; n < 5000; n += 127 {
			if n > 4500 {
				pool.Close()
			}
			visits := make([]int, n)
			pool.Run(n, func(worker, lo, hi int) {
				if busy[worker].Swap(true) || lo%ChunkSize != 0 || hi != min(lo+ChunkSize, n) {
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
	pool := New(2)
	defer pool.Close()
	for range 2000 {
		lastStarted := make(chan struct{})
		got := pool.Run(3*ChunkSize, func(_, lo, _ int) {
			switch lo / ChunkSize {
			case 0:
				<-lastStarted
			case 2:
				close(lastStarted)
			}
		})
		if got != (Dispatch{Shared: true, OutOfOrder: true}) {
			t.Fatalf("got %+v", got)
		}
	}
	if got := New(1).Run(1000, func(_, _, _ int) {}); got != (Dispatch{}) {
		t.Errorf("one worker: got %+v", got)
	}
}
