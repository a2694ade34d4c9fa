// Package wait has the ways in which ulplab waits.
package wait

import (
	"context"
	"runtime"
	"time"
)

// For reports false if ctx ends first.
func For(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// NextSecond returns a time by which even a coarse clock shows another second. A
// program that seeds from the time of day repeats itself until then.
func NextSecond() time.Time {
	return time.Now().Truncate(time.Second).Add(time.Second + 20*time.Millisecond)
}

// Receive is <-c, but looks for a moment before it parks. A virtual machine tends
// to wake a thread on the core of its waker, where the two can only take turns.
func Receive[T any](c <-chan T) (T, bool) {
	const linger = 500 * time.Microsecond
	for start := time.Now(); len(c) == 0 && time.Since(start) < linger; {
		runtime.Gosched()
	}
	v, ok := <-c
	return v, ok
}
