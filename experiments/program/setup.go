package program

import (
	"cmp"
	"context"
	"os"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/internal/scratch"
)

// setup is the program with a value for each parameter.
type setup struct {
	*shared
	values []string // A's, by name, and then those that B has of its own
}

func (s *setup) Bind() experiments.Params {
	params := make(experiments.Params, len(s.values))
	for i, name := range s.names {
		ofB := i + len(s.names)
		params[i] = experiments.Placeholder(&s.values[i], name, "fills in {"+name+"}")
		params[ofB] = experiments.Placeholder(&s.values[ofB], subject.Prefix+name, "the same, for B alone")
		params[ofB].Follows = name
	}
	return params
}

func (s *setup) Comparing() analysis.Options { return s.Program.Comparing }

func (s *setup) sides() [2]data.Params { return cmdline.Sides(s.Bind().Values()) }

func (s *setup) Validate() error {
	for _, values := range s.sides() {
		_, errCores := s.layoutOf(values)
		_, errProgram := s.findProgram(s.template.Fill(values)[0])
		if err := cmp.Or(errCores, errProgram); err != nil {
			return err
		}
	}
	return nil
}

// Run makes the runs one after the other, all in the same place, so that a path which they print is no difference.
func (s *setup) Run(ctx context.Context, lab *experiments.Lab, runs []subject.Run, use func(subject.Runs) error) error {
	return s.pool.With(func(l *launch.Launcher, f *launch.Folder) (err error) {
		at := site{Launcher: l, folder: f}
		at.outputs, err = os.MkdirTemp(l.Scratch(), "outputs")
		if err != nil {
			return err
		}
		defer scratch.RemoveAll(at.outputs)
		done, err := s.runAll(ctx, at, lab, runs)
		if err == nil {
			err = done.read(ctx, use)
		}
		if err == nil && lab.Keeps() {
			err = done.keepTraces(ctx, lab)
		}
		return err
	})
}

func (s *setup) runAll(ctx context.Context, at site, lab *experiments.Lab, runs []subject.Run) (*outputs, error) {
	done := &outputs{shared: s.shared}
	var unwatched []string
	for i, run := range runs {
		lab.Progress("running "+run.Name, float64(i)/float64(len(runs)))
		o, err := s.runOnce(ctx, at, run, s.sides()[run.Side])
		if err != nil {
			return nil, err
		}
		done.list = append(done.list, o)
		done.account.Add(at.folder, o.Ending)
		if o.Unseen != "" {
			unwatched = append(unwatched, o.line...)
		}
	}
	declared, err := s.declaredUses(unwatched)
	done.account.Looks = append(done.account.Looks, declared...)
	return done, err
}
