//go:build !purego

package lanes

import "golang.org/x/sys/cpu"

var (
	hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT
	hasFMA  = cpu.X86.HasFMA
)

// Unless it says otherwise, each takes a positive multiple of Width bodies.

//go:noescape
func bounceAVX2(b *Bodies, lo, hi int)

//go:noescape
func pullAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)

// pullAheadAVX2 takes more than lag bodies, and sums three quarters of those that are more.
//
//go:noescape
func pullAheadAVX2(b *Bodies, a *Ahead, n int, cx, cy, cz float32)

// resumeAVX2 adds a third as many bodies again to the sum that was taken ahead, and
// reports whether that sum's own bodies are as they were.
//
//go:noescape
func resumeAVX2(b *Bodies, a *Ahead, summed int, sum *Vec) (unchanged bool)

//go:noescape
func driftAVX2(p, v []float32)

//go:noescape
func checksumAVX2(b *Bodies, lo, hi int, low, high *uint32) uint64

//go:noescape
func locateAVX2(grid *Grid, b *Bodies, lo, hi int)

// searchAVX2 takes any positive number of bodies.
//
//go:noescape
func searchAVX2(grid *Grid, c *Contacts, lo, hi int) int

// These compute in other arithmetics, and need FMA.

//go:noescape
func bounceFusedAVX2(b *Bodies, lo, hi int)

//go:noescape
func bounceWideAVX2(b *Bodies, lo, hi int)

//go:noescape
func pullFusedAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)

//go:noescape
func pullWideAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)

//go:noescape
func pullWideDotAVX2(b *Bodies, lo, hi int, cx, cy, cz float32)

//go:noescape
func driftFusedAVX2(p, v []float32)

//go:noescape
func driftWideAVX2(p, v []float32)

// pushFusedAVX2 adds the force of each of n candidates that is a contact. It takes any positive number.
//
//go:noescape
func pushFusedAVX2(grid *Grid, c *Contacts, n int)

// kickFusedAVX2 changes the velocities by the accelerations that Push left.
//
//go:noescape
func kickFusedAVX2(grid *Grid, b *Bodies, lo, hi int)
