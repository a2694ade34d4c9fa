// Package inquiry looks for the causes of a difference, in any language. A [Toolchain] builds the
// legs and has a list of suspects. Each [Suspect] offers sites, and one bisection finds those
// that matter.
package inquiry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/runs"
)

// Inquiry runs experiments, and holds what they showed.
type Inquiry struct {
	*runs.Runner
	Progress  func(stage string)
	MaxBuilds int // in all searches together

	Findings []Finding
	Untried  []Place // sites of choices that cannot be forced
	Notes    []string

	cost int // of the trials so far, in runs
}

// Note adds a sentence to the notes, unless they have it.
func (in *Inquiry) Note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(in.Notes, text) {
		in.Notes = append(in.Notes, text)
	}
}

// ErrUndecided is wrapped by the error of an experiment that could not be made.
var ErrUndecided = errors.New("an experiment could not be made")

// IgnoreUndecided returns any other error.
func IgnoreUndecided(err error) error {
	if errors.Is(err, ErrUndecided) {
		return nil
	}
	return err
}

// Output runs a program for an experiment. One that fails counts for as much as it printed.
func (in *Inquiry) Output(ctx context.Context, leg string, p runs.Program) (*runs.Output, error) {
	out, failed, err := in.Attempt(ctx, p)
	if err == nil && out == nil {
		err = fmt.Errorf("%w: on %s %s", ErrUndecided, leg, failed.Reason)
	}
	return out, err
}

// Effect runs a program, and compares its output with an earlier one.
func (in *Inquiry) Effect(ctx context.Context, leg string, p runs.Program, before *runs.Output) (runs.Difference, error) {
	d, failed, err := in.Trial(ctx, p, before)
	if failed != nil {
		err = fmt.Errorf("%w: on %s %s", ErrUndecided, leg, failed.Reason)
	}
	return d, err
}

// Kind is a kind of cause.
type Kind string

// The kinds, as a check's result spells them.
const (
	RunToRun    Kind = "run-to-run"
	Workers     Kind = "workers"
	Environment Kind = "environment"
	FMA         Kind = "fma"
	MathLibrary Kind = "math-library"
	Conversion  Kind = "conversion"
	Platform    Kind = "platform"

	Uninitialised Kind = "uninitialised"
	CompilerFlag  Kind = "compiler-flag"
	Compiler      Kind = "compiler"

	StandardLibrary Kind = "standard-library"
	AddressOrder    Kind = "address-order"
	HashOrder       Kind = "hash-order"
	Estimate        Kind = "estimate"
	WordSize        Kind = "word-size"
)

// Mechanism is what makes repeats differ.
type Mechanism string

// The mechanisms, as a check's result spells them.
const (
	MapOrder Mechanism = "map-order"
	Clock    Mechanism = "clock"
	Random   Mechanism = "random"
	Select   Mechanism = "select"
	DataRace Mechanism = "data-race"
	Address  Mechanism = "address"
)

// Position is a line of source. File is absolute.
type Position struct {
	File string
	Line int
}

// String returns file:line, with the file as [ShortPath] gives it.
func (p Position) String() string { return fmt.Sprintf("%s:%d", ShortPath(p.File), p.Line) }

// Compare orders lines by file and number.
func (p Position) Compare(q Position) int { return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line) }

// Place is a line, and what is of interest there.
type Place struct {
	What string
	Position
}

// Finding is a cause, with the fields of a check's Cause.
type Finding struct {
	Kind      Kind
	Mechanism Mechanism
	Position
	Legs                          []string
	Tick                          analysis.Tick
	Evidence, Advice              string
	Source, Fix                   string
	Calls, CalledFrom, Candidates []Place
	Flag, PartOf, Function        string
	Frames                        []Place
}

// ShortPath is relative for a file below the current folder.
func ShortPath(path string) string {
	here, _ := os.Getwd() // without it the path stays as it is
	relative, err := filepath.Rel(here, path)
	if err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
