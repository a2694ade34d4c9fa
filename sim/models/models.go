// Package models has three chaotic float64 models. Each is one short file that uses
// only the exported names of package sim, so each is also an example to copy.
//
// Every product that feeds a sum goes through the environment, or is written
// float64(a*b), so the models give the same bits on every platform.
//
// Start with [Lorenz], and give it to twin.Run or sim.Start.
package models

import "github.com/ulplab/ulplab/sim"

// All lists every built-in model: the three float32 ones of package sim, then these.
func All() []sim.Definition {
	return []sim.Definition{sim.Bounce, sim.Pull, sim.Collide, Lorenz(), Logistic(), NBody()}
}
