// Package pool shares a step among goroutines, so that they really overlap.
package pool

import (
	"runtime"
	"sync/atomic"
	"time"
)

// ChunkSize is the number of items that a worker takes at a time.
const ChunkSize = 128

// A step of a few thousand bodies is over in microseconds, sooner than a parked
// goroutine wakes. In a plain pool the caller would do nearly all the work
// alone. So a helper that runs out of work looks for more for a moment before
// it parks, and Run waits to hear from a helper before it offers work. The
// system can take milliseconds to move a helper to a core of its own; on a busy
// machine it never does, so the waiting is rationed.
const (
	linger       = 100 * time.Microsecond
	mostPatience = 20 * time.Millisecond
	patienceStep = 30 * time.Microsecond // earned with each Run
	// polls is how often an atomic is read between looks at the clock.
	polls = 2000
)

// Job does the work for items lo to hi-1. No two calls with the same worker
// number run at once.
type Job func(worker, lo, hi int)

// Dispatch says how one [Pool.Run] was really shared.
type Dispatch struct {
	Shared     bool // more than one worker took chunks
	OutOfOrder bool // a chunk finished before an earlier one
}

// Pool hands chunks to goroutines, first come first served. There may be more
// workers than cores. The goroutine that calls Run is worker 0.
type Pool struct {
	workers  int
	spare    int32         // helpers that can have a core to themselves
	patience time.Duration // how long Run may still wait for a helper
	wake     chan struct{}
	done     chan struct{}

	// Run sets these before it stores unclaimed. A helper reads them only
	// while it holds a chunk, and Run does not return until no helper does.
	job             Job
	n, span, chunks int
	round           uint64   // counts the calls of Run
	lastRound       []uint64 // by worker: the last round in which it took a chunk

	takers     atomic.Int32
	unclaimed  atomic.Int32
	finished   atomic.Int32
	lingering  atomic.Int32
	called     atomic.Bool // set by Run, cleared by a helper that is running
	outOfOrder atomic.Bool
}

// New starts a pool of the given number of workers, or of one if that is
// less. Close it to end them.
func New(workers int) *Pool {
	workers = max(workers, 1)
	p := &Pool{
		workers: workers,
		spare:   int32(min(workers, runtime.GOMAXPROCS(0), runtime.NumCPU()) - 1),
		wake:    make(chan struct{}, workers-1),
		done:    make(chan struct{}, 1),

		patience:  mostPatience,
		lastRound: make([]uint64, workers),
	}
	for worker := 1; worker < workers; worker++ {
		go p.help(worker, p.wake)
	}
	return p
}

// Workers returns the number of workers.
func (p *Pool) Workers() int { return p.workers }

// Run calls job once for each chunk of [ChunkSize] items in [0, n), and returns
// when all are done. Calls to Run must not overlap.
func (p *Pool) Run(n int, job Job) Dispatch { return p.RunSpans(n, ChunkSize, job) }

// RunSpans is Run with chunks of span items.
func (p *Pool) RunSpans(n, span int, job Job) Dispatch {
	chunks := ChunksIn(n, span)
	if p.workers == 1 || p.wake == nil || chunks <= 1 {
		for lo := 0; lo < n; lo += span {
			job(0, lo, min(lo+span, n))
		}
		return Dispatch{}
	}
	p.job, p.n, p.span, p.chunks = job, n, span, chunks
	p.round++
	p.finished.Store(0)
	p.gather()
	p.unclaimed.Store(int32(chunks))
	p.wakeHelpers(min(p.workers, chunks) - 1)
	p.work(0)
	await(linger, func() bool { return len(p.done) > 0 })
	<-p.done
	return Dispatch{Shared: p.takers.Swap(0) > 1, OutOfOrder: p.outOfOrder.Swap(false)}
}

// wakeHelpers sees to it that n helpers will look for work after this call. One
// that is lingering needs no wake-up, since it looks once more before it parks.
func (p *Pool) wakeHelpers(n int) {
	for range n - int(p.lingering.Load()) - len(p.wake) {
		p.wake <- struct{}{}
	}
}

// gather wakes a helper and waits, without yielding, until it answers. Only
// a helper on another core can do that.
func (p *Pool) gather() {
	if p.spare == 0 {
		return
	}
	p.wakeHelpers(1)
	p.patience = min(p.patience+patienceStep, mostPatience)
	p.called.Store(true)
	answered := func() bool { return !p.called.Load() }
	if poll(answered) {
		return
	}
	start := time.Now()
	for !poll(answered) && time.Since(start) < p.patience {
		p.wakeHelpers(1)
	}
	p.patience = max(p.patience-time.Since(start), 0)
}

// work takes chunks until none is left.
func (p *Pool) work(worker int) {
	for p.unclaimed.Load() > 0 {
		left := int(p.unclaimed.Add(-1))
		if left < 0 {
			break
		}
		if p.lastRound[worker] != p.round {
			p.lastRound[worker] = p.round
			p.takers.Add(1)
		}
		chunks := p.chunks
		chunk := chunks - 1 - left
		p.job(worker, chunk*p.span, min((chunk+1)*p.span, p.n))
		if int(p.finished.Load()) != chunk {
			p.outOfOrder.Store(true)
		}
		if int(p.finished.Add(1)) == chunks {
			p.done <- struct{}{}
		}
	}
}

func (p *Pool) help(worker int, wake <-chan struct{}) {
	for range wake {
		p.work(worker)
		if p.lingering.Add(1) <= p.spare {
			for await(linger, p.wanted) {
				p.work(worker)
			}
		}
		p.lingering.Add(-1)
		p.work(worker)
	}
}

// wanted answers Run's call, and reports whether a helper should stay.
func (p *Pool) wanted() bool {
	return p.unclaimed.Load() > 0 || p.called.Load() && p.called.Swap(false)
}

// Close ends the workers. After it, Run does all the work itself.
func (p *Pool) Close() {
	if p.wake != nil {
		close(p.wake)
		p.wake = nil
	}
}

// await spins until ready is true or the time is up, and reports which.
func await(limit time.Duration, ready func() bool) bool {
	var start time.Time
	for !poll(ready) {
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > limit {
			return false
		}
		runtime.Gosched()
	}
	return true
}

func poll(ready func() bool) bool {
	for range polls {
		if ready() {
			return true
		}
	}
	return false
}

// ChunksIn returns how many chunks of span items n items make.
func ChunksIn(n, span int) int { return (n + span - 1) / span }
