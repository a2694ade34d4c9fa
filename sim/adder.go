package sim

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/sim/internal/lanes"
	"github.com/ulplab/ulplab/sim/internal/pool"
	"github.com/ulplab/ulplab/sim/sum"
)

// An adder returns the sum of all positions at a tick, and how it was shared.
type adder func(tick int64) (lanes.Vec, pool.Dispatch)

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
	return func(int64) (lanes.Vec, pool.Dispatch) {
		return w.addPositions(lanes.Vec{}, 0, w.params.Bodies), pool.Dispatch{}
	}
}

func (w *World) addPositions(s lanes.Vec, lo, hi int) lanes.Vec {
	if w.soft != nil {
		return w.soft.AddPositions(s, w.bodies, lo, hi)
	}
	return lanes.AddPositions(s, w.bodies, lo, hi)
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
		total = w.addPositions(total, lo, hi)
		outOfOrder = outOfOrder || lo != next
		next = hi
	}
	return func(int64) (lanes.Vec, pool.Dispatch) {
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
	plus := func(a, b float32) float32 { return a + b }
	if w.soft != nil {
		plus = w.soft.Plus
	}
	load := func(axis int) float32 { return math.Float32frombits(total[axis].Load()) }
	add := func(_, lo, hi int) {
		if running.Add(1) > 1 {
			overlapped.Store(true)
		}
		columns := w.bodies.Columns()
		for i := lo; i < hi; i++ {
			for axis := range total {
				total[axis].Store(math.Float32bits(plus(load(axis), columns[axis][i])))
			}
		}
		running.Add(-1)
	}
	return func(int64) (lanes.Vec, pool.Dispatch) {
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
	return func(tick int64) (total lanes.Vec, _ pool.Dispatch) {
		for _, lo := range order.at(tick) {
			total = w.addPositions(total, lo, min(lo+ChunkSize, w.params.Bodies))
		}
		return total, pool.Dispatch{}
	}
}

func (w *World) addKahan() adder {
	order := newShuffle(w.params)
	return func(tick int64) (lanes.Vec, pool.Dispatch) {
		var strict [3]sum.Kahan[float32]
		var soft [3]softKahan
		columns := w.bodies.Columns()
		for _, lo := range order.at(tick) {
			hi := min(lo+ChunkSize, w.params.Bodies)
			for axis := range 3 {
				if w.soft != nil {
					soft[axis].add(*w.soft, columns[axis][lo:hi])
				} else {
					strict[axis].Add(columns[axis][lo:hi]...)
				}
			}
		}
		if w.soft != nil {
			return lanes.Vec{X: soft[0].sum, Y: soft[1].sum, Z: soft[2].sum}, pool.Dispatch{}
		}
		return lanes.Vec{X: strict[0].Sum(), Y: strict[1].Sum(), Z: strict[2].Sum()}, pool.Dispatch{}
	}
}

func (w *World) addTree() adder {
	n := pool.ChunksIn(w.params.Bodies, ChunkSize)
	x, y, z := make([]float32, n), make([]float32, n), make([]float32, n)
	tree := sum.Tree[float32]
	if w.soft != nil {
		tree = func(xs []float32) float32 { return softTree(*w.soft, xs) }
	}
	add := func(_, lo, hi int) {
		c, b := lo/ChunkSize, w.bodies
		x[c], y[c], z[c] = tree(b.X[lo:hi]), tree(b.Y[lo:hi]), tree(b.Z[lo:hi])
	}
	return func(int64) (lanes.Vec, pool.Dispatch) {
		d := w.pool.Run(w.params.Bodies, add)
		return lanes.Vec{X: tree(x), Y: tree(y), Z: tree(z)}, d
	}
}

func (w *World) addExact() adder {
	parts := make([][3]sum.Exact[float32], w.pool.Workers())
	round := (*sum.Exact[float32]).Sum
	if w.soft != nil {
		round = func(e *sum.Exact[float32]) float32 { return roundExact(w.soft.Unit, *e) }
	}
	add := func(worker, lo, hi int) {
		columns := w.bodies.Columns()
		for axis := range parts[worker] {
			parts[worker][axis].Add(columns[axis][lo:hi]...)
		}
	}
	return func(int64) (lanes.Vec, pool.Dispatch) {
		clear(parts)
		d := w.spread(add)
		total := &parts[0]
		for i := 1; i < len(parts); i++ {
			for axis := range total {
				total[axis].Merge(&parts[i][axis])
			}
		}
		return lanes.Vec{X: round(&total[0]), Y: round(&total[1]), Z: round(&total[2])}, d
	}
}
