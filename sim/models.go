package sim

import "github.com/ulplab/ulplab/sim/internal/lanes"

// Each method builds its model's stepper. The closures are made once, here, so
// that a tick allocates nothing.

func (w *World) bounce() stepper {
	move := func(_, lo, hi int) { w.path.Bounce(w.bodies, lo, hi) }
	return func(int64) Dispatch { return w.spread(move) }
}

func (w *World) pull() stepper {
	var centre lanes.Vec
	total := w.adder()
	n := float32(w.params.Bodies)
	move := func(_, lo, hi int) { w.path.Pull(w.bodies, lo, hi, centre) }
	return func(tick int64) Dispatch {
		s, adding := total(tick)
		centre = lanes.Vec{X: s.X / n, Y: s.Y / n, Z: s.Z / n}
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
	locate := func(_, lo, hi int) { w.path.Locate(grid, w.bodies, lo, hi) }
	push := func(worker, lo, hi int) {
		for ; lo < hi; lo += batch {
			w.path.Push(grid, contacts[worker], lo, min(lo+batch, hi))
		}
	}
	move := func(_, lo, hi int) { w.path.Move(grid, w.bodies, lo, hi) }
	return func(int64) Dispatch {
		w.spread(locate)
		grid.Sort(w.bodies)
		d := w.spread(push)
		w.spread(move)
		return d
	}
}

// spread runs a job whose result does not depend on how the bodies are split.
// That lets it hand out several chunks at once where there are many.
func (w *World) spread(job Job) Dispatch {
	const spansPerWorker = 16
	n, workers := w.params.Bodies, w.pool.Workers()
	if workers == 1 {
		job(0, 0, n)
		return Dispatch{}
	}
	return w.pool.run(n, ChunkSize*max(n/(ChunkSize*spansPerWorker*workers), 1), job)
}
