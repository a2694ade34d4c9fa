// Package lockstep is what determinism buys: a fixed step under any frame rate,
// replays of inputs alone, and peers that share a world by sending only inputs,
// with or without rollback.
//
// Its clock and its network are simulated. Nothing here sleeps or opens a socket.
//
// Start with [Accumulator] for a fixed step, [NewReplay] for replays, and [Match] for peers.
package lockstep

import (
	"math"
	"time"
)

// Accumulator turns frames of any length into steps of one length. It counts in
// whole nanoseconds, so no error builds up.
type Accumulator struct {
	Step time.Duration // the length of a tick; it must be positive
	// MostSteps, if positive, caps the steps of one frame and drops the time
	// beyond. A slow machine then runs slowly, instead of falling ever further behind.
	MostSteps int

	owed time.Duration
}

// Advance adds a frame's time, and returns how many steps are now due.
func (a *Accumulator) Advance(frame time.Duration) (steps int) {
	if a.Step <= 0 {
		return 0
	}
	a.owed += min(max(frame, 0), math.MaxInt64-a.owed)
	steps, a.owed = int(min(a.owed/a.Step, math.MaxInt32)), a.owed%a.Step
	if a.MostSteps > 0 {
		return min(steps, a.MostSteps)
	}
	return steps
}

// Alpha says how far the clock is from the last step to the next, from 0 to 1.
func (a *Accumulator) Alpha() float32 { return float32(float64(a.owed) / float64(max(a.Step, 1))) }

// Interpolate returns the value to draw between those of the last two steps. It
// depends on the frame rate, so it must never be written back into the state.
func (a *Accumulator) Interpolate(previous, current float32) float32 {
	return previous + float32((current-previous)*a.Alpha())
}
