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
