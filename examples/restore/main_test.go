package main

import (
	"fmt"

	"github.com/ulplab/ulplab/experiments/simtest"
)

// A test of your own calls simtest.Check(t, sim) instead, and fails.
func Example() {
	sim := simtest.Sim[*turret]{
		New:  func(int) *turret { return new(turret) },
		Step: (*turret).step,
		Hash: simtest.Hash[*turret],
	}
	fmt.Println("plain runs:", simtest.Run(sim))

	sim.Save = simtest.Snapshots((*turret).save, (*turret).restore)
	fmt.Println(simtest.Run(sim))
	// Output:
	// plain runs: <nil>
	// restore: after a rollback from tick 1 to 0, tick 0 differs; the snapshot lacks state, or shares it with the world
}
