// Command restore is a turret whose snapshot forgets its cooldown. Every plain run
// agrees, so ulplab check passes it. Only its test, which restores, shows the fault.
package main

import "fmt"

type turret struct{ tick, hits, cooldown int }

func (t *turret) step() {
	t.tick++
	if t.cooldown--; t.cooldown <= 0 {
		t.hits, t.cooldown = t.hits+1, 30
	}
}

func (t *turret) save() [2]int { return [2]int{t.tick, t.hits} }

func (t *turret) restore(s [2]int) { t.tick, t.hits = s[0], s[1] }

func main() {
	for t := new(turret); t.tick <= 200; t.step() {
		fmt.Printf("tick %d unit 0 hits=%d cooldown=%d\n", t.tick, t.hits, t.cooldown)
	}
}
