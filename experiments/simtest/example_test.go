package simtest_test

import (
	"fmt"

	"github.com/ulplab/ulplab/experiments/simtest"
)

// The snapshot forgets the cooldown, so a rollback would desync. In a test, call simtest.Check(t, s).
func ExampleRun() {
	type turret struct{ Hits, Cooldown int }
	s := simtest.Sim[*turret]{
		New: func(workers int) *turret { return new(turret) },
		Step: func(t *turret) {
			t.Cooldown--
			if t.Cooldown <= 0 {
				t.Hits, t.Cooldown = t.Hits+1, 30
			}
		},
		Hash: func(t *turret) uint64 { return simtest.Hash(t.Hits) },
		Save: simtest.Snapshots(func(t *turret) int { return t.Hits }, func(t *turret, hits int) { t.Hits = hits }),
	}
	fmt.Println(simtest.Run(s))
	// Output: restore: after a rollback from tick 1 to 0, tick 1 differs; the snapshot lacks state, or shares it with the world
}
