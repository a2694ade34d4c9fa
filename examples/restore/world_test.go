package restore_test

import (
	"fmt"

	"github.com/ulplab/ulplab/examples/restore"
	"github.com/ulplab/ulplab/experiments/simtest"
)

// A test of your own calls simtest.Check(t, sim) instead, and fails.
func Example() {
	sim := simtest.Sim[*restore.World]{
		New:  func(int) *restore.World { return new(restore.World) },
		Step: (*restore.World).Step,
		Hash: simtest.Hash[*restore.World],
	}
	fmt.Println("plain runs:", simtest.Run(sim))

	sim.Save = simtest.Snapshots((*restore.World).Save, (*restore.World).Restore)
	fmt.Println(simtest.Run(sim))
	// Output:
	// plain runs: <nil>
	// restore: with a rollback of a few ticks at every tick up to 0, tick 0 differs from a plain run; the snapshot leaves out state, or shares memory with the world
}
