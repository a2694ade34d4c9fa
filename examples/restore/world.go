// Package restore is a turret whose snapshot forgets its cooldown. Every plain run
// agrees, so only a restore shows the fault.
package restore

// World is the turret and what it has hit.
type World struct {
	Tick, Hits int
	cooldown   int
}

// Step fires whenever the turret is ready.
func (w *World) Step() {
	w.Tick++
	if w.cooldown--; w.cooldown <= 0 {
		w.Hits, w.cooldown = w.Hits+1, 30
	}
}

// Save returns a snapshot.
func (w *World) Save() [2]int { return [2]int{w.Tick, w.Hits} }

// Restore goes back to a snapshot.
func (w *World) Restore(s [2]int) { w.Tick, w.Hits = s[0], s[1] }
