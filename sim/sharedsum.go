package sim

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ulplab/ulplab/sim/internal/pool"
	"github.com/ulplab/ulplab/sim/sum"
)

// sharedSum is a sum that the workers take together, by Arrival, Race, Tree or Exact.
// It keeps its memory from one sum to the next.
type sharedSum[F Float] struct {
	adder *adder[F]
	terms terms[F]
	job   pool.Job // addChunk, made once

	// Arrival
	mu    sync.Mutex
	total totals[F]
	next  int // the term that would come next in order
	// Race
	racing  [3]atomic.Uint64 // the bits of a float64
	running atomic.Int32
	// Arrival and Race
	outOfOrder atomic.Bool

	subtrees [3][]F            // Tree, by chunk
	parts    [][3]sum.Exact[F] // Exact, by worker
}

func (s *sharedSum[F]) start(a *adder[F]) { s.adder, s.job = a, s.addChunk }

func (s *sharedSum[F]) add(t *terms[F]) totals[F] {
	crew, method := &s.adder.stage.crew, s.adder.method
	s.terms = *t
	s.begin(crew.pool.Workers())
	span := ChunkSize
	if method == Exact {
		span = spanFor(t.len(), crew.pool.Workers())
	}
	d := crew.share(t.len(), span, s.job)
	if method == Arrival {
		d.OutOfOrder = false // the order at the lock is the one that counts
	}
	d.OutOfOrder = d.OutOfOrder || s.outOfOrder.Load()
	crew.sums = either(crew.sums, d)
	return s.finish()
}

func (s *sharedSum[F]) begin(workers int) {
	s.outOfOrder.Store(false)
	switch s.adder.method {
	case Arrival:
		s.total, s.next = totals[F]{}, 0
	case Race:
		for k := range s.racing {
			s.racing[k].Store(0)
		}
	case Tree:
		chunks := pool.ChunksIn(s.terms.len(), ChunkSize)
		for k := range s.terms.count {
			s.subtrees[k] = slices.Grow(s.subtrees[k][:0], chunks)[:chunks]
		}
	case Exact:
		s.parts = slices.Grow(s.parts[:0], workers)[:workers]
		clear(s.parts)
	}
}

func (s *sharedSum[F]) addChunk(worker, lo, hi int) {
	columns := s.terms.columns[:s.terms.count]
	switch s.adder.method {
	case Arrival:
		s.arrive(lo, hi)
	case Race:
		s.race(lo, hi)
	case Tree:
		for k, xs := range columns {
			s.subtrees[k][lo/ChunkSize] = s.adder.tree(xs[lo:hi])
		}
	case Exact:
		for k, xs := range columns {
			s.parts[worker][k].Add(xs[lo:hi]...)
		}
	}
}

func (s *sharedSum[F]) arrive(lo, hi int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total = s.adder.addRange(s.total, &s.terms, lo, hi)
	if lo != s.next {
		s.outOfOrder.Store(true)
	}
	s.next = hi
}

// race loads, adds and stores with nothing to keep the three together. Each access is
// atomic, so the race detector has nothing to report.
func (s *sharedSum[F]) race(lo, hi int) {
	others := s.running.Add(1) - 1
	if others > 0 {
		s.outOfOrder.Store(true) // two chunks at once mix their terms, whichever finishes first
	}
	for i := lo; i < hi; i++ {
		for k := range s.terms.count {
			total := s.adder.plus(s.raced(k), s.terms.columns[k][i])
			s.racing[k].Store(math.Float64bits(float64(total)))
		}
	}
	s.running.Add(-1)
}

func (s *sharedSum[F]) raced(k int) F { return F(math.Float64frombits(s.racing[k].Load())) }

func (s *sharedSum[F]) finish() (total totals[F]) {
	for k := range s.terms.count {
		switch s.adder.method {
		case Arrival:
			total[k] = s.total[k]
		case Race:
			total[k] = s.raced(k)
		case Tree:
			total[k] = s.adder.tree(s.subtrees[k])
		case Exact:
			all := &s.parts[0][k]
			for worker := 1; worker < len(s.parts); worker++ {
				all.Merge(&s.parts[worker][k])
			}
			total[k] = roundExact(all, s.adder.arith)
		}
	}
	return total
}
