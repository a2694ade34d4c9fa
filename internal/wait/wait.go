// Package wait sleeps in a way that Ctrl-C can end.
package wait

import (
	"context"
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
