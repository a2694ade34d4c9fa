package subject

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/sim"
)

// Models returns a subject whose parameter model picks one of the models. Its other parameters are
// those of [experiments.Simulation.Bind], the same after [Prefix], threshold and fields.
func Models(models ...sim.Definition) Subject {
	choice := experiments.ChooseModel(models...)
	return Subject{
		Traits: experiments.Traits{
			About:       experiments.About{NamedBy: "model"},
			Fingerprint: func() (string, error) { return fingerprint(choice, models) },
		},
		New: func() Setup {
			m := &modelSetup{a: choice, threshold: analysis.DefaultThreshold}
			m.b = m.a.Variant(Prefix)
			return m
		},
	}
}

type modelSetup struct {
	a, b      experiments.ModelChoice
	threshold float64
	fields    string
}

func (m *modelSetup) Bind() experiments.Params {
	threshold := experiments.Float(&m.threshold, "threshold", "the distance beyond which a difference is visible", math.SmallestNonzeroFloat64, math.MaxFloat64)
	fields := experiments.Text(&m.fields, "fields", "the columns whose distance is measured, joined by +; by default the positions if they move and differ, or else the other floats")
	threshold.Takes, threshold.OnlyMeasures, fields.OnlyMeasures = "a positive number", true, true
	return slices.Concat(m.a.Bind(), experiments.Params{threshold, fields}, m.b.Bind())
}

func (m *modelSetup) Comparing() analysis.Options {
	isSeparator := func(r rune) bool { return strings.ContainsRune("+, ", r) }
	return analysis.Options{Threshold: m.threshold, Fields: strings.FieldsFunc(m.fields, isSeparator)}
}

// sides returns the simulations of A and B.
func (m *modelSetup) sides() (sides [2]experiments.Simulation, err error) {
	for side, choice := range []*experiments.ModelChoice{&m.a, &m.b} {
		s, err := choice.Simulation()
		if err != nil {
			return sides, err
		}
		// Left to choose, A might take the very workers that B is given to differ from it.
		if s.Workers == 0 && !s.Sum.Scheduled() {
			s.Workers = 1
		}
		sides[side] = s
	}
	return sides, nil
}

func (m *modelSetup) Validate() error {
	sides, err := m.sides()
	if err != nil {
		return err
	}
	d, _ := sides[A].Model.Describe() // it was just validated
	var known []string
	for _, f := range d.Fields {
		known = append(known, f.Name)
	}
	for _, name := range m.Comparing().Fields {
		if !slices.Contains(known, name) {
			return &sim.ParamError{Name: "fields", Takes: "some of " + strings.Join(known, ", "), Got: name}
		}
	}
	return nil
}

func (m *modelSetup) Needs() experiments.Needs {
	sides, _ := m.sides() // a setup that is not valid is never run
	needs := sides[A].Needs()
	needs.Exclusive = needs.Exclusive || sides[B].Needs().Exclusive
	return needs
}

func (m *modelSetup) Open(_ context.Context, lab *experiments.Lab, use func(Session) error) error {
	sides, err := m.sides()
	if err != nil {
		return err
	}
	return use(&modelSession{sides: sides, nudges: m.b.Nudges(), lab: lab})
}

type modelSession struct {
	sides    [2]experiments.Simulation
	nudges   data.Params
	lab      *experiments.Lab
	recorded []Run
}

// Read starts the runs side by side. Reading their streams takes the steps.
func (m *modelSession) Read(ctx context.Context, runs []Run, use func(Runs) error) error {
	var started modelRuns
	for i, run := range runs {
		s, keep := m.sides[run.Side], experiments.Keep{}
		s.Name, s.Arith = run.Trace(0), cmp.Or(run.Arith, s.Arith)
		if !slices.Contains(m.recorded, run) {
			keep, m.recorded = m.lab.Keep(s.Name), append(m.recorded, run)
		}
		if i == 0 {
			keep.Progress = func(_ string, done float64) { m.lab.Progress("comparing", done) }
		}
		live, err := s.Start(ctx, keep)
		if err != nil {
			return err
		}
		defer live.Close()
		started = append(started, &modelRun{Live: live, Simulation: s, earlier: started})
		if run.Side == B {
			started[i].nudges = m.nudges
		}
	}
	return use(started)
}

// fingerprint hashes the state that each model reaches at its defaults. That tells apart most
// models which one program makes from different values, or starts from a file that has
// changed. It misses a value that acts only with other settings, or after mostTicks.
func fingerprint(choice experiments.ModelChoice, models []sim.Definition) (string, error) {
	const mostTicks = 2000
	hash := sha256.New()
	err := choice.Validate()
	if err != nil {
		return "", err
	}
	for _, model := range models {
		s := experiments.DefaultSimulation(model)
		s.Ticks = min(s.Ticks, mostTicks)
		run, err := s.Record(context.Background(), experiments.Keep{})
		if err != nil {
			fmt.Fprintln(hash, err) // other settings may work, and each job reports its own error
			continue
		}
		fmt.Fprintln(hash, run.StateHash(), run.Info().TickSeconds)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
