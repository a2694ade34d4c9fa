package sim

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/internal/words"
	"github.com/ulplab/ulplab/sim/fp"
)

// DefaultSeed is the seed of a run that is given none.
const DefaultSeed = 0xC0FFEE

// Settings says how a model is run. The zero value is ready for use.
type Settings struct {
	Seed   uint32 // 0 means DefaultSeed
	Bodies int    // the number of rows, whatever the model calls them; 0 means its default
	// Workers is the number of goroutines that share a step. With 0, the sums Arrival
	// and Race get every core, and other work as many as the model asks for.
	Workers      int
	Sum          Sum       // "" means Ordered
	Arith        fp.Arith  // of the steps; "" means Strict
	ScheduleSeed uint32    // draws the orders of Shuffled and Kahan
	Inject       Injection // its Field "" means the first float column
	Portable     bool      // asks a model that has assembly to use none
	// Params gives values to the model's own parameters. The last of a name counts.
	Params data.Params
}

// DefaultSettings returns the settings that commands and experiments start from.
func (d Description) DefaultSettings() Settings { return d.complete(Settings{ScheduleSeed: 1}) }

// complete replaces the zero values that stand for defaults.
func (d Description) complete(s Settings) Settings {
	s.Seed = cmp.Or(s.Seed, DefaultSeed)
	s.Bodies = cmp.Or(s.Bodies, d.Entities)
	s.Sum = cmp.Or(s.Sum, Ordered)
	s.Arith = cmp.Or(s.Arith, fp.Strict)
	firstFloat := slices.IndexFunc(d.Fields, func(f data.Field) bool { return f.Type.IsFloat() })
	if s.Inject.Field == "" && len(d.Fields) > 0 {
		s.Inject.Field = Field(d.Fields[max(firstFloat, 0)].Name)
	}
	return s
}

// Columns lists the names of the model's columns.
func (d Description) Columns() []Field {
	names := make([]Field, len(d.Fields))
	for i, f := range d.Fields {
		names[i] = Field(f.Name)
	}
	return names
}

// Validate says why the model cannot run with the given settings. For a value that
// is out of range, the error is a [*ParamError].
func (d Description) Validate(s Settings) error {
	s = d.complete(s)
	return cmp.Or(
		d.validateSize(s.Bodies),
		within("workers", int64(s.Workers), 0, MaxWorkers),
		oneOf("sum", s.Sum, Sums()),
		oneOf("arith", s.Arith, fp.Ariths()),
		d.validateControl(s.Arith),
		d.validateInjection(s.Inject, cmp.Or(s.Bodies, MaxBodies)),
		d.validateParams(s.Params))
}

func (d Description) validateSize(entities int) error {
	switch {
	case d.Entities > 0:
		return within(d.SizeName(), int64(entities), 1, int64(d.MaxEntities))
	case entities != 0:
		return fmt.Errorf("%s makes its own columns, so a run cannot set their length", d.Name)
	}
	return nil
}

func (d Description) validateControl(a fp.Arith) error {
	_, needsRegister := a.Control()
	_, err := fp.ReadControl()
	if needsRegister && err != nil && !d.emulates {
		return fmt.Errorf("%s cannot run with arith=%s here: %w", d.Name, a, err)
	}
	return nil
}

func (d Description) validateInjection(in Injection, entities int) error {
	if in.ULPs == 0 {
		return nil
	}
	return cmp.Or(
		within("inject-ulps", int64(in.ULPs), -MaxInjectULPs, MaxInjectULPs),
		within("inject-body", int64(in.Body), 0, int64(entities)-1),
		oneOf("inject-field", in.Field, d.Columns()),
		within("inject-tick", in.Tick, 0, math.MaxInt64))
}

func (d Description) validateParams(given data.Params) error {
	for _, setting := range given {
		p := d.parameter(setting.Name)
		if p == nil {
			return fmt.Errorf("%s has no parameter %q; it has %s", d.Name, setting.Name, d.parameterNames())
		}
		_, err := p.Parse(setting.Value)
		if err != nil {
			return err
		}
	}
	return nil
}

func (d Description) parameterNames() string {
	var names []string
	for _, p := range d.Params {
		names = append(names, p.Name)
	}
	return cmp.Or(words.List(names), "none of its own")
}

// Value returns the value that a run gives one of the model's parameters.
func (s Settings) Value(p Parameter) string {
	for _, given := range slices.Backward(s.Params) {
		if given.Name == p.Name {
			return given.Value
		}
	}
	return p.Default
}

// Workers returns the number of workers that a run with the given settings gets. By
// default a second one is used only where a step takes far longer than handing it over.
func (d Description) Workers(s Settings) int {
	cores := min(runtime.GOMAXPROCS(0), MaxWorkers)
	switch {
	case s.Workers > 0:
		return s.Workers
	case s.Sum.Scheduled() && !d.takesNoSum:
		return max(cores, 2)
	case d.entitiesPerWorker == 0:
		return 1
	}
	return max(min(cores, d.complete(s).Bodies/d.entitiesPerWorker), 1)
}

// usesRegister reports whether the run's arithmetic is a setting of the real control
// register. A model that can emulate it does so where it is asked to be portable,
// and for arm64's ftz, which is not quite x86's.
func (d Description) usesRegister(s Settings) bool {
	_, settable := s.Arith.Control()
	_, err := fp.ReadControl()
	prefersEmulation := s.Portable || s.Arith == fp.FTZ && runtime.GOARCH != "amd64"
	return settable && err == nil && !(d.emulates && prefersEmulation)
}
