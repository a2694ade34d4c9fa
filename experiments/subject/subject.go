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
	"github.com/ulplab/ulplab/internal/launch"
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

// Setup is a subject with a value for each of its parameters.
type Setup interface {
	// Bind returns the parameters: those of both sides, and after [Prefix] those of B.
	Bind() experiments.Params
	experiments.Validator
	experiments.Planner
	// Comparing returns the options with which the user wants the runs compared.
	Comparing() analysis.Options
	// Run makes the runs, records them if the lab keeps traces, and calls use. They are gone when it returns.
	Run(ctx context.Context, lab *experiments.Lab, runs []Run, use func(Runs) error) error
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
}

// Review is what a subject knows of two runs, beyond what their streams show.
type Review struct {
	Caveats
	// Name is the subject's, and Params has the values of each run.
	Name   string
	Params [2]data.Params
	// Text says what was real and what emulated, and how to read the result.
	Text []string

	// These are as in [experiments.Result].
	Checksum   data.Digest
	Provenance data.Provenance
	Launched   *launch.Account
}

// Caveats is the part of a [Review] that still holds when the traces are compared in another way.
type Caveats struct {
	// Doubts are reasons why agreement would not answer what the runs were set up to ask.
	Doubts []string `json:"doubts,omitempty"`
	// Warnings could mislead a reader, though they leave the verdict alone. Notes say how the runs were made.
	Warnings []string `json:"warnings,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Final has the largest distance in each column at the last tick, if the subject knows it.
	Final []Distance `json:"final,omitempty"`
}

// Distance is how far two runs are apart in one column.
type Distance struct {
	Field string  `json:"field"`
	Max   float64 `json:"max"`
}

// Differing returns the parameters in which the second run differs from the first, with the second's values.
func (r Review) Differing() (differing data.Params) {
	for _, p := range r.Params[1] {
		if r.Params[0].Get(p.Name) != p.Value {
			differing = append(differing, p)
		}
	}
	return differing
}
