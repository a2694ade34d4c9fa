package experiments

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim"
	"github.com/ulplab/ulplab/sim/fp"
)

// MaxTicks is the longest run: at 60 ticks a second, about 19 days of simulated time.
const MaxTicks = 100_000_000

// Simulation is a run of any model, from tick 0 to Ticks. Start from [DefaultSimulation] or [NewSimulation].
type Simulation struct {
	Model sim.Definition
	sim.Settings
	Ticks int64
	Name  string // what to call the run in a comparison; optional
}

var errNoModel = errors.New("there is no model to run")

// DefaultSimulation returns a run of a model at its defaults.
func DefaultSimulation(model sim.Definition) Simulation {
	s := Simulation{Model: model}
	d, _ := s.describe() // Validate reports what is wrong with the model
	s.Settings, s.Ticks = d.DefaultSettings(), d.Ticks
	return s
}

// NewSimulation returns a run of a model, with settings of the form name=value over its
// defaults. The names are those of [Simulation.Bind].
func NewSimulation(model sim.Definition, settings ...string) (Simulation, error) {
	s := DefaultSimulation(model)
	d, err := s.describe()
	if err == nil {
		err = s.bind(d).Set(settings...)
	}
	if err != nil {
		return s, err
	}
	return s, s.validate(d)
}

// Record runs a model to its end, with settings as for [NewSimulation], and keeps its trace
// in the folder dir. With "" it keeps nothing. It returns the run closed.
func Record(ctx context.Context, model sim.Definition, dir string, settings ...string) (*Live, error) {
	s, err := NewSimulation(model, settings...)
	if err != nil {
		return nil, err
	}
	return s.Record(ctx, Keep{Dir: dir})
}

func (s Simulation) describe() (sim.Description, error) {
	if s.Model == nil {
		return sim.Description{}, errNoModel
	}
	return s.Model.Describe()
}

// Bind ties names to the simulation's fields: seed, the number of rows (such as bodies), ticks,
// workers, sum, arith, schedule-seed, inject-ulps, inject-body, inject-field, inject-tick
// and portable, and then the model's own parameters.
func (s *Simulation) Bind() Params {
	d, _ := s.describe() // Validate reports what is wrong with the model
	return s.bind(d)
}

func (s *Simulation) bind(d sim.Description) Params {
	params := Params{Int(&s.Seed, "seed", "draws the starting state", 1, math.MaxUint32)}
	if d.SizeName() != "" {
		params = append(params, Int(&s.Bodies, d.SizeName(), "the number of "+words.Plural(d.Noun), 1, int64(d.MaxEntities)))
	}
	params = append(params,
		Int(&s.Ticks, "ticks", "the number of steps", 0, MaxTicks),
		Int(&s.Workers, "workers", "goroutines that share a step; 0 chooses", 0, sim.MaxWorkers),
		Choice(&s.Sum, "sum", "how the model's sums are added", sim.Sums()...),
		Choice(&s.Arith, "arith", "what another platform would compute", fp.Ariths()...),
		Int(&s.ScheduleSeed, "schedule-seed", "draws the orders of the shuffled and kahan sums", 0, math.MaxUint32),
		Int(&s.Inject.ULPs, "inject-ulps", "the error to inject, in ULPs", -sim.MaxInjectULPs, sim.MaxInjectULPs),
		Int(&s.Inject.Body, "inject-body", "the row that gets the error, from 0", 0, sim.MaxBodies-1),
		Choice(&s.Inject.Field, "inject-field", "the field that gets the error", d.Columns()...),
		Int(&s.Inject.Tick, "inject-tick", "the first tick that holds the error", 0, MaxTicks),
		Bool(&s.Portable, "portable", "use no assembly; the results are the same"))
	for _, p := range d.Params {
		params = append(params, s.ownParam(p))
	}
	return params
}

// ownParam binds one of the model's own parameters.
func (s *Simulation) ownParam(own sim.Parameter) Param {
	p := Param{Name: own.Name, Help: own.Help, Takes: own.Takes(), kind: own.Type()}
	p.get = func() string { return s.Value(own) }
	p.spell = func(text string) (string, bool) {
		value, err := own.Parse(text)
		return value, err == nil
	}
	p.parse = func(text string) bool {
		value, ok := p.spell(text)
		if ok {
			s.Params = with(s.Params, own.Name, value)
		}
		return ok
	}
	return p
}

// with returns a copy of params in which a name has a value. The original may be shared.
func with(params data.Params, name, value string) data.Params {
	others := slices.DeleteFunc(slices.Clone(params), func(p data.Param) bool { return p.Name == name })
	return append(others, data.Param{Name: name, Value: value})
}

// Validate says why the run cannot start. For a value that is out of range, the error
// is a [*sim.ParamError].
func (s Simulation) Validate() error {
	d, err := s.describe()
	if err != nil {
		return err
	}
	return s.validate(d)
}

func (s Simulation) validate(d sim.Description) error {
	return cmp.Or(d.Validate(s.Settings), s.validateTicks())
}

func (s Simulation) validateTicks() error {
	limits := Params{Int(&s.Ticks, "ticks", "", 0, MaxTicks)}
	if s.Inject.ULPs != 0 {
		// An error after the last tick would leave a run that only seems to absorb it.
		limits = append(limits, Int(&s.Inject.Tick, "inject-tick", "", 0, s.Ticks))
	}
	return limits.validate()
}

// Needs implements [Planner].
func (s Simulation) Needs() Needs {
	d, _ := s.describe() // starting the run reports what is wrong with the model
	return Needs{Ticks: s.Ticks, Rows: s.Bodies, Exclusive: s.Sum.Scheduled() || d.Workers(s.Settings) > 1}
}

// Record runs the model to its end, and returns the run closed.
func (s Simulation) Record(ctx context.Context, keep Keep) (*Live, error) {
	l, err := s.Start(ctx, keep)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	for _, err := range data.Frames(l) {
		if err != nil {
			return nil, err
		}
	}
	return l, nil
}
