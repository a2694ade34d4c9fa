//go:build !linux || !(amd64 || arm64)

package tracer

import "errors"

// Attach returns false: this system has no tracing.
func Attach(thread int, o Observer) bool { return false }

// Filter returns an error.
func Filter() error { return errors.ErrUnsupported }
