// Package subject says what an experiment needs of the thing that it runs, so that one experiment
// serves a Go model and any program alike.
//
// [Models] makes a subject of models, and program.Program one of a command. twin.Of takes either.
package subject

import (
	"context"
	"fmt"
	"strings"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/data"
	"github.com/ulplab/ulplab/experiments"
	"github.com/ulplab/ulplab/experiments/internal/cmdline"
	"github.com/ulplab/ulplab/sim/fp"
)

// Prefix starts the name of a parameter that applies to side B alone.
const Prefix = cmdline.PrefixB

// Subject is a simulation that can be set up in two ways, as A and as B.
type Subject struct {
	// Version and Traits are as in [experiments.Experiment].
	Version string
	Traits  experiments.Traits
	// New returns the subject at its defaults.
	New func() Setup
}

// Experiment returns an experiment on the subject, whose jobs record so many runs.
func (s Subject) Experiment(name, question string, runs int, job func(Setup) experiments.Job) experiments.Experiment {
	s.Traits.About.Question = question
	return experiments.Experiment{
		Name: name, Summary: question, Version: s.Version, Traits: s.Traits, Runs: runs,
		New: func() experiments.Job { return job(s.New()) },
	}
}

// Setup is a subject with a value for each of its parameters.
type Setup interface {
	// Bind returns the parameters: those of both sides, and after [Prefix] those of B.
	Bind() experiments.Params
	experiments.Validator
	experiments.Planner
	// Comparing returns the options with which the user wants the runs compared.
	Comparing() analysis.Options
	// Open calls use with a session, whose runs are gone when that returns.
	Open(ctx context.Context, lab *experiments.Lab, use func(Session) error) error
}

// Session makes runs of a [Setup].
type Session interface {
	// Read makes the runs, records them if the lab keeps traces, and calls use. A run that has been read
	// before is not recorded again, and a program's is not made again.
	Read(ctx context.Context, runs []Run, use func(Runs) error) error
}

// Side is one of the two ways in which a subject is set up.
type Side int

// The sides.
const (
	A Side = iota
	B
)

// Run asks for one run.
type Run struct {
	Name string // in messages; in lower case, it names the trace
	Side Side
	// Arith, if set, is a rounding mode that takes the place of the side's own arithmetic.
	Arith fp.Arith
}

// ArithmeticError is the failure of a run in an arithmetic other than strict.
type ArithmeticError struct {
	Arith fp.Arith
	Err   error
}

func (e *ArithmeticError) Error() string { return fmt.Sprintf("with %s, %v", e.Arith, e.Err) }
func (e *ArithmeticError) Unwrap() error { return e.Err }

// Arithmetic says how some runs were given their arithmetic.
type Arithmetic struct {
	// Late means that it began only after the first tick.
	Late bool
	// Text says how. Doubts are reasons why it may not have reached all of a run.
	Text, Warnings, Doubts []string
}

// Trace names the trace of one of the run's streams, counted from 0: a, a-2, a-3 and so on.
func (r Run) Trace(stream int) string {
	if stream == 0 {
		return strings.ToLower(r.Name)
	}
	return fmt.Sprint(strings.ToLower(r.Name), "-", stream+1)
}

// Runs are those that a [Setup] was asked for.
type Runs interface {
	// Streams returns the runs in order, and can be read once. A program's output may start over, and
	// is then several streams. Every run has the same number.
	Streams() []data.Stream
	// Review is given the comparison of the first run with the second, after the streams have been read.
	Review(context.Context, *analysis.Comparison) (Review, error)
	Arithmetic() Arithmetic
}
