package experiments

import (
	"context"
	"fmt"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/sim"
)

// Simulation is a run of bounce, pull or collide, from tick 0 to Ticks. A [Setup] is
// the same for any model.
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
	all := slices.Concat(Params{
		Choice(&s.Model, "model", "the simulation", sim.Models()...),
		seedParam(&s.Seed),
		Int(&s.Bodies, "bodies", "the number of bodies", 1, sim.MaxBodies),
		Int(&s.Ticks, "ticks", "the number of steps, of 1/60 s each", 0, MaxTicks),
	}, methodParams(&s.Workers, &s.Sum, &s.Arith, &s.ScheduleSeed), injectionParams(&s.Inject, sim.Fields()), Params{portableParam(&s.Portable)})
	if len(names) == 0 {
		return all
	}
	picked := make(Params, len(names))
	for i, name := range names {
		at := all.index(name)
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
	return s.setup().validateTicks()
}

func (s Simulation) setup() Setup {
	return Setup{Model: s.Model, Settings: s.Settings(), Ticks: s.Ticks, Name: s.Name}
}

// Size implements [Sizer].
func (s Simulation) Size() (ticks int64, entities int) { return s.Ticks, s.Bodies }

// Start begins the simulation. Close it when done.
func (s Simulation) Start(ctx context.Context, keep Keep) (*Live, error) {
	err := s.Validate()
	if err != nil {
		return nil, err
	}
	return s.setup().start(ctx, keep, data.Info{Name: s.Name, Params: s.Bind().Values()})
}

// Record runs the simulation to its end, and returns it closed.
func (s Simulation) Record(ctx context.Context, keep Keep) (*Live, error) {
	return toEnd(s.Start(ctx, keep))
}

// Compare runs simulations side by side and compares them, recording nothing.
func Compare(ctx context.Context, o analysis.Options, runs ...Simulation) (*analysis.Comparison, error) {
	streams := make([]data.Stream, len(runs))
	for i, s := range runs {
		live, err := s.Start(ctx, Keep{})
		if err != nil {
			return nil, err
		}
		defer live.Close()
		streams[i] = live
	}
	return analysis.Compare(ctx, o, streams...)
}
