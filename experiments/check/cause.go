package check

import (
	"encoding/json"
	"fmt"

	"github.com/ulplab/ulplab/analysis"
	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
)

// Kind is a kind of cause.
type Kind string

// The kinds of cause.
const (
	RunToRun    Kind = "run-to-run"   // repeats of one leg differ
	Workers     Kind = "workers"      // the number of workers or cores matters
	Environment Kind = "environment"  // the time zone or the locale matters
	FMA         Kind = "fma"          // a multiplication is fused with an addition
	MathLibrary Kind = "math-library" // package math or libm differs between machines
	Conversion  Kind = "conversion"   // a float is out of range for its integer
	Platform    Kind = "platform"     // a leg differs, and the cause was not shown

	Uninitialised Kind = "uninitialised" // what fresh memory holds matters
	CompilerFlag  Kind = "compiler-flag" // a flag changes what a file computes
	Compiler      Kind = "compiler"      // gcc and clang give a file different meanings

	StandardLibrary Kind = "standard-library" // it matters whose rand, sort or hash table it is
	AddressOrder    Kind = "address-order"    // it matters where malloc puts things
	HashOrder       Kind = "hash-order"       // a runtime's hashes decide an order
	Estimate        Kind = "estimate"         // an instruction such as rsqrtps differs between processors
	WordSize        Kind = "word-size"        // it matters whether long and pointers have 32 bits
	Restore         Kind = "restore"          // a tick has other values after a rollback
)

// Mechanism is what makes repeats differ.
type Mechanism string

// The mechanisms.
const (
	MapOrder Mechanism = "map-order"
	Clock    Mechanism = "clock"
	Random   Mechanism = "random"    // a global generator, or the system's random bytes
	Select   Mechanism = "select"    // with several cases that are ready
	DataRace Mechanism = "data-race" // as the race detector reports it
	Address  Mechanism = "address"   // where the system puts the program's memory
)

// Cause is a reason for a difference. In JSON an empty text or line is null.
type Cause struct {
	Kind     Kind
	Evidence string   // the experiment that showed it
	Legs     []string // that it affects
	Tick     analysis.Tick
	File     string
	Line     int
	Source   string // that line, and any others that its sum is spread over
	Fix      string // the same, fixed
	Advice   string
	Calls    []Call // for MathLibrary

	Mechanism Mechanism // for RunToRun, where it was shown
	// CalledFrom has the user's lines that lead to a Line in a dependency, each with its function.
	CalledFrom []Place
	// Candidates are lines to look at where none was shown. No experiment stands behind them.
	Candidates []Place

	// For C, C++ and Fortran:
	Flag     string // of the compiler
	PartOf   string // the user's flag that turns Flag on, if that is another
	Function string
	Frames   []Place // the Line with its function, and then each call that it is inlined into
}

// MarshalJSON implements [json.Marshaler].
func (c Cause) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Kind       Kind          `json:"kind"`
		Evidence   string        `json:"evidence"`
		Legs       []string      `json:"legs"`
		Tick       analysis.Tick `json:"first_divergent_tick"`
		File       *string       `json:"file"`
		Line       *int          `json:"line"`
		Source     *string       `json:"source"`
		Fix        *string       `json:"fix"`
		Advice     *string       `json:"advice"`
		Calls      []Call        `json:"calls"`
		Mechanism  *Mechanism    `json:"mechanism"`
		CalledFrom []Place       `json:"called_from"`
		Candidates []Place       `json:"candidates"`
		Flag       *string       `json:"flag"`
		PartOf     *string       `json:"part_of"`
		Function   *string       `json:"function"`
		Frames     []Place       `json:"frames"`
	}{
		c.Kind, c.Evidence, orEmpty(c.Legs), c.Tick, orNull(c.File), orNull(c.Line), orNull(c.Source), orNull(c.Fix), orNull(c.Advice),
		orEmpty(c.Calls), orNull(c.Mechanism), orEmpty(c.CalledFrom), orEmpty(c.Candidates),
		orNull(c.Flag), orNull(c.PartOf), orNull(c.Function), orEmpty(c.Frames),
	})
}

// Call is a use of a function whose result may differ between machines.
type Call struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// Place is a line, and what is of interest there.
type Place struct {
	What string `json:"what"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// String returns file:line.
func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func causesOf(findings []inquiry.Finding) []Cause {
	causes := []Cause{}
	for _, f := range findings {
		c := Cause{
			Kind: Kind(f.Kind), Mechanism: Mechanism(f.Mechanism), Evidence: f.Evidence, Legs: f.Legs, Tick: f.Tick,
			File: inquiry.ShortPath(f.File), Line: f.Line, Source: f.Source, Fix: f.Fix, Advice: f.Advice,
			CalledFrom: placesOf(f.CalledFrom), Candidates: placesOf(f.Candidates),
			Flag: f.Flag, PartOf: f.PartOf, Function: f.Function, Frames: placesOf(f.Frames),
		}
		for _, p := range placesOf(f.Calls) {
			c.Calls = append(c.Calls, Call{p.What, p.File, p.Line})
		}
		causes = append(causes, c)
	}
	return causes
}

func placesOf(found []inquiry.Place) (places []Place) {
	for _, p := range found {
		places = append(places, Place{p.What, inquiry.ShortPath(p.File), p.Line})
	}
	return places
}
