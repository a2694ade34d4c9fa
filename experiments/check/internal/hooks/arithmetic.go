package hooks

import (
	"math"
	"strconv"
	"sync/atomic"
)

// Pick returns the portable version of a function of package math when pinned, and otherwise
// the platform's own.
func Pick[F any](id int, own, portable F) F {
	if at(id).way == Pinned {
		return portable
	}
	return own
}

// MaxFusedID is the highest id that [Add] and [Sub] take.
const MaxFusedID = math.MaxUint16

// fused has the sites that are flipped. It is an array so that Add and Sub stay cheap enough to be
// inlined: only then does the compiler see that an operand is a product.
var fused = func() (on [MaxFusedID + 1]bool) {
	for key := range flips {
		id, err := strconv.ParseUint(key, 10, 16)
		if err == nil {
			on[id] = true
		}
	}
	return on
}()

// Add rounds its operands when pinned, and otherwise lets the compiler fuse.
func Add[T ~float32 | ~float64](id uint16, x, y T) T {
	if fused[id] {
		return x + y
	}
	return T(x) + T(y)
}

// Sub is to x - y what [Add] is to x + y.
func Sub[T ~float32 | ~float64](id uint16, x, y T) T {
	if fused[id] {
		return x - y
	}
	return T(x) - T(y)
}

// Wide returns x, and reports the site if x does not fit in 32 bits.
func Wide[T ~int | ~uint](id int, x T) T {
	isSigned := ^T(0) < 0
	fits := isSigned && x == T(int32(x)) || !isSigned && x == T(uint32(x))
	if !fits {
		at(id)
	}
	return x
}

var reached atomic.Uint64

// Reach reports a site. In a hot function it looks at the stack only now and then.
func Reach(id int) {
	const always, every = 100_000, 1009
	n := reached.Add(1)
	if n < always || n%every == 0 {
		at(id)
	}
}
