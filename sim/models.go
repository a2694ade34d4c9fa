package sim

import (
	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/lanes"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// Each method builds its model's stepper. The closures are made once, here, so
// that a tick allocates nothing.

func (w *World) bounce() stepper {
	move := func(_, lo, hi int) { w.path.Bounce(w.bodies, lo, hi) }
	if w.soft != nil {
		move = func(_, lo, hi int) { w.soft.Bounce(w.bodies, lo, hi) }
	}
	return func(int64) pool.Dispatch { return w.spread(move) }
}

func (w *World) pull() stepper {
	var centre lanes.Vec
	w.total = w.adder()
	mean := func(s float32) float32 { return s / float32(w.params.Bodies) }
	move := func(_, lo, hi int) { w.path.Pull(w.bodies, lo, hi, centre) }
	inOrder := w.params.Sum == Ordered && w.soft == nil && w.pool.Workers() == 1
	if ahead := w.path.NewAhead(w.params.Bodies); ahead != nil && inOrder {
		w.total = func(int64) (lanes.Vec, pool.Dispatch) { return ahead.Sum(w.bodies), pool.Dispatch{} }
		move = func(_, _, _ int) { ahead.Pull(w.bodies, centre) }
	}
	if u := w.soft; u != nil {
		mean = func(s float32) float32 { return u.Store(u.Div(fp.Reg(s), fp.Reg(w.params.Bodies))) }
		move = func(_, lo, hi int) { u.Pull(w.bodies, lo, hi, centre) }
	}
	return func(tick int64) pool.Dispatch {
		s, adding := w.total(tick)
		centre = lanes.Vec{X: mean(s.X), Y: mean(s.Y), Z: mean(s.Z)}
		moving := w.spread(move)
		if w.params.Scheduled() {
			return adding
		}
		return moving
	}
}

func (w *World) collide() stepper {
	// A body starts with about two contacts, so this is ample for any span.
	const contactsPerBody = 8
	grid := lanes.NewGrid(w.params.Bodies)
	contacts := make([]*lanes.Contacts, w.pool.Workers())
	batch := ChunkSize * 4
	for i := range contacts {
		contacts[i] = lanes.NewContacts(batch * contactsPerBody)
	}
	count := func(_, piece, _ int) { w.path.Count(grid, w.bodies, piece) }
	deal := func(_, piece, _ int) { grid.Deal(w.bodies, piece) }
	sort := func(_, band, _ int) { grid.Sort(band) }
	pushBatch := func(worker, lo, hi int) { w.path.Push(grid, contacts[worker], lo, hi) }
	move := func(_, lo, hi int) { w.path.Move(grid, w.bodies, lo, hi) }
	if u := w.soft; u != nil {
		grid.Loosen()
		pushBatch = func(worker, lo, hi int) { u.Push(grid, w.bodies, contacts[worker], lo, hi) }
		move = func(_, lo, hi int) { u.Move(grid, w.bodies, lo, hi) }
	}
	push := func(worker, lo, hi int) {
		for ; lo < hi; lo += batch {
			pushBatch(worker, lo, min(lo+batch, hi))
		}
	}
	return func(int64) pool.Dispatch {
		w.pool.RunSpans(grid.Pieces(), 1, count)
		grid.Plan()
		w.pool.RunSpans(grid.Pieces(), 1, deal)
		w.pool.RunSpans(grid.Bands(), 1, sort)
		d := w.spread(push)
		w.spread(move)
		return d
	}
}

// spread runs a job whose result does not depend on how the bodies are split.
// That lets it hand out several chunks at once where there are many.
func (w *World) spread(job pool.Job) pool.Dispatch {
	const spansPerWorker = 16
	n, workers := w.params.Bodies, w.pool.Workers()
	if workers == 1 {
		job(0, 0, n)
		return pool.Dispatch{}
	}
	return w.pool.RunSpans(n, ChunkSize*max(n/(ChunkSize*spansPerWorker*workers), 1), job)
}
