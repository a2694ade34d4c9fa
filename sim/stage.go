package sim

import (
	"sync/atomic"

	"github.com/ulplab/ulplab/sim/fp"
)

// stage is what a [Runner] shares with its model's [Env], whatever the width.
type stage struct {
	settings  Settings // complete
	dt        float64
	tick      int64    // the one being computed
	emulation *fp.Unit // nil, unless it stands in for the control register
	crew      crew
	random    randomness
	usage     usage
}

// usage records what the model asked of its environment, and so which settings had
// something to act on. Any worker may write to it.
type usage struct {
	seed, portable flag
	steps          stepUsage
}

// stepUsage is the part that Init does not count towards.
type stepUsage struct {
	arith     flag // an operation was computed as fma, wide or wide-dot
	summed    flag
	longSum   flag // of three terms or more; fewer have one order only
	chunkSum  flag // of more than one chunk
	sharedSum flag // of more than one chunk, and not inside For
	reordered flag // a drawn order was not the plain one
}

// flag can be raised in an inner loop: after the first time, that is only a load.
type flag struct{ set atomic.Bool }

func (f *flag) raise() {
	if !f.set.Load() {
		f.set.Store(true)
	}
}

func (f *flag) raised() bool { return f.set.Load() }
