package sim

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/sim/internal/lanes"
	"github.com/ulplab/ulplab/sim/sum"
)

// An adder returns the sum of all positions at a tick, and how it was shared.
type adder func(tick int64) (lanes.Vec, Dispatch)

func (w *World) adder() adder {
	switch w.params.Sum {
	case Arrival:
		return w.addOnArrival()
	case Race:
		return w.addRacing()
	case Shuffled:
		return w.addShuffled()
	case Tree:
		return w.addTree()
	case Kahan:
		return w.addKahan()
	case Exact:
		return w.addExact()
	}
	return func(int64) (lanes.Vec, Dispatch) {
		return lanes.AddPositions(lanes.Vec{}, w.bodies, 0, w.params.Bodies), Dispatch{}
	}
}

func (w *World) addOnArrival() adder {
	var (
		mu         sync.Mutex
		total      lanes.Vec
		next       int
		outOfOrder bool
	)
	add := func(_, lo, hi int) {
		mu.Lock()
		defer mu.Unlock()
		total = lanes.AddPositions(total, w.bodies, lo, hi)
		outOfOrder = outOfOrder || lo != next
		next = hi
	}
	return func(int64) (lanes.Vec, Dispatch) {
		total, next, outOfOrder = lanes.Vec{}, 0, false
		d := w.pool.Run(w.params.Bodies, add)
		d.OutOfOrder = outOfOrder // the order at the lock is the one that counts
		return total, d
	}
}

// addRacing loads, adds and stores with nothing to keep the three together.
// Each access is atomic, so the race detector has nothing to report.
func (w *World) addRacing() adder {
	var (
		total      [3]atomic.Uint32
		running    atomic.Int32
		overlapped atomic.Bool
	)
	load := func(axis int) float32 { return math.Float32frombits(total[axis].Load()) }
	add := func(_, lo, hi int) {
		if running.Add(1) > 1 {
			overlapped.Store(true)
		}
		columns := w.bodies.Columns()
		for i := lo; i < hi; i++ {
			for axis := range total {
				total[axis].Store(math.Float32bits(load(axis) + columns[axis][i]))
			}
		}
		running.Add(-1)
	}
	return func(int64) (lanes.Vec, Dispatch) {
		for axis := range total {
			total[axis].Store(0)
		}
		d := w.pool.Run(w.params.Bodies, add)
		// Two chunks at once mix their bodies, whichever finishes first.
		d.OutOfOrder = overlapped.Swap(false) || d.OutOfOrder
		return lanes.Vec{X: load(0), Y: load(1), Z: load(2)}, d
	}
}

func (w *World) addShuffled() adder {
	order := newShuffle(w.params)
	return func(tick int64) (total lanes.Vec, _ Dispatch) {
		for _, lo := range order.at(tick) {
			total = lanes.AddPositions(total, w.bodies, lo, min(lo+ChunkSize, w.params.Bodies))
		}
		return total, Dispatch{}
	}
}

func (w *World) addKahan() adder {
	order := newShuffle(w.params)
	return func(tick int64) (lanes.Vec, Dispatch) {
		var x, y, z sum.Kahan[float32]
		for _, lo := range order.at(tick) {
			hi := min(lo+ChunkSize, w.params.Bodies)
			x.Add(w.bodies.X[lo:hi]...)
			y.Add(w.bodies.Y[lo:hi]...)
			z.Add(w.bodies.Z[lo:hi]...)
		}
		return lanes.Vec{X: x.Sum(), Y: y.Sum(), Z: z.Sum()}, Dispatch{}
	}
}

func (w *World) addTree() adder {
	n := chunksIn(w.params.Bodies, ChunkSize)
	x, y, z := make([]float32, n), make([]float32, n), make([]float32, n)
	add := func(_, lo, hi int) {
		c, b := lo/ChunkSize, w.bodies
		x[c], y[c], z[c] = sum.Tree(b.X[lo:hi]), sum.Tree(b.Y[lo:hi]), sum.Tree(b.Z[lo:hi])
	}
	return func(int64) (lanes.Vec, Dispatch) {
		d := w.pool.Run(w.params.Bodies, add)
		return lanes.Vec{X: sum.Tree(x), Y: sum.Tree(y), Z: sum.Tree(z)}, d
	}
}

func (w *World) addExact() adder {
	parts := make([][3]sum.Exact[float32], w.pool.Workers())
	add := func(worker, lo, hi int) {
		columns := w.bodies.Columns()
		for axis := range parts[worker] {
			parts[worker][axis].Add(columns[axis][lo:hi]...)
		}
	}
	return func(int64) (lanes.Vec, Dispatch) {
		clear(parts)
		d := w.spread(add)
		total := &parts[0]
		for i := 1; i < len(parts); i++ {
			for axis := range total {
				total[axis].Merge(&parts[i][axis])
			}
		}
		return lanes.Vec{X: total[0].Sum(), Y: total[1].Sum(), Z: total[2].Sum()}, d
	}
}
