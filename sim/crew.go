package sim

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ulplab/ulplab/sim/fp"
	"github.com/ulplab/ulplab/sim/internal/pool"
)

// crew runs a model's code on the pool: each piece under the run's control register,
// and with its panic carried back to the caller.
type crew struct {
	pool    *pool.Pool
	control fp.Control  // the zero value leaves the register alone
	inFor   bool        // a For is running, on one worker or on several
	claimed atomic.Bool // work is being shared, so more cannot be

	job     pool.Job // the one being shared
	guarded pool.Job // runChunk, made once so that sharing allocates nothing

	mu       sync.Mutex
	failure  *PanicError // of the lowest chunk that panicked
	failedAt int
	locate   func(*PanicError) error
	stuck    *time.Timer // runs from the first panic until the other workers have finished

	split bool // some work had more than one chunk for more than one worker
	// loops and sums say how this step's work was really shared.
	loops, sums pool.Dispatch
}

func (c *crew) start(workers int, locate func(*PanicError) error) {
	c.pool, c.guarded, c.locate = pool.New(workers), c.runChunk, locate
}

// claim reports whether the caller may share work, in which case it must release.
func (c *crew) claim() bool { return c.claimed.CompareAndSwap(false, true) }
func (c *crew) release()    { c.claimed.Store(false) }

var errNestedFor = errors.New("Env.For cannot be called inside For, or from two goroutines at once; use a plain loop there")

// alone reports whether n items, in chunks of span, leave nothing to share.
func (c *crew) alone(n, span int) bool { return n <= span || c.pool.Workers() == 1 }

// share runs job over chunks of span items, and panics if any of them did. The caller
// holds the claim, and is not alone.
func (c *crew) share(n, span int, job pool.Job) pool.Dispatch {
	c.job, c.failure, c.split = job, nil, true
	d := c.pool.RunSpans(n, span, c.guarded)
	if c.failure != nil {
		c.stuck.Stop()
		panic(c.failure)
	}
	return d
}

func (c *crew) runChunk(worker, lo, hi int) {
	failure := c.run(func() { c.job(worker, lo, hi) })
	if failure == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.stuck = warnIfStuck(c.locate(failure))
	}
	if c.failure == nil || lo < c.failedAt {
		c.failure, c.failedAt = failure, lo
	}
}

// warnIfStuck prints a panic that cannot be returned. If its chunk held a lock of the
// model's own, the other workers wait for that for ever, and so does the step.
func warnIfStuck(failure error) *time.Timer {
	const patience = 3 * time.Second
	return time.AfterFunc(patience, func() {
		fmt.Fprintf(os.Stderr, "%v\nThe other workers have not finished since. If they wait for a lock that was held there, unlock it with defer.\n", failure)
	})
}

// run calls f on this goroutine, under the run's control register.
func (c *crew) run(f func()) (failure *PanicError) {
	defer catch(&failure)
	if c.control == (fp.Control{}) {
		f()
	} else {
		fp.WithControl(c.control, f) // the register was found when the run began
	}
	return nil
}

// either returns how two pieces of work were shared, taken together.
func either(a, b pool.Dispatch) pool.Dispatch {
	return pool.Dispatch{Shared: a.Shared || b.Shared, OutOfOrder: a.OutOfOrder || b.OutOfOrder}
}

// spanFor returns the chunk size for work whose result does not depend on how it is
// split. Where there are many items, a worker takes several chunks at once.
func spanFor(n, workers int) int {
	const spansPerWorker = 16
	if workers == 1 {
		return max(n, 1)
	}
	return ChunkSize * max(n/(ChunkSize*spansPerWorker*workers), 1)
}
