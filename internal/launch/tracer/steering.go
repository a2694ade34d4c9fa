package tracer

import "sync/atomic"

// Mode is a setting of x86-64's control register for SSE and AVX, the MXCSR. The x87's control word is left
// alone, so glibc still reads and prints numbers as it always does.
type Mode uint32

// The modes.
const (
	RoundDown   Mode = 0x2000
	RoundUp     Mode = 0x4000
	RoundZero   Mode = 0x6000
	FlushToZero Mode = 0x8040 // both subnormal inputs and results
)

// mask returns the bits that the mode decides.
func (m Mode) mask() uint32 {
	if m == FlushToZero {
		return uint32(m)
	}
	return uint32(RoundZero)
}

// Steering puts every thread of one run into a mode.
type Steering struct {
	Mode Mode
	// Begins, if set, holds the mode back. It is told of each write, by the name that /proc gives the
	// file, until it returns true. The run stops at every system call until then.
	Begins func(file string, bytes int64) bool

	begun, undone atomic.Bool
	threads       map[int]*threadState // the tracer's own
}

type threadState struct {
	hasMode bool
	inCall  bool // of the system, from which it will stop again as it returns
}

// Undone reports whether a thread was seen to have left the mode again.
func (s *Steering) Undone() bool { return s.undone.Load() }

func (s *Steering) isWaiting() bool { return s.Begins != nil && !s.begun.Load() }
