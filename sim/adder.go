package sim

import (
	"slices"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/pool"
	"github.com/ulplab/ulplab/sim/sum"
)

// terms are one or three columns of one length, each of which is to be added up.
type terms[F Float] struct {
	columns [3][]F
	count   int
}

func (t *terms[F]) len() int { return len(t.columns[0]) }

// totals has a sum for each column of some terms.
type totals[F Float] [3]F

// adder takes a model's sums by the run's method. This file has the methods as one
// goroutine adds them; sharedSum has those that workers can share.
type adder[F Float] struct {
	stage  *stage
	method Sum
	arith  fp.Arith
	soft   *fp.Unit // nil unless the additions are emulated

	// Only the holder of the crew's claim may use these.
	order  []int32
	shared sharedSum[F]
}

func (a *adder[F]) start(s *stage) {
	a.stage, a.method, a.arith = s, Ordered, fp.Strict
	a.shared.start(a)
}

func (a *adder[F]) applySettings() {
	a.method, a.arith, a.soft = a.stage.settings.Sum, a.stage.settings.Arith, a.stage.emulation
}

func (a *adder[F]) add(t *terms[F]) totals[F] {
	if a.method == Ordered {
		return a.addRange(totals[F]{}, t, 0, t.len())
	}
	used, crew := &a.stage.usage.steps, &a.stage.crew
	used.summed.raise()
	if t.len() > 2 {
		used.longSum.raise()
	}
	if t.len() <= ChunkSize {
		return a.addAlone(t, []int32{0})
	}
	used.chunkSum.raise()
	if crew.inFor || !crew.claim() {
		return a.addInsideFor(t)
	}
	defer crew.release()
	used.sharedSum.raise()
	if !crew.alone(t.len(), ChunkSize) && !a.method.drawsOrder() {
		return a.shared.add(t)
	}
	a.order = a.drawOrder(a.order, t)
	return a.addAlone(t, a.order)
}

// addInsideFor runs on several workers at once, so it keeps its order on the stack.
func (a *adder[F]) addInsideFor(t *terms[F]) totals[F] {
	var room [512]int32
	return a.addAlone(t, a.drawOrder(room[:0], t))
}

// drawOrder returns the order of the chunks, in buffer's memory, if the method has one.
func (a *adder[F]) drawOrder(buffer []int32, t *terms[F]) []int32 {
	if !a.method.drawsOrder() {
		return buffer
	}
	order := shuffle(buffer, pool.ChunksIn(t.len(), ChunkSize), a.stage.settings.ScheduleSeed, a.stage.tick-1)
	if !slices.IsSorted(order) {
		a.stage.usage.steps.reordered.raise()
	}
	return order
}

// addAlone adds on this goroutine. order is that of the chunks, for Shuffled and Kahan.
func (a *adder[F]) addAlone(t *terms[F], order []int32) (total totals[F]) {
	switch a.method {
	case Shuffled:
		for _, chunk := range order {
			lo := int(chunk) * ChunkSize
			total = a.addRange(total, t, lo, min(lo+ChunkSize, t.len()))
		}
	case Kahan:
		for k, xs := range t.columns[:t.count] {
			total[k] = a.kahan(xs, order)
		}
	case Tree:
		for k, xs := range t.columns[:t.count] {
			total[k] = a.tree(xs)
		}
	case Exact:
		for k, xs := range t.columns[:t.count] {
			var exact sum.Exact[F]
			exact.Add(xs...)
			total[k] = roundExact(&exact, a.arith)
		}
	default:
		total = a.addRange(total, t, 0, t.len())
	}
	return total
}

// addRange adds the terms lo to hi-1 to total, one at a time.
func (a *adder[F]) addRange(total totals[F], t *terms[F], lo, hi int) totals[F] {
	if a.soft != nil {
		for k, xs := range t.columns[:t.count] {
			for _, x := range xs[lo:hi] {
				total[k] = a.plus(total[k], x)
			}
		}
		return total
	}
	x, xs := total[0], t.columns[0][lo:hi]
	if t.count == 1 {
		for _, term := range xs {
			x += term
		}
		return totals[F]{x}
	}
	// Each addition waits for the last of its column, so three take the time of one.
	y, ys := total[1], t.columns[1][lo:hi]
	z, zs := total[2], t.columns[2][lo:hi]
	for i := range xs {
		x += xs[i]
		y += ys[i]
		z += zs[i]
	}
	return totals[F]{x, y, z}
}

func (a *adder[F]) plus(x, y F) F {
	if a.soft != nil {
		return softPlus(*a.soft, x, y)
	}
	return x + y
}

func (a *adder[F]) tree(xs []F) F {
	if a.soft != nil {
		return softTree(*a.soft, xs)
	}
	return sum.Tree(xs)
}

func (a *adder[F]) kahan(xs []F, order []int32) F {
	// The correction is the one expression of any sum that has an intermediate to widen.
	wide := a.arith == fp.Wide && is32[F]()
	var strict sum.Kahan[F]
	var other otherKahan[F]
	for _, chunk := range order {
		lo := int(chunk) * ChunkSize
		terms := xs[lo:min(lo+ChunkSize, len(xs))]
		switch {
		case a.soft != nil:
			other.addOn(*a.soft, terms)
		case wide:
			a.stage.usage.steps.arith.raise()
			other.addWide(terms)
		default:
			strict.Add(terms...)
		}
	}
	if a.soft != nil || wide {
		return other.sum
	}
	return strict.Sum()
}
