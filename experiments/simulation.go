package experiments

import (
	"fmt"
	"math"
	"slices"

	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// MaxTicks is the longest [Simulation]: about 19 days of simulated time.
const MaxTicks = 100_000_000

// Simulation is a run of a built-in model, from tick 0 to Ticks.
type Simulation struct {
	sim.Params
	Ticks int64
	Name  string // what to call the run in a comparison; optional
}

// DefaultSimulation returns 600 ticks of a model at [sim.DefaultParams].
func DefaultSimulation(model sim.Model) Simulation {
	s := Simulation{Params: sim.DefaultParams(), Ticks: 600}
	s.Model = model
	return s
}

// Bind ties the named parameters to the simulation's fields, or with no names
// all of them. Naming one that it lacks is a mistake in the program, and panics.
func (s *Simulation) Bind(names ...string) Params {
	all := Params{
		Choice(&s.Model, "model", "the simulation", sim.Models()...),
		Int(&s.Seed, "seed", "draws the starting state", 1, math.MaxUint32),
		Int(&s.Bodies, "bodies", "the number of bodies", 1, sim.MaxBodies),
		Int(&s.Ticks, "ticks", "the number of steps, of 1/60 s each", 0, MaxTicks),
		Int(&s.Workers, "workers", "goroutines that share a step; 0 chooses", 0, sim.MaxWorkers),
		Choice(&s.Sum, "sum", "how pull adds the positions", sim.Sums()...),
		Choice(&s.Arith, "arith", "what another platform would compute, emulated", fp.Ariths()...),
		Int(&s.ScheduleSeed, "schedule-seed", "draws the orders of the shuffled and kahan sums", 0, math.MaxUint32),
		Int(&s.Inject.ULPs, "inject-ulps", "the error to inject, in ULPs", -sim.MaxInjectULPs, sim.MaxInjectULPs),
		Int(&s.Inject.Body, "inject-body", "the body that gets the error", 0, sim.MaxBodies-1),
		Choice(&s.Inject.Field, "inject-field", "the field that gets the error", sim.Fields()...),
		Int(&s.Inject.Tick, "inject-tick", "the first tick that holds the error", 0, MaxTicks),
		Bool(&s.Portable, "portable", "use no assembly; the results are the same"),
	}
	if len(names) == 0 {
		return all
	}
	picked := make(Params, len(names))
	for i, name := range names {
		at := slices.IndexFunc(all, func(p Param) bool { return p.Name == name })
		if at < 0 {
			panic(fmt.Sprintf("experiments: a Simulation has no parameter %q", name))
		}
		picked[i] = all[at]
	}
	return picked
}

// Validate returns a [*sim.ParamError] for a parameter that is out of range.
func (s Simulation) Validate() error {
	if err := s.Params.Validate(); err != nil {
		return err
	}
	if err := s.Bind("ticks").validate(); err != nil || s.Inject.ULPs == 0 {
		return err
	}
	// An error after the last tick would leave a run that only seems to absorb it.
	return Params{Int(&s.Inject.Tick, "inject-tick", "", 0, s.Ticks)}.validate()
}
