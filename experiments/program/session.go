package program

import (
	"context"
	"slices"

	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/internal/launch"
	"github.com/ulplab/ulplab/sim/fp"
)

// session makes runs one after the other, all in the same place, so that a path which they print is no
// difference. It keeps their outputs, and so makes each run once.
type session struct {
	*shared
	sides [2]side
	lab   *experiments.Lab
	site

	made    []*output
	account launch.Account
	// setUpAltered means that an arithmetic has been seen to change the problem if it is set from the start.
	setUpAltered bool
}

// Read implements [subject.Session].
func (s *session) Read(ctx context.Context, runs []subject.Run, use func(subject.Runs) error) error {
	all := &outputs{session: s}
	for i, run := range runs {
		s.lab.Progress("running "+run.Name, float64(i)/float64(len(runs)))
		o, err := s.outputOf(ctx, run)
		if err != nil {
			return err
		}
		all.list = append(all.list, o)
	}
	err := all.read(ctx, use)
	if err == nil && s.lab.Keeps() {
		err = all.keepTraces(ctx)
	}
	return err
}

func (s *session) outputOf(ctx context.Context, run subject.Run) (*output, error) {
	if i := slices.IndexFunc(s.made, func(o *output) bool { return o.Run == run }); i >= 0 {
		return s.made[i], nil
	}
	side := s.sides[run.Side]
	if run.Arith != "" {
		side.arith = run.Arith
	}
	if side.arith == fp.Strict {
		return s.run(ctx, order{Run: run, side: side})
	}
	return s.runInArithmetic(ctx, order{Run: run, side: side})
}

// plainOutput returns that of a run with some values in strict arithmetic.
func (s *session) plainOutput(ctx context.Context, values data.Params) (*output, error) {
	isIt := func(o *output) bool { return o.arith == fp.Strict && slices.Equal(o.values, values) }
	if i := slices.IndexFunc(s.made, isIt); i >= 0 {
		return s.made[i], nil
	}
	return s.run(ctx, order{Run: subject.Run{Name: "plain"}, side: side{values: values, arith: fp.Strict}})
}

// run makes a run, and accounts for what it has used.
func (s *session) run(ctx context.Context, order order) (*output, error) {
	o, err := s.runOnce(ctx, s.site, order)
	if err != nil {
		return nil, err
	}
	s.account.Add(s.folder, o.Ending)
	var unwatched []string
	if o.Unseen != "" {
		unwatched = o.line
	}
	if len(s.made) == 0 || unwatched != nil {
		declared, failed := s.declaredUses(unwatched)
		s.account.Looks, err = append(s.account.Looks, declared...), failed
	}
	s.made = append(s.made, o)
	return o, err
}
