//go:build !linux || !amd64

package tracer

// CanSteer says whether a [Steering] has any effect on this system.
const CanSteer = false
