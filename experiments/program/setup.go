package program

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/nudge"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/launch/tracer"
	"github.com/ulplab/ulplab/internal/scratch"
	"github.com/ulplab/ulplab/sim/fp"
)

const arithKey = "arith"

// setup is the program with a value for each parameter. What B is not given is "", and is then as in A.
type setup struct {
	*shared
	values [2][]string // by side, and then in the order of the names
	ariths [2]fp.Arith
}

func (s *shared) newSetup() subject.Setup {
	return &setup{shared: s, values: [2][]string{make([]string, len(s.names)), make([]string, len(s.names))}}
}

func (s *setup) Bind() experiments.Params {
	var ofA, ofB experiments.Params
	for i, name := range s.names {
		own := experiments.Placeholder(&s.values[subject.B][i], subject.Prefix+name, "the same, for B alone")
		own.Follows = name
		ofA, ofB = append(ofA, experiments.Placeholder(&s.values[subject.A][i], name, "fills in {"+name+"}")), append(ofB, own)
	}
	if !slices.Contains(s.names, arithKey) {
		a := experiments.Choice(&s.ariths[subject.A], arithKey, "the arithmetic that is set in the processor", ariths...)
		b := experiments.Choice(&s.ariths[subject.B], subject.Prefix+arithKey, "the same, for B alone", ariths...)
		a.Follows, b.Follows = arithKey, arithKey // so they are absent until they are given
		ofA, ofB = append(ofA, a), append(ofB, b)
	}
	return append(ofA, ofB...)
}

func (s *setup) Comparing() analysis.Options { return s.Program.Comparing }

// side is how the runs of A or of B are made.
type side struct {
	values data.Params // of the placeholders
	arith  fp.Arith
	nudges data.Params // that gave some of B's values
}

func (s *setup) sides() (sides [2]side, err error) {
	a, b := &sides[subject.A], &sides[subject.B]
	a.arith = cmp.Or(s.ariths[subject.A], fp.Strict)
	b.arith = cmp.Or(s.ariths[subject.B], a.arith)
	for i, name := range s.names {
		ofA, own := s.values[subject.A][i], s.values[subject.B][i]
		if nudge.Is(own) {
			b.nudges = append(b.nudges, data.Param{Name: name, Value: own})
			own, err = nudge.Apply(own, name, ofA)
		}
		if err != nil {
			return sides, err
		}
		a.values, b.values = append(a.values, data.Param{Name: name, Value: ofA}), append(b.values, data.Param{Name: name, Value: cmp.Or(own, ofA)})
	}
	return sides, nil
}

func (s *setup) Validate() error {
	sides, err := s.sides()
	for i := 0; i < len(sides) && err == nil; i++ {
		_, errCores := s.layoutOf(sides[i].values)
		_, errProgram := s.findProgram(s.template.Fill(sides[i].values)[0])
		err = cmp.Or(errCores, errProgram)
		if sides[i].arith != fp.Strict && !tracer.CanSteer {
			err = launch.ErrNoArithmetic
		}
	}
	return err
}

// Open implements [subject.Setup].
func (s *setup) Open(_ context.Context, lab *experiments.Lab, use func(subject.Session) error) error {
	sides, err := s.sides()
	if err != nil {
		return err
	}
	return s.pool.With(func(l *launch.Launcher, f *launch.Folder) error {
		outputs, err := os.MkdirTemp(l.Scratch(), "outputs")
		if err != nil {
			return err
		}
		defer scratch.RemoveAll(outputs)
		return use(&session{shared: s.shared, sides: sides, lab: lab, site: site{l, f, outputs}})
	})
}
