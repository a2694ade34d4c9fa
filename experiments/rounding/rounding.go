// Package rounding measures what rounding does to a model or an unchanged program, by running it in the other
// rounding modes. [Digits] says how many digits of each field can be trusted, and [Judge] whether a change has
// moved the results by more than rounding would.
//
// Both take a subject, from subject.Models or from program.Program. [DigitsOf] and [JudgeOf] are for sweep.Run.
package rounding

import (
	"context"
	"errors"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/subject"
	"github.com/ulplab/ulplab/sim/fp"
)

// The runs.
var (
	runA     = subject.Run{Name: "A", Side: subject.A}
	runAgain = subject.Run{Name: "A-again", Side: subject.A}
	runB     = subject.Run{Name: "B", Side: subject.B}
	rounded  = []subject.Run{
		{Name: "round-up", Side: subject.A, Arith: fp.RoundUp},
		{Name: "round-down", Side: subject.A, Arith: fp.RoundDown},
		{Name: "round-zero", Side: subject.A, Arith: fp.RoundZero},
	}
)

// job is what the jobs of both experiments have in common.
type job struct{ subject.Setup }

// Bind leaves out the parameters that say what is visible, since all fields are measured and no threshold is needed.
func (j job) Bind() experiments.Params {
	return slices.DeleteFunc(j.Setup.Bind(), func(p experiments.Param) bool { return p.OnlyMeasures })
}

func (j job) Validate() error {
	if o := j.Comparing(); o.ToleranceFlag() != "" || len(o.Fields) > 0 {
		return errors.New("every field is held to what rounding does, so there is no tolerance and no choice of fields; --ignore leaves one out")
	}
	return j.Setup.Validate()
}

// study is what has been measured of a subject.
type study struct {
	// comparison is the usual one of A with a second run, and review the subject's word on those two.
	comparison *analysis.Comparison
	review     subject.Review
	// envelope is nil if it was not measured.
	envelope   *analysis.Envelope
	arithmetic subject.Arithmetic
	private    []string // notes that are not for a report
}

// compare is the first step of a study.
func (s *study) compare(ctx context.Context, session subject.Session, o analysis.Options, second subject.Run) error {
	return session.Read(ctx, []subject.Run{runA, second}, func(runs subject.Runs) (err error) {
		if len(runs.Streams()) != 2 {
			return errors.New("the output starts over from its first tick, but an envelope is of one run; print one, or name the tick with --tick")
		}
		s.comparison, err = analysis.Compare(ctx, o, runs.Streams()...)
		if err == nil {
			s.review, err = runs.Review(ctx, s.comparison)
		}
		return err
	})
}

// measure adds the envelope. judged is B, or nothing.
func (s *study) measure(ctx context.Context, session subject.Session, o analysis.Options, judged ...subject.Run) error {
	err := session.Read(ctx, slices.Concat([]subject.Run{runA, runAgain}, rounded, judged), func(runs subject.Runs) (err error) {
		s.arithmetic = runs.Arithmetic()
		streams := runs.Streams()
		all := analysis.RoundedRuns{Plain: streams[0], Again: streams[1], Rounded: streams[2:][:len(rounded)], Late: s.arithmetic.Late}
		if len(judged) > 0 {
			all.Judged = streams[len(streams)-1]
		}
		s.envelope, err = analysis.MeasureEnvelope(ctx, o, all)
		return err
	})
	if failed, is := errors.AsType[*subject.ArithmeticError](err); is {
		s.arithmetic.Doubts = []string{"The run with " + string(failed.Arith) + " failed, so what rounding does could not be measured."}
		s.private = append(s.private, failed.Error())
		return nil
	}
	return err
}

// result starts that of either experiment.
func (s *study) result() *experiments.Result {
	c := s.comparison
	r := &experiments.Result{
		Clock: c.Clock, LastTick: c.LastComparedTick, Provenance: s.review.Provenance, Launched: s.review.Launched, Private: s.private,
		Warnings: slices.Concat(s.review.Warnings, s.arithmetic.Warnings), Notes: slices.Clone(s.review.Notes),
	}
	for _, n := range c.Noted() {
		if n.Topic == analysis.LeftOut {
			r.Notes = append(r.Notes, n.String())
		}
	}
	if e := s.envelope; e != nil {
		r.Notes = append(r.Notes, e.Notes...)
		if e.FirstUnrepeated.OK {
			r.Warnings = append(r.Warnings, "A does not repeat itself: two runs of it differ from "+e.Clock.Name(e.FirstUnrepeated.N)+" on. That spread is part of the envelope.")
		}
	}
	return r
}
